// Keeps the display showing the scene: decides what the painter draws, and when. Owns the display and the
// input devices, and tells the protocol what happens to them.
#pragma once

#include "protocol/protocol.h"
#include "rasterd/options.h"

// Takes the display. Returns NULL with `error` set.
struct screen *screen_create(
	sd_event *loop, struct scene *scene, const struct options *options, struct error *error);
// Gives the display and the console back. Takes NULL.
void screen_destroy(struct screen *screen);

struct protocol_screen screen_interface(struct screen *screen);
// Starts drawing. Call it before the loop runs.
void screen_start(struct screen *screen, struct protocol *protocol);
