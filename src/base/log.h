// One line on standard error, after the program's name. Any thread may log.
#pragma once

// Control characters in the message become '?', so that it may quote what a client or a device said.
__attribute__((format(printf, 1, 2))) void log_error(const char *format, ...);
__attribute__((format(printf, 1, 2))) void log_warning(const char *format, ...);
__attribute__((format(printf, 1, 2))) void log_info(const char *format, ...);

// For a program whose standard error is for failures alone. Call it before any thread starts.
void log_drop_info(void);
