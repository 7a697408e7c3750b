#include "rasterctl-local/stage.h"

#include <string.h>

#include "scene/scene.h"

bool stage_init(struct stage *stage, stage_loader *load, const char *name, struct error *error) {
	*stage = (struct stage){ .scene = scene_create() };
	if (!stage->scene) {
		return error_set(error, "cannot create a scene: %m");
	}
	if (load(stage->scene, name, error)) {
		stage->frame = frame_create(stage->scene, error);
	}
	if (!stage->frame) {
		scene_destroy(stage->scene);
		return false;
	}
	frame_update(stage->frame, 0);
	return true;
}

void stage_finish(struct stage *stage) {
	frame_destroy(stage->frame);
	scene_destroy(stage->scene);
}

bool stage_draw(struct stage *stage, const struct frame_job *job, struct error *error) {
	frame_update(stage->frame, job->time_ns);
	int result = frame_draw(stage->frame, job);
	return result == 0 || error_set(error, "cannot draw the scene: %s", strerror(-result));
}
