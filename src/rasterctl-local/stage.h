// A scene and the frame that draws it, in this process: the daemon's frame path without the daemon.
#pragma once

#include "frame/frame.h"

struct stage {
	struct scene *scene;
	struct frame *frame;
};

// Fills an empty scene. scene_file_load() is one.
typedef bool stage_loader(struct scene *scene, const char *name, struct error *error);

// Animations start at time 0. After a failure there is nothing to finish.
bool stage_init(struct stage *stage, stage_loader *load, const char *name, struct error *error);
void stage_finish(struct stage *stage);

bool stage_draw(struct stage *stage, const struct frame_job *job, struct error *error);
