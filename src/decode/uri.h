// The URIs in SVG and glTF files. Both functions work in place, and add no NUL.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Returns the new length.
size_t uri_decode_percents(char *text);
// Replaces a data URI with its bytes. Returns false for any other, and leaves it alone.
bool uri_decode_data(char *uri, size_t *size);
