// The methods that tell of the daemon itself.
#pragma once

#include "protocol/session.h"
#include "scene/resolver.h"

// What the daemon knows of itself.
struct status_notes {
	const char *config, *state; // absolute paths, or NULL
	const struct input_settings *input;
	uint64_t started_ns;
	struct error boot, reload; // what went wrong; empty if nothing did
};

struct status_line {
	char text[2048];
};

struct screen_status status_of_screen(const struct protocol *protocol);
// What is shown or why nothing is, and then the notes, with no control character.
struct status_line status_describe(const struct protocol *protocol);

json_t *status_info(const struct session *session, const struct call *call);
json_t *status_stats(const struct session *session, const struct call *call);
bool status_schema(struct session *session, struct call *call, const struct scene_resolver *resolver);
