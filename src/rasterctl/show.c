#include <rasterd.h>
#include <stdlib.h>

#include "rasterctl/commands.h"
#include "scene/file.h"

static bool upload(struct rasterd *daemon, const char *path, const char *src, struct error *error) {
	struct scene_resolver files = scene_file_resolver(path);
	struct scene_bytes bytes;
	if (!files.open(files.context, src, &bytes, error)) {
		return error_set(error, "cannot read \"%s\": %s", src, error->message);
	}
	struct rasterd_error failure;
	bool ok = rasterd_put_blob(daemon, src, bytes.data, bytes.size, &failure);
	files.close(files.context, &bytes);
	return ok || error_set(error, "cannot upload \"%s\": %s", src, failure.message);
}

static bool upload_sources(struct rasterd *daemon, const char *path, json_t *document, struct error *error) {
	json_t *sources = scene_list_sources(document);
	bool ok = sources || error_set(error, "out of memory");
	const char *src;
	json_t *place;
	json_object_foreach(sources, src, place) {
		if (!upload(daemon, path, src, error)) {
			ok = error_set(error, "%s: %s", json_string_value(place), error->message);
			break;
		}
	}
	json_decref(sources);
	return ok;
}

static bool check_shown(const char *result, struct error *error) {
	json_t *reply = json_loads(result, 0, NULL);
	const char *reason = json_string_value(json_object_get(reply, "reason"));
	bool ok = !reason || error_set(error, "the daemon took the scene but cannot show it: %s", reason);
	json_decref(reply);
	return ok;
}

static bool set_and_wait(struct rasterd *daemon, json_t *document, struct error *error) {
	json_t *params = json_pack("{s:O, s:b}", "scene", document, "wait", true);
	char *text = json_dumps(params, JSON_COMPACT);
	json_decref(params);
	if (!text) {
		return error_set(error, "out of memory");
	}
	struct rasterd_error failure;
	char *result = NULL;
	bool ok = rasterd_call(daemon, "scene.set", text, &result, &failure)
		? check_shown(result, error)
		: error_set(error, "%s", failure.message);
	free(result);
	free(text);
	return ok;
}

bool command_show(const struct options *options, struct error *error) {
	json_t *document = scene_file_read(options->file, error);
	if (!document) {
		return false;
	}
	struct rasterd_error failure;
	struct rasterd *daemon = rasterd_connect(options->socket, &failure);
	bool ok = daemon || error_set(error, "%s", failure.message);
	if (ok &&
		!(upload_sources(daemon, options->file, document, error) && set_and_wait(daemon, document, error))) {
		ok = error_set(error, "%s: %s", options->file, error->message);
	}
	rasterd_disconnect(daemon);
	json_decref(document);
	return ok;
}
