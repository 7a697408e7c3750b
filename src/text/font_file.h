// Fontconfig and Pango read fonts only by path, so a blob becomes a file in memory.
#pragma once

#include <stddef.h>

#include "base/error.h"

// Checks the font, and unpacks it if it is WOFF. Returns a file descriptor, or -1.
int font_file_create(const void *bytes, size_t size, struct error *error);
// Of a kind that can be drawn: images, or layers of one colour each.
bool font_file_has_color(const char *path);
