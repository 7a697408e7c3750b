// The text of a scene file, as people save it. Each array is of bytes, with a NUL after the last.
#pragma once

#include <jansson.h>

#include "base/array.h"
#include "base/error.h"

// Leaves plain JSON in UTF-8, with everything on the line and in the column where it was. Returns false if
// the bytes are not text. The rest of these take what it leaves.
bool file_text_clean(struct array *text);

// The error starts with `path`, the line and the column.
json_t *file_text_parse(const struct array *text, const char *path, struct error *error);

// Here a path is that of an error: children[2].material.
bool file_text_has(const struct array *text, const char *path);
// Counts from 1. A place that is missing is taken to be where the nearest one above it is.
int file_text_line(const struct array *text, const char *path);
