// What the command line and the configuration file ask for.
#pragma once

#include "base/error.h"
#include "input/keyboard.h"

// Zero is not set. The strings are owned.
struct options {
	char *socket, *scene, *assets;
	int headless_width, headless_height;
	int max_clients;
	struct keyboard_layout keyboard;
	bool hides_cursor;
	bool answered; // --help or --version has been printed, and that is all
};

// Fills in every default. Call options_finish() even after a failure.
bool options_init(struct options *options, int argc, char **argv, struct error *error);
void options_finish(struct options *options);
