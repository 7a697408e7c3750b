#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool error_set(struct error *error, const char *format, ...) {
	// Written aside first, so that the old message can be one of the arguments.
	struct error formatted;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(formatted.message, sizeof(formatted.message), format, arguments);
	va_end(arguments);
	*error = formatted;
	return false;
}

bool error_is_out_of_memory(const struct error *error) {
	const char *colon = strrchr(error->message, ':');
	return strcmp(colon ? colon + strspn(colon, ": ") : error->message, "out of memory") == 0;
}
