// Scene files, which are read by the same code as in rasterctl.
#include "client.h"
#include "scene/file/file.h"

struct upload {
	struct rasterd *daemon;
	struct rasterd_error failure;
};

static bool put_source(void *context, const struct scene_source *source, struct error *error) {
	struct upload *upload = context;
	return rasterd_put_blob(
			   upload->daemon, source->name, source->bytes.data, source->bytes.size, &upload->failure) ||
		error_set(error, "cannot upload \"%s\": %s", source->name, upload->failure.message);
}

char *rasterd_load_scene(
	struct rasterd *daemon, const char *layer, const char *path, struct rasterd_error *error) {
	struct scene_file file;
	struct error cause;
	if (!scene_file_read(&file, path, &cause)) {
		rasterd_fail(error, RASTERD_INVALID_PARAMS, "%s", cause.message);
		return NULL;
	}
	struct upload upload = { daemon, .failure.code = RASTERD_INVALID_PARAMS };
	char *params = NULL;
	if (scene_file_visit_named(&file, put_source, &upload, &cause)) {
		params = rasterd_dump(json_pack("{s:s*, s:O}", "layer", layer, "scene", file.document), error);
	} else {
		rasterd_fail(error, upload.failure.code, "%s", cause.message);
	}
	scene_file_finish(&file);
	return params;
}
