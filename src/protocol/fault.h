// The error objects of replies.
#pragma once

#include <jansson.h>

#include "scene/error.h"

enum fault {
	FAULT_PARSE_ERROR,
	FAULT_INVALID_REQUEST,
	FAULT_METHOD_NOT_FOUND,
	FAULT_UNKNOWN_PROPERTY,
	FAULT_MISSING_PROPERTY,
	FAULT_DUPLICATE_KEY,
	FAULT_INVALID_VALUE,
	FAULT_NOT_FOUND,
	FAULT_ABORTED,
	FAULT_SUPERSEDED,
	FAULT_LIMIT_EXCEEDED,
	FAULT_OUT_OF_MEMORY,
};

// All return NULL when out of memory. The message starts with `path`, unless that is empty.
__attribute__((format(printf, 3, 4))) json_t *fault_create(
	enum fault fault, const char *path, const char *format, ...);
json_t *fault_from_scene(const struct scene_error *error);
json_t *fault_out_of_memory(void);

// Takes NULL.
const char *fault_message(const json_t *fault);
