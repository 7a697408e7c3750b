// Params that hold one thing under one key, or an array of them under another.
#pragma once

#include "scene/reading/reader.h"

struct batch {
	struct place place;
	json_t *json;
	bool is_array;
	size_t count;
};

#define BATCH_PLACE(batch, i) ((batch)->is_array ? PLACE_INDEX(&(batch)->place, i) : &(batch)->place)

static inline json_t *batch_item(const struct batch *batch, size_t i) {
	return batch->is_array ? json_array_get(batch->json, i) : batch->json;
}

static inline bool batch_read(
	struct reader *reader, const json_t *params, const char *one, const char *many, struct batch *batch) {
	json_t *single = member_of(params, one);
	json_t *array = member_of(params, many);
	*batch = (struct batch){ { .key = single ? one : many }, single ?: array, !single,
		single ? 1 : json_array_size(array) };
	if (!single == !array) {
		return reader_fail(reader, &batch->place,
			single ? SCENE_ERROR_INVALID_VALUE : SCENE_ERROR_MISSING_PROPERTY, "give either \"%s\" or \"%s\"",
			one, many);
	}
	return single || reader_expect(reader, &batch->place, array, json_is_array(array), "an array");
}
