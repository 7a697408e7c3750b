// A growable array of items of one size. Zeroed is empty.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct array {
	void *items;
	size_t count, capacity;
};

// Makes room for `count` items in all. On failure the array is as it was.
bool array_reserve(struct array *array, size_t count, size_t item_size);
// The same, but with no room to spare, so that two arrays can be made equal.
bool array_reserve_exactly(struct array *array, size_t count, size_t item_size);
void array_finish(struct array *array);

// Returns the new last item, uninitialised, or NULL when out of memory.
static inline void *array_push(struct array *array, size_t item_size) {
	if (array->count == array->capacity && !array_reserve(array, array->count + 1, item_size)) {
		return NULL;
	}
	return (char *)array->items + array->count++ * item_size;
}
