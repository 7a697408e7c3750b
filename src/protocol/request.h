// One line from a client: a call, or a batch of them. Any one thread may use it.
#pragma once

#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "protocol/blob.h"
#include "protocol/fault.h"
#include "socket/connection.h"

enum { REQUEST_MAX_CALLS = 10000, REQUEST_MAX_FRAMES = 32 };

struct call {
	json_t *id; // NULL in a notification; borrowed from the document, like the params
	json_t *params; // an object, or NULL
	const struct method *method;
	bool failed;
	json_t *fault, *answer;

	bool wait; // for the frame that shows it
	uint64_t payload_size; // of the raw bytes that follow the line
	void *payload; // where they go
	void *made; // by the method, or NULL; it starts with a struct shared
	json_t *src, *update; // stream.present: the frame's name, and the change that it stands for
	struct blob *blob; // blob.put: the one in the connection's set
	struct blob *displaced; // blob.put: what that held before, if the name was in use; or the one dropped
};

// Zeroed is empty.
struct request {
	json_t *document;
	bool is_batch;
	struct call *calls;
	size_t count;
	struct call single; // holds a lone call, so that a failure needs no memory
	bool failed; // any call did

	bool expects_reply, wait, replaces_scene, has_slow_call, needs_frame;
	struct call *screenshot, *first_answered_change;
	const struct call *frames[REQUEST_MAX_FRAMES]; // those that present one
	size_t frame_count;
	bool subscribes;
	unsigned events;
};

// Checks all that can be checked from the line alone.
void request_parse(struct request *request, struct line line, const atomic_bool *cancel);
// Makes it a single failed call with a null id. Takes over `fault`.
void request_refuse(struct request *request, json_t *fault);
void request_finish(struct request *request);

// Takes over `fault`, though a call keeps only its first. Returns false.
bool request_fail(struct request *request, struct call *call, json_t *fault);

// For after the commit, when the other calls stand. Takes over `fault`, and returns NULL.
json_t *call_fail(struct call *call, json_t *fault);

// Returns the first key of `object` that is not in the list, which ends in NULL; or NULL.
const char *object_unknown_key(json_t *object, const char *const *known);
