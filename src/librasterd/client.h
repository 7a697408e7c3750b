// A connection. Private to the library.
#pragma once

#include <jansson.h>

#include "inbox.h"

#pragma GCC visibility push(hidden)

struct rasterd {
	char *path;
	struct rasterd_wire wire;
	struct rasterd_inbox inbox;
	struct rasterd_letter *lent; // what the last rasterd_receive() pointed into
	struct rasterd_letter *awaited; // the last reply that was waited for
	const struct rasterd_letter *latest; // one of those two, or NULL
	int64_t requests;
	LIST_HEAD(, rasterd_stream) streams;
	unsigned streams_opened;
};

// Moves messages into the inbox until `is_done`. Returns 1 then, 0 at the timeout, or -1 on failure.
int rasterd_pump_until(struct rasterd *daemon, bool (*is_done)(void *context), void *context, int timeout_ms,
	struct rasterd_error *error);

// Takes over `params`, and returns their text, which the caller frees.
char *rasterd_dump(json_t *params, struct rasterd_error *error);
// Sends a request with a descriptor, unless that is -1, and bytes; and waits for the reply.
bool rasterd_upload(
	struct rasterd *daemon, const struct rasterd_request *request, int fd, struct rasterd_error *error);

// Returns true if the letter was for a stream alone.
bool rasterd_streams_hear(void *daemon, const struct rasterd_letter *letter);
// Their buffers are all free, and the daemon has yet to hear of them.
void rasterd_streams_reset(struct rasterd *daemon);

#pragma GCC visibility pop
