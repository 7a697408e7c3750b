#include <string.h>

#include "rasterctl/commands.h"
#include "rasterctl/picture.h"
#include "rasterctl/stage.h"
#include "scene/file.h"

bool command_render(const struct options *options, struct error *error) {
	struct stage stage;
	if (!stage_init(&stage, scene_file_load, options->file, error)) {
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
