// Memory that is taken and given back like a stack, and kept from one frame to the next.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Zeroed is empty.
struct scratch {
	char *memory;
	size_t size;
	size_t used; // an earlier value may be put back
	uint64_t wanted; // by the last request that did not fit
};

// Aligned to a cache line, with a spare one on each side. Returns NULL if it does not fit.
void *scratch_take(struct scratch *scratch, uint64_t size);
// Drops all that was taken, and makes room for more. Returns false when out of memory or past the limit.
bool scratch_grow(struct scratch *scratch);
void scratch_finish(struct scratch *scratch);
