// Atomic commits that put one framebuffer on the whole of a card's screen.
#pragma once

#include "display/backend.h"
#include "display/card.h"

struct atomic {
	uint32_t plane;
	uint32_t framebuffer_property;
	uint32_t damage_property; // 0 if the plane has none
};

// Both return 0 or a negative errno.

// Blocks until the mode is set.
int atomic_modeset(struct atomic *atomic, const struct card *card, uint32_t framebuffer);
// Returns at once; a page flip event follows, which carries `context`.
int atomic_flip(const struct atomic *atomic, const struct card *card, uint32_t framebuffer,
	const struct display_damage *damage, void *context);
