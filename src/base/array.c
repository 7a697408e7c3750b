#include "base/array.h"

#include <stdlib.h>

#include "base/util.h"

bool array_reserve_exactly(struct array *array, size_t count, size_t item_size) {
	if (count <= array->capacity) {
		return true;
	}
	void *items = reallocarray(array->items, count, item_size);
	if (!items) {
		return false;
	}
	array->items = items;
	array->capacity = count;
	return true;
}

bool array_reserve(struct array *array, size_t count, size_t item_size) {
	return count <= array->capacity ||
		array_reserve_exactly(array, MAX(count, 2 * array->capacity), item_size);
}

void array_finish(struct array *array) {
	free(array->items);
	*array = (struct array){ 0 };
}
