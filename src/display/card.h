// Finds a graphics card with a screen on it, and a route from a CRTC to that screen.
#pragma once

#include <stdint.h>
#include <xf86drmMode.h>

#include "base/error.h"

struct card {
	int fd; // is DRM master
	char path[32];
	char connector_name[32];
	uint32_t connector, crtc;
	int crtc_index; // its bit in a possible_crtcs mask
	drmModeModeInfo mode;
};

// On failure, the error lists each card with what is wrong with it, and fd is -1.
bool card_find(struct card *card, struct error *error);
void card_close(struct card *card);
uint64_t card_refresh_ns(const struct card *card);
