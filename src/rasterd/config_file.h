// INI files, as people save them.
#pragma once

#include "base/error.h"

// `name` and `value` are NULL for the heading of a section. A value has no comment, and no quotes round it.
typedef bool config_file_handler(
	void *context, const char *section, const char *name, const char *value, struct error *error);

// Stops at the first mistake. The error starts with the path and the line.
bool config_file_read(const char *path, config_file_handler *handler, void *context, struct error *error);
