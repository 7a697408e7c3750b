// Keeps the outputs showing the scene. Owns the displays and the input devices, and tells the protocol what
// happens to them.
#pragma once

#include "protocol/protocol.h"
#include "rasterd/config/options.h"

// Borrows the options. Having no display is not an error. Returns NULL with `error` set.
struct screen *screen_create(
	sd_event *loop, struct scene *scene, const struct options *options, struct error *error);
// Gives the displays and the console back. Takes NULL.
void screen_destroy(struct screen *screen);

struct protocol_screen screen_interface(struct screen *screen);
// Starts drawing. Call it before the loop runs.
void screen_start(struct screen *screen, struct protocol *protocol);
// Follows the options' new values.
void screen_reconfigure(struct screen *screen);

// Whether the watchdog may be fed: nothing is due, or what is due has got on since the last call.
bool screen_is_healthy(struct screen *screen);
