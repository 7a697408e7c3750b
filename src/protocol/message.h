// The text of a message to a client. It is written directly, since building JSON only to dump it takes a
// quarter of a small update's time.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/array.h"

// Zeroed is empty. If memory runs out, the rest is ignored and the message comes to nothing.
struct message {
	struct array text;
	bool has_failed;
};

void message_add(struct message *message, const char *text);
void message_add_integer(struct message *message, int64_t number);
// Borrows `value`. NULL counts as running out of memory.
void message_add_json(struct message *message, const json_t *value);
// Returns the line with its newline, from malloc(); or NULL.
char *message_end(struct message *message, size_t *size);
