// A non-blocking socket with a queue of bytes in each direction. Private to the library.
#pragma once

#include <sys/uio.h>

#include "rasterd.h"

#pragma GCC visibility push(hidden)

struct rasterd_queue {
	char *bytes;
	size_t start, end, capacity;
};

struct rasterd_wire {
	int fd;
	struct rasterd_queue input, output;
};

// These two return false, so that a guard clause can end in them.
__attribute__((format(printf, 3, 4))) bool rasterd_fail(
	struct rasterd_error *error, enum rasterd_code code, const char *format, ...);
bool rasterd_fail_memory(struct rasterd_error *error);

static inline size_t rasterd_queue_size(const struct rasterd_queue *queue) {
	return queue->end - queue->start;
}

// Returns room for `size` bytes at the end, which the caller fills and adds to `end`, or NULL.
char *rasterd_queue_reserve(struct rasterd_queue *queue, size_t size);

bool rasterd_wire_init(struct rasterd_wire *wire, const char *path, struct rasterd_error *error);
void rasterd_wire_finish(struct rasterd_wire *wire);

short rasterd_wire_poll_events(const struct rasterd_wire *wire);
// Sends what fits now, and queues the rest. It fails only for lack of memory, and has then sent nothing: a
// broken connection shows in the next rasterd_wire_pump().
bool rasterd_wire_send(struct rasterd_wire *wire, const struct iovec *pieces, size_t count);
// Waits until bytes can move, and moves some. Returns 1, 0 at the timeout, or -1 on failure.
int rasterd_wire_pump(struct rasterd_wire *wire, int timeout_ms, struct rasterd_error *error);
// Blocks until the output has gone, then `bytes`, with the descriptor `passed` unless that is -1.
bool rasterd_wire_write(
	struct rasterd_wire *wire, const void *bytes, size_t size, int passed, struct rasterd_error *error);

#pragma GCC visibility pop
