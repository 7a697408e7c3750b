#include <rasterd.h>
#include <stdlib.h>

#include "rasterctl/commands.h"
#include "scene/file.h"

static bool upload(
	struct rasterd *daemon, const struct scene_file *file, const char *src, struct error *error) {
	struct scene_resolver files = scene_file_resolver(file);
	struct scene_bytes bytes;
	if (!files.open(files.context, src, &bytes, error)) {
		return error_set(error, "cannot read \"%s\": %s", src, error->message);
	}
	struct rasterd_error failure;
	bool ok = rasterd_put_blob(daemon, src, bytes.data, bytes.size, &failure);
	files.close(files.context, &bytes);
	return ok || error_set(error, "cannot upload \"%s\": %s", src, failure.message);
}

static bool upload_sources(struct rasterd *daemon, const struct scene_file *file, struct error *error) {
	json_t *sources = scene_list_sources(file->document);
	bool ok = sources || error_set(error, "out of memory");
	const char *src;
	json_t *place;
	json_object_foreach(sources, src, place) {
		if (!upload(daemon, file, src, error)) {
			ok = error_set(error, "%s: %s", json_string_value(place), error->message);
			break;
		}
	}
	json_decref(sources);
	return ok;
}

static bool check_shown(const struct scene_file *file, const char *result, struct error *error) {
	json_t *reply = json_loads(result, 0, NULL);
	const char *reason = json_string_value(json_object_get(reply, "reason"));
	bool ok = !reason || error_set(error, "the daemon took the scene but cannot show it: %s", reason);
	if (ok) {
		scene_file_log_warnings(file, json_object_get(reply, "warnings"));
	}
	json_decref(reply);
	return ok;
}

static bool set_and_wait(struct rasterd *daemon, const struct scene_file *file, struct error *error) {
	json_t *params = json_pack("{s:O, s:b}", "scene", file->document, "wait", true);
	char *text = json_dumps(params, JSON_COMPACT);
	json_decref(params);
	if (!text) {
		return error_set(error, "out of memory");
	}
	struct rasterd_error failure;
	char *result = NULL;
	bool ok = rasterd_call(daemon, "scene.set", text, &result, &failure)
		? check_shown(file, result, error)
		: error_set(error, "%s", failure.message);
	free(result);
	free(text);
	return ok;
}

bool command_show(const struct options *options, struct error *error) {
	struct scene_file file;
	if (!scene_file_read(&file, options->file, error)) {
		return false;
	}
	struct rasterd_error failure;
	struct rasterd *daemon = rasterd_connect(options->socket, &failure);
	bool ok = daemon || error_set(error, "%s", failure.message);
	if (ok && !(upload_sources(daemon, &file, error) && set_and_wait(daemon, &file, error))) {
		ok = error_set(error, "%s: %s", options->file, error->message);
	}
	rasterd_disconnect(daemon);
	scene_file_finish(&file);
	return ok;
}
