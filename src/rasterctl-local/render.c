#include <string.h>

#include "rasterctl-local/commands.h"
#include "rasterctl-local/picture.h"
#include "rasterctl-local/stage.h"
#include "scene/file/file.h"

// The backdrop of a bare model is only a default.
static bool load_without_backdrop(struct scene *scene, const char *path, struct error *error) {
	struct scene_file file;
	if (!scene_file_read(&file, path, error)) {
		return false;
	}
	if (*file.own_src) {
		json_object_del(file.document, "background");
	}
	const struct scene_resolver beside = scene_file_resolver(&file);
	const bool is_set = scene_file_set(&file, scene, &beside, error);
	scene_file_finish(&file);
	return is_set;
}

bool command_render(const struct options *options, struct error *error) {
	struct stage stage;
	stage_loader *load = options->given & OPTION_BACKGROUND ? load_without_backdrop : scene_file_load;
	if (!stage_init(&stage, load, options->file, error)) {
		return false;
	}
	struct frame_job job = { .time_ns = options->time_ns };
	memcpy(job.background, options->background, sizeof(job.background));
	bool ok =
		picture_init(&job.surface, options->width, options->height, error) && stage_draw(&stage, &job, error);
	stage_finish(&stage);
	ok = ok && picture_save(&job.surface, options->output, error);
	picture_finish(&job.surface);
	return ok;
}
