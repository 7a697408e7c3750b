#pragma once

#include <stdbool.h>
#include <stddef.h>

// Replaces a file whole or not at all, keeping its permissions and any symbolic link to it. A pipe or a
// device is simply written to. Returns false with errno set.
bool save_file(const char *path, const void *bytes, size_t size);
