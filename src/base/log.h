// One line on standard error, after the program's name. Any thread may log.
#pragma once

// Control characters in the message become '?', so that it may quote what a client or a device said.
__attribute__((format(printf, 1, 2))) void log_error(const char *format, ...);
__attribute__((format(printf, 1, 2))) void log_warning(const char *format, ...);
__attribute__((format(printf, 1, 2))) void log_info(const char *format, ...);

// Call these before any thread starts.

// For a program whose standard error is for failures alone.
void log_drop_info(void);
// For a program that runs unattended. Each place in the code gets a ration of lines, so that none can flood
// the log or crowd out another. If standard error is the journal, lines have a priority instead of a label.
void log_as_daemon(void);
