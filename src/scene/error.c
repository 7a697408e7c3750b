#include "scene/error.h"

const char *scene_error_name(enum scene_error_code code) {
	static const char *const names[] = {
		[SCENE_ERROR_UNKNOWN_PROPERTY] = "unknown_property",
		[SCENE_ERROR_MISSING_PROPERTY] = "missing_property",
		[SCENE_ERROR_INVALID_VALUE] = "invalid_value",
		[SCENE_ERROR_NOT_FOUND] = "not_found",
		[SCENE_ERROR_DUPLICATE_ID] = "duplicate_id",
		[SCENE_ERROR_BAD_SOURCE] = "bad_source",
		[SCENE_ERROR_LIMIT_EXCEEDED] = "limit_exceeded",
		[SCENE_ERROR_OUT_OF_MEMORY] = "out_of_memory",
		[SCENE_ERROR_CANCELLED] = "cancelled",
		[SCENE_ERROR_IN_USE] = "in_use",
	};
	return names[code];
}
