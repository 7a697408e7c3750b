// The table of methods: how each is checked, what it does, and what it answers.
#pragma once

#include "protocol/request.h"
#include "scene/scene.h"

struct session;

// Each function is optional. They are called in this order, for notifications too.
struct method {
	const char *name;
	const char *const *params; // ends in NULL; NULL itself if something else checks them
	bool changes_scene;
	enum scene_method operation;
	bool has_payload; // as many raw bytes as its `size` follow the line
	bool needs_frame; // `act` runs between frames, and may use session->protocol->frame

	// Before the commit, so request_fail() fails the whole batch. Any may leave the result in
	// call->answer.
	bool (*check)(struct request *request, struct call *call); // quick, on any thread
	bool (*receive)(struct session *session, struct call *call); // takes a descriptor, or sets call->payload
	bool (*add)(
		struct session *session, struct call *call); // to session->transaction, in place of `operation`
	bool (*prepare)(
		struct session *session, struct call *call, const struct scene_resolver *resolver); // slow

	// After the commit, with needs_frame: hands the render thread work that is done by the time of `act`.
	void (*post)(struct session *session, struct call *call);
	// After the commit, on the loop's thread. Returns the result, or call_fail(), which fails this call
	// alone.
	json_t *(*act)(struct session *session, struct call *call);
	void (*develop)(void *session); // slow: turns its screenshot into what is sent
	// For a result that is known only once the frame is shown or the picture taken.
	json_t *(*result)(const struct session *session, const struct call *call);
};

const struct method *method_find(const char *name);
json_t *method_names(void);
json_t *method_not_found(const char *name);
// Fails the call if its params are wrong, and notes in the request what it asks for.
bool method_check(struct request *request, struct call *call);
