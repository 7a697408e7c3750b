// What can be found out with no daemon: the configuration, the cards and the input devices.
#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "display/probe.h"
#include "input/survey.h"
#include "rasterctl-local/doctor/doctor.h"

static const char *const kind_names[] = { INPUT_KIND_NAMES };

// The daemon, which is beside this program, is the judge. Returns whether it could be run.
static bool try_config(struct doctor *doctor, const char *path) {
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *folder = g_path_get_dirname(self ?: "");
	g_autofree char *program = g_build_filename(folder, "rasterd", NULL);
	g_autofree char *complaint = NULL;
	char *words[] = { program, "--check", "--config", (char *)path, NULL };
	int status;
	if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, &complaint, &status, NULL)) {
		return false;
	}
	if (status == 0) {
		doctor_note(doctor, "config", DOCTOR_OK, NULL, "%s is valid", path);
	} else {
		doctor_note(doctor, "config", doctor->daemon ? DOCTOR_WARNING : DOCTOR_PROBLEM,
			"Mend the configuration file, or the next start will fail or take no input.", "%s",
			g_strchomp(complaint));
	}
	return true;
}

void doctor_check_config(struct doctor *doctor) {
	const char *path = doctor->options->config ?: json_string_value(json_object_get(doctor->info, "config"));
	if (!path && !doctor->daemon && doctor->is_system && access(SYSTEM_CONFIG, R_OK) == 0) {
		path = SYSTEM_CONFIG;
	}
	if (path && !try_config(doctor, path)) {
		doctor_note(doctor, "config", DOCTOR_WARNING, "Install rasterd in the same folder as rasterctl.",
			"cannot run rasterd to check %s", path);
	}
	const char *fault =
		json_string_value(json_object_get(json_object_get(doctor->stats, "faults"), "config"));
	if (fault) {
		doctor_note(doctor, "config", DOCTOR_WARNING,
			"Reload once the configuration is valid. If this stays, restart.", "the daemon says: %s", fault);
	}
}

// A daemon knows best what stops it: it may have rights that the caller lacks, and be the one holding a card.
static void note_card(void *context, enum probe_kind kind, const char *line) {
	struct doctor *doctor = context;
	if (kind == PROBE_FACT) {
		doctor_note(doctor, "card", DOCTOR_OK, NULL, "%s", line);
	} else if (!doctor->may_be_running) {
		doctor_note(doctor, "card", DOCTOR_PROBLEM, NULL, "%s", line);
	} else if (kind == PROBE_PROBLEM || !json_array_size(json_object_get(doctor->stats, "outputs"))) {
		doctor_note(doctor, "card", DOCTOR_NOTE, NULL, "as seen by you: %s", line);
	}
}

struct tally {
	struct doctor *doctor;
	size_t devices;
};

static void note_input(void *context, const struct input_finding *finding) {
	struct tally *tally = context;
	const struct input_device *device = &finding->device;
	struct error line;
	error_set(&line, "%s \"%s\":", device->path, device->name);
	for (size_t i = 0; i < G_N_ELEMENTS(kind_names); i++) {
		if (device->kinds & 1U << i) {
			error_set(&line, "%s %s", line.message, kind_names[i]);
		}
	}
	error_set(&line, "%s%s%s%s", line.message, *device->port ? ", at " : "", device->port,
		finding->is_refused ? "; refused by the key devices" : "");
	if (finding->access_error && !tally->doctor->may_be_running && !tally->doctor->is_system) {
		doctor_note(tally->doctor, "input", DOCTOR_WARNING, "Join the group input, and log in again.",
			"%s; %s", line.message, strerror(finding->access_error));
	} else {
		doctor_note(
			tally->doctor, "input", finding->is_refused ? DOCTOR_NOTE : DOCTOR_OK, NULL, "%s", line.message);
	}
	tally->devices++;
}

static unsigned find_refused_kinds(const json_t *info) {
	const json_t *accepted = json_object_get(info, "devices");
	unsigned refused = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(kind_names); i++) {
		refused |= (unsigned)json_is_false(json_object_get(accepted, kind_names[i])) << i;
	}
	return refused;
}

void doctor_check_devices(struct doctor *doctor) {
	const json_t *backend = json_object_get(json_object_get(doctor->stats, "output"), "backend");
	if (strcmp(json_string_value(backend) ?: "", "headless") == 0) {
		return;
	}
	displays_probe(NULL, note_card, doctor);
	struct tally tally = { doctor, 0 };
	input_survey(
		&(struct input_settings){ .refused_kinds = find_refused_kinds(doctor->info) }, note_input, &tally);
	if (!tally.devices) {
		doctor_note(doctor, "input", DOCTOR_NOTE, NULL, "udev knows of no input device; none is needed");
	}
}
