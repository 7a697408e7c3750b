// Keeps the kernel's text console off the screen, and keys away from whatever reads it.
#pragma once

#include <stdbool.h>

// Zeroed is not taken.
struct console {
	bool taken;
	int fd;
	int keyboard_mode; // to restore
	int previous; // the number of the console to switch back to, or 0
};

// Takes the process's own virtual console, else the one in front. A failure is only logged.
void console_take(struct console *console);
void console_restore(struct console *console);
