// The table of methods: how each is checked, and what it answers.
#pragma once

#include "protocol/request.h"
#include "scene/scene.h"

struct session;

struct method {
	const char *name;
	const char *const *params; // ends in NULL; NULL itself if the scene checks them
	bool changes_scene;
	enum scene_method operation;
	bool (*check)(struct request *request, struct call *call); // optional; on any thread
	json_t *(*result)(const struct session *session, const struct call *call);
};

const struct method *method_find(const char *name);
json_t *method_not_found(const char *name);
// Fails the call if its params are wrong, and notes in the request what it asks for.
bool method_check(struct request *request, struct call *call);
