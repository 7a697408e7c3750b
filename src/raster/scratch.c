#include "raster/scratch.h"

#include <stdlib.h>

#include "raster/texture.h"

enum { LINE = 64, MAX_SIZE = 1 << 30 };

void *scratch_take(struct scratch *scratch, uint64_t size) {
	size_t start = scratch->used + LINE;
	uint64_t end = start + roundup(size, LINE);
	if (end + LINE > scratch->size) {
		scratch->wanted = end + LINE;
		return NULL;
	}
	scratch->used = end;
	return scratch->memory + start;
}

bool scratch_grow(struct scratch *scratch) {
	uint64_t wanted = scratch->wanted;
	scratch_finish(scratch);
	size_t size = MIN(2 * wanted, MAX_SIZE);
	scratch->memory = wanted <= MAX_SIZE ? texels_allocate(size) : NULL;
	scratch->size = scratch->memory ? size : 0;
	return scratch->memory;
}

void scratch_finish(struct scratch *scratch) {
	free(scratch->memory);
	*scratch = (struct scratch){ 0 };
}
