#include "base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/text.h"

static bool drops_info;

__attribute__((format(printf, 2, 0))) static void log_line(
	const char *label, const char *format, va_list arguments) {
	char message[2048];
	vsnprintf(message, sizeof(message), format, arguments);
	text_clean(message);
	fprintf(stderr, "%s: %s%s\n", program_invocation_short_name, label, message);
}

void log_error(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	log_line("", format, arguments);
	va_end(arguments);
}

void log_warning(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	log_line("warning: ", format, arguments);
	va_end(arguments);
}

void log_drop_info(void) {
	drops_info = true;
}

void log_info(const char *format, ...) {
	if (drops_info) {
		return;
	}
	va_list arguments;
	va_start(arguments, format);
	log_line("info: ", format, arguments);
	va_end(arguments);
}
