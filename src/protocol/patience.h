// Gives up slow preparations whose result nobody wants any more.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <systemd/sd-event.h>

struct session;

// Zeroed is ready.
struct patience {
	sd_event_source *timer;
	uint64_t arrival; // the request's place among those of all connections
	const char *layer; // while it is being prepared: the one that it replaces, if it does no more; or NULL
	unsigned looks, looks_since_hang_up;
	bool is_superseded, has_half_closed;
};

// For a request that has just arrived.
void patience_renew(struct session *session);
// These go around the slow preparation of the session's request. If that was given up, the second says so in
// its error, and has the rest of a client that has gone dropped.
void patience_begin(struct session *session);
void patience_end(struct session *session);

// For a request that has just been committed.
void patience_supersede_others(const struct session *session);

void patience_finish(struct patience *patience);
