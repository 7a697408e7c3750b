// Why something failed, in words for the person who can fix it.
#pragma once

#include <stdbool.h>

struct error {
	char message[512]; // one line, with no full stop
};

// Returns false, so that a guard clause can end in `return error_set(...)`.
__attribute__((format(printf, 2, 3))) bool error_set(struct error *error, const char *format, ...);

// Whether its cause, with which it ends, is "out of memory".
bool error_is_out_of_memory(const struct error *error);
