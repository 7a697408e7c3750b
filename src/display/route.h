// The way from a framebuffer through a plane and a CRTC to a connector, by atomic commits or the legacy
// calls.
#pragma once

#include "display/backend.h"
#include "display/card.h"

struct route {
	struct card *card;
	struct crtc *crtc;
	uint32_t connector;
	drmModeModeInfo mode;

	// Set by route_start().
	bool is_atomic;
	uint32_t plane;
	uint32_t framebuffer_property;
	uint32_t damage_property; // 0 if the plane has none
};

// All return 0 or a negative errno.

// Blocks until the mode is set, with the framebuffer alone on the whole screen.
int route_start(struct route *route, uint32_t framebuffer);
// Stops the signal until the next route_start().
int route_pause(const struct route *route);
// Returns at once; a page flip event follows, which carries the `struct crtc`.
int route_flip(const struct route *route, uint32_t framebuffer, const struct display_damage *damage);
