// Sorting for the frame path, where qsort() is too slow and may allocate.
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/array.h"

struct keyed {
	uint64_t key;
	const void *item;
};

// Sorts an array of struct keyed, least key first, in its own spare room. Fails if that cannot grow.
bool sort_keyed(struct array *array);

// Orders as the float does.
static inline uint32_t float_key(float value) {
	uint32_t bits;
	memcpy(&bits, &value, sizeof(bits));
	return bits >> 31 ? ~bits : bits | 1u << 31;
}
