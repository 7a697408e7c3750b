#pragma once

#include "rasterd/options.h"

// Sets the options that are not set yet from an INI file.
bool config_read(struct options *options, const char *path, struct error *error);

// Returns `path` as seen from the folder that holds `file`. The caller frees it; NULL when out of memory.
char *path_beside(const char *file, const char *path);
