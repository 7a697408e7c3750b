// A part of the file.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "rasterd-decode/output.h"

struct bytes {
	const uint8_t *data;
	size_t size;
};

// Moves past `size` bytes and returns them. If there are too few, the file of that format is truncated.
static inline const uint8_t *bytes_take(struct bytes *unread, size_t size, const char *format) {
	if (size > unread->size) {
		output_truncated(format);
	}
	const uint8_t *taken = unread->data;
	*unread = (struct bytes){ taken + size, unread->size - size };
	return taken;
}
