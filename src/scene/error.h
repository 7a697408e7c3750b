// Why a scene or an update was refused, and where.
#pragma once

#include "base/error.h"

enum scene_error_code {
	SCENE_ERROR_UNKNOWN_PROPERTY,
	SCENE_ERROR_MISSING_PROPERTY,
	SCENE_ERROR_INVALID_VALUE,
	SCENE_ERROR_NOT_FOUND, // no such layer, node or resource
	SCENE_ERROR_DUPLICATE_ID,
	SCENE_ERROR_BAD_SOURCE, // a `src` cannot be read or decoded
	SCENE_ERROR_LIMIT_EXCEEDED,
	SCENE_ERROR_OUT_OF_MEMORY,
	SCENE_ERROR_CANCELLED,
	SCENE_ERROR_IN_USE, // what is to be removed is named by something that stays
};

// Both strings are UTF-8, with no control characters.
struct scene_error {
	enum scene_error_code code;
	unsigned operation; // which member of the transaction, from 0
	char path[200]; // children[2].material; empty when the fault has no one place
	struct error text; // children[2].material: no material "glod"; did you mean "gold"?
};

// A stable name, such as "unknown_property".
const char *scene_error_name(enum scene_error_code code);
