// Turns the daemon's bytes into messages. Private to the library.
#pragma once

#include <sys/queue.h>

#include "wire.h"

#pragma GCC visibility push(hidden)

struct rasterd_letter {
	STAILQ_ENTRY(rasterd_letter) link;
	char *event; // NULL in a reply
	int64_t id;
	char *json; // NULL if there is an error
	struct rasterd_error *error;
	char *payload; // the raw bytes that follow a reply, or NULL
	size_t payload_size, payload_received;
	struct rasterd_image image; // if they are one; its pixels are the payload
};

// Sees each letter as it arrives, and returns true if that is the end of it.
typedef bool rasterd_listener(void *context, const struct rasterd_letter *letter);

struct rasterd_inbox {
	STAILQ_HEAD(, rasterd_letter) letters;
	struct rasterd_letter *unfinished; // its payload is still arriving
	size_t scanned; // bytes of the input that hold no newline
	int64_t replies; // they come in order, so this numbers even those to requests that were not JSON
	rasterd_listener *listen;
	void *context;
};

void rasterd_inbox_init(
	struct rasterd_inbox *inbox, int64_t replies, rasterd_listener *listen, void *context);
void rasterd_inbox_finish(struct rasterd_inbox *inbox);
// Moves every whole message from the input to the end of `letters`.
bool rasterd_inbox_fill(
	struct rasterd_inbox *inbox, struct rasterd_queue *input, struct rasterd_error *error);
// Removes the reply with this id, or the first letter if `id` is 0. Returns NULL if there is none yet.
struct rasterd_letter *rasterd_inbox_take(struct rasterd_inbox *inbox, int64_t id);

void rasterd_letter_destroy(struct rasterd_letter *letter);

#pragma GCC visibility pop
