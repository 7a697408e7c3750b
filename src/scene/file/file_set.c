// Apart from the rest, so that a client can read scene files without linking the scene.
#include "scene/file/file.h"
#include "scene/scene.h"

// A bare file may be anywhere, but what it names is for the other resolver to allow.
struct overlay {
	const struct scene_file *file;
	const struct scene_resolver *other;
};

static bool open_overlaid(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	const struct overlay *overlay = context;
	return scene_file_open_own(overlay->file, src, bytes) ||
		overlay->other->open(overlay->other->context, src, bytes, error);
}

static void close_overlaid(void *context, struct scene_bytes *bytes) {
	const struct overlay *overlay = context;
	if (bytes->data != overlay->file->bytes.items) {
		overlay->other->close(overlay->other->context, bytes);
	}
}

static void respell_overlaid(void *context, char *src) {
	const struct scene_resolver *other = ((const struct overlay *)context)->other;
	if (other->respell) {
		other->respell(other->context, src);
	}
}

bool scene_file_set(const struct scene_file *file, struct scene *scene, const struct scene_resolver *resolver,
	struct error *error) {
	json_t *warnings = NULL;
	struct scene_error refusal;
	struct overlay overlay = { file, resolver };
	const struct scene_resolver overlaid = { open_overlaid, close_overlaid, &overlay, respell_overlaid };
	if (!scene_set_with_warnings(scene, file->document, file->settings, &overlaid, &warnings, &refusal)) {
		return scene_file_blame(file, refusal.path, refusal.text.message, error);
	}
	scene_file_log_warnings(file, warnings);
	json_decref(warnings);
	return true;
}

bool scene_file_load(struct scene *scene, const char *path, struct error *error) {
	struct scene_file file;
	if (!scene_file_read(&file, path, error)) {
		return false;
	}
	struct scene_resolver resolver = scene_file_resolver(&file);
	bool ok = scene_file_set(&file, scene, &resolver, error);
	scene_file_finish(&file);
	return ok;
}
