// Lights a screen with the best mode and format that the card has the memory and the bandwidth for.
#pragma once

#include "display/connector.h"
#include "display/dumb_buffer.h"
#include "display/route.h"

struct scanout {
	struct route route;
	enum raster_format format;
	struct dumb_buffer buffers[DISPLAY_BUFFERS];
	drmModeCrtc *before;
};

// Buffer 0 is then on screen. Finish it even after a failure.
bool scanout_init(
	struct scanout *scanout, const struct connector *connector, struct crtc *crtc, struct error *error);
// Shows what was there before, such as the console.
void scanout_hand_back(struct scanout *scanout);
void scanout_finish(struct scanout *scanout);
