// Turns the mouse into a finger, and the keyboard into the daemon's.
#pragma once

#include "rasterd-preview/window.h"

// Zeroed is at rest.
struct hands {
	int x, y; // of the mouse, in the picture
	bool is_touching;
	const char *held_keys[SDL_NUM_SCANCODES]; // the names that were sent as they went down
};

// Adds what an event comes to, if anything, to an array for `input.inject`.
void hands_translate(
	struct hands *hands, const struct window *window, const SDL_Event *event, json_t *events);
