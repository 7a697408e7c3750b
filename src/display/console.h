// Keeps the kernel's text console off the screen, and keys away from whatever reads it.
#pragma once

#include <stdbool.h>

// Zeroed is not taken.
struct console {
	bool tried, taken;
	bool is_deaf; // its keyboard is off
	int fd;
	int keyboard_mode; // to restore
	int previous; // the number of the console to switch back to, or 0
};

// Whether someone typed the command at a virtual console, and has no other way to end it than Ctrl+C.
bool console_started_us(void);
// Takes the process's own virtual console, else the one in front. It tries once, and a failure is only
// logged.
void console_take(struct console *console);
void console_restore(struct console *console);
