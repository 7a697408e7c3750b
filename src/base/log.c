#include "base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

static void replace_control_characters(char *text) {
	for (unsigned char *byte = (unsigned char *)text; *byte; byte++) {
		if (*byte < ' ' || *byte == 0x7f) {
			*byte = '?';
		} else if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] < 0xa0) {
			// Terminals obey U+0080 to U+009F too.
			byte[0] = byte[1] = '?';
		}
	}
}

__attribute__((format(printf, 2, 0))) static void log_line(
	const char *label, const char *format, va_list arguments) {
	char message[2048];
	vsnprintf(message, sizeof(message), format, arguments);
	replace_control_characters(message);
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

void log_info(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	log_line("info: ", format, arguments);
	va_end(arguments);
}
