// One client, and the request of its that is in hand.
#pragma once

#include <sys/queue.h>
#include <systemd/sd-id128.h>

#include "protocol/methods/input_idle.h"
#include "protocol/patience.h"
#include "protocol/protocol.h"
#include "protocol/request.h"
#include "protocol/shelf.h"
#include "protocol/upload.h"

// A request passes through these in order, skipping those it does not need.
enum session_state {
	SESSION_READING,
	SESSION_UPLOADING, // once parsed
	SESSION_COMMITTING, // once prepared
	SESSION_AWAITING_LOAN, // of the frame, to act between two of its drawings
	SESSION_AWAITING_FRAME,
	SESSION_SHOWN,
	SESSION_AWAITING_PICTURE,
	SESSION_DEVELOPING, // that picture
	SESSION_REPLYING,
	SESSION_CLOSING, // the last replies are on their way
};

// What the reply will tell.
struct outcome {
	uint64_t revision;
	struct shown_frame frame;
	const char *not_shown; // why, or NULL
	json_t *warnings; // or NULL
	struct raster_surface picture;
};

struct session {
	LIST_ENTRY(session) link;
	STAILQ_ENTRY(session) picture_link;
	struct protocol *protocol;
	struct connection *connection;
	enum session_state state;
	unsigned events; // subscribed to
	uint64_t missed_events;
	uint64_t loan_ticket;
	struct idle idle;
	struct patience patience;
	bool has_injected;
	struct outcome outcome;
	struct shelf streams;

	// While the worker is busy, all that follows is its own.
	struct worker *worker; // only during a request that has slow work
	atomic_bool cancel;
	struct blob_set blobs;
	struct line line;
	struct request request;
	struct upload upload;
	struct raster_surface mirrored; // as of the last screenshot.changes
	struct scene_transaction *transaction;
};

struct protocol {
	sd_event *loop;
	struct protocol_options options;
	LIST_HEAD(, session) sessions;
	size_t session_count;
	uint64_t arrivals; // of requests, so far
	STAILQ_HEAD(, session) picture_queue;
	struct worker *spare_worker; // or NULL
	char run[SD_ID128_STRING_MAX]; // tells this run of the daemon from any other
	struct shown_frame newest; // the first frame to show what is on screen; its number is 0 if there is none
	struct frame *frame; // while it is lent
	json_t *endings; // the params of the animation events that wait for a frame to be shown
};

// Takes over `fd`, unless it fails. The session destroys itself when its client is done.
bool session_create(struct protocol *protocol, int fd);
// Waits for its slow work, which setting `cancel` cuts short.
void session_destroy(struct session *session);
// Takes the session as far as it can go without waiting.
void session_advance(void *context);
// Runs the `act` of each call, and moves on to the next state.
void session_act(struct session *session);
// Ends a wait for a frame or a picture. The session carries on from the loop.
void session_resume(struct session *session, enum session_state state);
