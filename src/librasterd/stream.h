// A non-blocking socket with a queue of bytes in each direction. Private to the library.
#pragma once

#include "rasterd.h"

#pragma GCC visibility push(hidden)

struct rasterd_queue {
	char *bytes;
	size_t start, end, capacity;
};

struct rasterd_stream {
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

bool rasterd_stream_init(struct rasterd_stream *stream, const char *path, struct rasterd_error *error);
void rasterd_stream_finish(struct rasterd_stream *stream);

short rasterd_stream_poll_events(const struct rasterd_stream *stream);
// Sends as much of the output as fits now. A failure shows in the next rasterd_stream_pump().
void rasterd_stream_flush(struct rasterd_stream *stream);
// Waits until bytes can move, and moves some. Returns 1, 0 at the timeout, or -1 on failure.
int rasterd_stream_pump(struct rasterd_stream *stream, int timeout_ms, struct rasterd_error *error);
// Blocks until the output has gone, then `bytes`, with the descriptor `passed` unless that is -1.
bool rasterd_stream_write(
	struct rasterd_stream *stream, const void *bytes, size_t size, int passed, struct rasterd_error *error);

#pragma GCC visibility pop
