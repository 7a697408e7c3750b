#include "base/array.h"

#include <stdlib.h>

#include "base/util.h"

bool array_reserve(struct array *array, size_t count, size_t item_size) {
	if (count <= array->capacity) {
		return true;
	}
	size_t capacity = MAX(count, 2 * array->capacity);
	void *items = reallocarray(array->items, capacity, item_size);
	if (!items) {
		return false;
	}
	array->items = items;
	array->capacity = capacity;
	return true;
}

void array_finish(struct array *array) {
	free(array->items);
	*array = (struct array){ 0 };
}
