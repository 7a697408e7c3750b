#include <sys/stat.h>

#include "base/log.h"
#include "rasterctl/commands.h"
#include "rasterctl/remote.h"
#include "rasterctl/watch.h"

static json_t *number_if_given(const struct options *options, enum option_flag flag, double number) {
	return options->given & flag ? json_real(number) : NULL;
}

static bool set_and_wait(struct rasterd *daemon, const struct scene_file *file, const struct options *options,
	struct error *error) {
	// clang-format off
	json_t *params = json_pack("{s:O, s:b, s:s*, s:o*, s:o*, s:o*}",
		"scene", file->document,
		"wait", true,
		"layer", options->layer,
		"crossfade", number_if_given(options, OPTION_CROSSFADE, options->crossfade),
		"order", number_if_given(options, OPTION_ORDER, options->order),
		"expires", number_if_given(options, OPTION_EXPIRES, options->expires));
	// clang-format on
	struct rasterd_error failure;
	json_t *result = remote_send(daemon, "scene.set", params, &failure);
	if (!result) {
		return scene_file_blame(file, failure.path, failure.message, error);
	}
	const char *reason = json_string_value(json_object_get(result, "reason"));
	bool ok = !reason ||
		error_set(error, "%s: the daemon took the scene but cannot show it: %s", file->path, reason);
	if (ok) {
		scene_file_log_warnings(file, json_object_get(result, "warnings"));
	}
	json_decref(result);
	return ok;
}

// Each showing has its own connection, so that the blobs of the last one go.
static bool show(const struct options *options, struct error *error) {
	struct scene_file file;
	if (!scene_file_read(&file, options->file, error)) {
		return false;
	}
	struct rasterd *daemon = remote_connect(options, error);
	bool ok = daemon && remote_upload(daemon, &file, error) && set_and_wait(daemon, &file, options, error);
	rasterd_disconnect(daemon);
	scene_file_finish(&file);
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
