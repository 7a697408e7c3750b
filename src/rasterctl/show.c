#include <sys/stat.h>

#include "base/log.h"
#include "boot/saved.h"
#include "rasterctl/commands.h"
#include "rasterctl/persist.h"
#include "rasterctl/remote.h"
#include "rasterctl/watch.h"

static json_t *number_if_given(const struct options *options, enum option_flag flag, double number) {
	return options->given & flag ? json_real(number) : NULL;
}

struct showing {
	const struct options *options;
	struct scene_file file;
	struct rasterd *daemon;
	struct saved_draft *draft; // with --persist
};

// Those that a boot scene has too.
static json_t *make_params(const struct showing *showing) {
	const struct options *options = showing->options;
	// clang-format off
	return json_pack("{s:O, s:s*, s:s*, s:o*, s:o*}",
		"scene", showing->file.document,
		"layer", options->layer ?: options->output,
		"output", options->output,
		"order", number_if_given(options, OPTION_ORDER, options->order),
		"expires", number_if_given(options, OPTION_EXPIRES, options->expires));
	// clang-format on
}

static json_t *set_and_wait(const struct showing *showing, json_t *params, struct error *error) {
	const struct options *options = showing->options;
	json_t *all = json_pack("{s:b, s:o*}", "wait", true, "crossfade",
		number_if_given(options, OPTION_CROSSFADE, options->crossfade));
	if (json_object_update(all, params) < 0) {
		json_decref(all);
		all = NULL;
	}
	struct rasterd_error failure;
	json_t *result = remote_send(showing->daemon, "scene.set", all, &failure);
	if (!result) {
		scene_file_blame(&showing->file, failure.path, failure.message, error);
	}
	return result;
}

// Each file is read once, so what is saved is what the daemon accepted.
static bool take_source(void *context, const struct scene_source *source, struct error *error) {
	const struct showing *showing = context;
	return remote_upload_source(showing->daemon, source, error) &&
		(!showing->draft || saved_draft_add(showing->draft, source, error));
}

static bool send_scene(struct showing *showing, struct error *error) {
	if (!scene_file_visit_sources(&showing->file, take_source, showing, error)) {
		return false;
	}
	json_t *params = make_params(showing);
	json_t *result = set_and_wait(showing, params, error);
	bool ok = result && (!showing->draft || saved_draft_commit(showing->draft, params, error));
	const char *reason = json_string_value(json_object_get(result, "reason"));
	if (ok && reason) {
		ok = error_set(error, "%s: the daemon took the scene%s but cannot show it: %s", showing->file.path,
			showing->draft ? ", and it is saved," : "", reason);
	}
	if (ok) {
		scene_file_log_warnings(&showing->file, json_object_get(result, "warnings"));
	}
	json_decref(result);
	json_decref(params);
	return ok;
}

static bool send_and_save(struct showing showing, struct error *error) {
	char folder[PATH_MAX];
	if (!persist_locate(showing.daemon, folder, error)) {
		return false;
	}
	struct saved_draft draft;
	showing.draft = &draft;
	bool ok = saved_draft_init(&draft, folder, error) && send_scene(&showing, error);
	saved_draft_finish(&draft);
	return ok;
}

// Each showing has its own connection, so that the blobs of the last one go.
static bool show(const struct options *options, struct error *error) {
	struct showing showing = { .options = options };
	if (!scene_file_read(&showing.file, options->file, error)) {
		return false;
	}
	showing.daemon = remote_connect(options, error);
	bool ok = showing.daemon &&
		(options->given & OPTION_PERSIST ? send_and_save(showing, error) : send_scene(&showing, error));
	rasterd_disconnect(showing.daemon);
	scene_file_finish(&showing.file);
	return ok;
}

static void await_reason_to_show(struct rasterd *daemon, struct watch *watch) {
	while (!watch_look(watch)) {
		if (rasterd_receive(daemon, &(struct rasterd_message){ 0 }, WATCH_INTERVAL_MS, NULL) < 0) {
			remote_reconnect(daemon);
			return;
		}
	}
}

// Only a signal ends it, once it has begun.
static bool keep_showing(const struct options *options, struct error *error) {
	struct stat status;
	if (stat(options->file, &status) < 0) {
		return error_set(error, "%s: %m", options->file);
	}
	if (!S_ISREG(status.st_mode)) {
		return error_set(error, "%s: only a regular file can be watched", options->file);
	}
	struct rasterd *daemon = remote_connect(options, error);
	if (!daemon) {
		return false;
	}
	for (struct watch watch = { .path = options->file };; await_reason_to_show(daemon, &watch)) {
		watch_reset(&watch);
		if (show(options, error)) {
			log_info("showing %s", options->file);
		} else {
			log_error("%s", error->message);
		}
	}
}

bool command_show(const struct options *options, struct error *error) {
	return options->given & OPTION_WATCH ? keep_showing(options, error) : show(options, error);
}
