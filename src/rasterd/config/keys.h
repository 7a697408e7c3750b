// The one table of settings.
#pragma once

#include "rasterd/config/values.h"

enum { CONFIG_MAX_KEYS = 64 };

enum config_flag {
	CONFIG_RESTART = 1 << 0, // a reload cannot change it
	CONFIG_UNIQUE = 1 << 1, // it makes sense only for a named output
};

struct config_key {
	const char *section, *name;
	size_t offset, size; // in struct output_options for the section "output"; else in struct options
	config_parser *parse;
	const struct config_choice *choices; // instead of that
	unsigned flags;
};

// Ends with a name of NULL.
extern const struct config_key config_keys[];

// NULL if there is none. A name that two sections share gives the first.
const struct config_key *config_key_find(const char *name);
bool config_key_is_for_output(const struct config_key *key);
// A failure changes nothing.
bool config_key_set(const struct config_key *key, void *owner, const struct config_value *value);
void config_key_copy(const struct config_key *key, void *owner, const void *from);
bool config_key_differs(const struct config_key *key, const void *owner, const void *other);
