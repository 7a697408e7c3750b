#pragma once

#include <jansson.h>
#include <stdatomic.h>

// Like json_loadb(), but it stops soon after *cancel (optional) is set, or at the limit on memory.
// For lack of memory, the error's text is "out of memory" and errno is ENOMEM.
json_t *json_read(
	const char *text, size_t size, size_t flags, const atomic_bool *cancel, json_error_t *error);
