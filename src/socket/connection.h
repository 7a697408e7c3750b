// One client's stream: lines, raw bytes and descriptors in, messages out. Nothing here blocks.
//
// Input is read only when asked for, so a client that is ahead of its turn waits in the kernel's buffer.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <systemd/sd-event.h>

enum {
	CONNECTION_MAX_LINE = 64 << 20,
	CONNECTION_MAX_FDS = 16, // received and not yet taken
};

// Called when a read that had to wait may succeed, when output has gone, and after connection_yield().
// It may destroy the connection.
typedef void connection_handler(void *context);

// Takes over `fd`, unless it fails.
struct connection *connection_create(sd_event *loop, int fd, connection_handler *handler, void *context);
void connection_destroy(struct connection *connection);
// Of the client, or 0 if it is in another namespace.
pid_t connection_pid(const struct connection *connection);

enum connection_peer { PEER_PRESENT, PEER_HALF_CLOSED, PEER_GONE };
// As of now, however much of its input is unread.
enum connection_peer connection_peer(const struct connection *connection);
// Drops all input from here on.
void connection_abandon(struct connection *connection);

enum connection_status {
	CONNECTION_READY,
	CONNECTION_WAITING,
	CONNECTION_ENDED, // the client has nothing more to say
	CONNECTION_LINE_TOO_LONG, // the rest of the line will be skipped, as for the next
	CONNECTION_OUT_OF_MEMORY,
};

struct line {
	const char *text; // without the newline; good until the next read
	size_t size;
};

// The last line needs no newline.
enum connection_status connection_read_line(struct connection *connection, struct line *line);
// Adds to *done, and is ready when that reaches `size`.
enum connection_status connection_read_bytes(
	struct connection *connection, void *bytes, size_t size, size_t *done);
// Drops this many bytes ahead of the next line.
void connection_skip(struct connection *connection, uint64_t size);
// Returns the next descriptor that came with the last line, or -1.
int connection_take_fd(struct connection *connection);

// Gives the other clients a turn.
void connection_yield(struct connection *connection);

// Takes over `bytes`, which came from malloc(). If they are NULL or cannot be queued, the client would
// wait for ever, so it is hung up on. Output to a client that has gone is dropped.
void connection_send(struct connection *connection, void *bytes, size_t size);
// The memory that unsent output takes, and the number of messages in it.
size_t connection_backlog_bytes(const struct connection *connection);
size_t connection_backlog_count(const struct connection *connection);
bool connection_is_deaf(const struct connection *connection);
