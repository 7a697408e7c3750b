// Tells why the screen is black.
#include "rasterctl-local/doctor/doctor.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "command/print.h"
#include "rasterctl-local/commands.h"

static const char *const level_names[] = { "ok", "note", "warning", "problem" };

void doctor_note(struct doctor *doctor, const char *topic, enum doctor_level level, const char *advice,
	const char *format, ...) {
	char text[2048], remedy[1024];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	snprintf(remedy, sizeof(remedy), "%s", advice ?: "");
	text_clean(text);
	text_clean(remedy);
	json_array_append_new(doctor->findings,
		json_pack("{s:s, s:s, s:s, s:s*}", "topic", topic, "level", level_names[level], "text", text,
			"advice", advice ? remedy : NULL));
}

static const char *member(const json_t *finding, const char *key) {
	return json_string_value(json_object_get(finding, key));
}

// Adds what to do about the findings of one level, and returns the first of them.
static const json_t *gather_advice(const json_t *findings, enum doctor_level level, json_t *advice) {
	const json_t *first = NULL;
	for (size_t i = 0; i < json_array_size(findings); i++) {
		const json_t *finding = json_array_get(findings, i);
		if (strcmp(member(finding, "level"), level_names[level]) != 0) {
			continue;
		}
		first = first ?: finding;
		json_object_set_new(advice, member(finding, "advice") ?: member(finding, "text"), json_true());
	}
	return first;
}

static json_t *list_keys(json_t *object) {
	json_t *keys = json_array();
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
		json_array_append_new(keys, json_string(json_object_iter_key(at)));
	}
	return keys;
}

static void print_report(const json_t *findings, const json_t *advice) {
	for (size_t i = 0; i < json_array_size(findings); i++) {
		const json_t *finding = json_array_get(findings, i);
		printf("%-8s %-8s %s\n", member(finding, "level"), member(finding, "topic"), member(finding, "text"));
	}
	puts(json_array_size(advice)
			? "\nWhat to do:"
			: "\nAll is well. If the screen is still black, check its power, its cable and which input it shows.");
	for (size_t i = 0; i < json_array_size(advice); i++) {
		printf("  %zu. %s\n", i + 1, json_string_value(json_array_get(advice, i)));
	}
}

static bool conclude(const struct doctor *doctor, struct error *error) {
	json_t *remedies = json_object();
	const json_t *problem = gather_advice(doctor->findings, DOCTOR_PROBLEM, remedies);
	gather_advice(doctor->findings, DOCTOR_WARNING, remedies);
	json_t *advice = list_keys(remedies);
	if (doctor->options->given & OPTION_JSON) {
		json_t *report =
			json_pack("{s:b, s:O, s:O}", "ok", !problem, "findings", doctor->findings, "advice", advice);
		print_json(report);
		json_decref(report);
	} else {
		print_report(doctor->findings, advice);
	}
	json_decref(advice);
	json_decref(remedies);
	fflush(stdout);
	return !problem || error_set(error, "%s", member(problem, "text"));
}

bool command_doctor(const struct options *options, struct error *error) {
	struct doctor doctor = { .options = options, .findings = json_array() };
	if (!doctor.findings) {
		return error_set(error, "out of memory");
	}
	doctor_reach_daemon(&doctor);
	doctor_check_config(&doctor);
	if (doctor.daemon) {
		doctor_check_picture(&doctor);
	}
	doctor_check_devices(&doctor);
	bool ok = conclude(&doctor, error);
	rasterd_disconnect(doctor.daemon);
	json_decref(doctor.info);
	json_decref(doctor.stats);
	json_decref(doctor.findings);
	return ok;
}
