// The window, and the copy of the daemon's picture that it shows.
#pragma once

#include <SDL2/SDL.h>
#include <jansson.h>

#include "base/error.h"

struct window {
	SDL_Window *handle;
	SDL_Renderer *renderer; // it gives the mouse's position in the picture's pixels
	SDL_Texture *picture; // NULL until there is one
	int width, height; // of that
};

// After a failure it still needs finishing.
bool window_init(struct window *window, struct error *error);
void window_finish(struct window *window);

// Takes in the result of `screenshot.changes`, and the bytes that follow it.
bool window_update(
	struct window *window, const json_t *changes, const void *bytes, size_t size, struct error *error);
// Without a daemon, the last picture is dimmed.
void window_draw(struct window *window, bool is_live);
