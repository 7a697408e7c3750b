// What the parts of a connection share: connection.c ties it to the event loop, connection_input.c reads,
// and connection_output.c writes.
#pragma once

#include <sys/queue.h>

#include "base/array.h"
#include "socket/connection.h"

enum { CONNECTION_BULK_SIZE = 1 << 20 }; // the most that is moved in one turn

struct passed_fd {
	int fd;
	uint64_t expiry; // a line that starts here in the stream, or later, was sent after the descriptor
};

struct connection {
	int fd;
	sd_event_source *source, *next_turn;
	connection_handler *handler;
	void *context;

	struct array input;
	size_t start; // of what is unread in the input
	size_t scanned; // bytes from there that hold no newline
	uint64_t received; // in the whole stream
	uint64_t bytes_to_skip;
	bool skipping_line, wants_input, ended;
	bool is_drained; // the last read took all there was, so the next can wait for the loop
	struct passed_fd fds[CONNECTION_MAX_FDS];
	size_t fd_count;

	STAILQ_HEAD(, message) output;
	size_t backlog_bytes, backlog_count;
	bool deaf;
};

// Has the loop watch for what the connection now waits for.
void connection_watch(struct connection *connection);
// Sends as much of the backlog as the socket takes.
void connection_flush(struct connection *connection);
// Drops the backlog, and all output from here on.
void connection_stop_sending(struct connection *connection);
// Closes the descriptors that no line from this position in the stream on can claim.
void connection_expire_fds(struct connection *connection, uint64_t position);
