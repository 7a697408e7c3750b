// Tells each client when there has been no input for as long as it chose.
#pragma once

#include "protocol/protocol.h"
#include "protocol/request.h"

struct session;

// Zeroed is off.
struct idle {
	sd_event_source *timer;
	double seconds;
	bool has_come;
};

// The steps of `subscribe` that concern its `idle_after`.
bool idle_check(struct request *request, struct call *call);
json_t *idle_subscribe(struct session *session, struct call *call);

// There has been input.
void idle_interrupt(struct protocol *protocol);
void idle_finish(struct idle *idle);
