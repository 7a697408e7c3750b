// INI files, as people save them.
#pragma once

#include "base/error.h"

struct config_entry {
	int line;
	char section[128], name[128];
	const char *value; // with no comment, and no quotes round it; NULL for the heading of a section
};

typedef bool config_file_handler(void *context, const struct config_entry *entry, struct error *error);

// Leaves out each line that has a mistake, and the keys under a heading that has one. The error is the first
// of them, and starts with the path and the line.
bool config_file_read(const char *path, config_file_handler *handler, void *context, struct error *error);
