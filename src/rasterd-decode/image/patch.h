// GIF and APNG store each frame as a patch on what the frames before it left.
#pragma once

#include <stdbool.h>

#include "rasterd-decode/image/picture.h"

// What happens to a patch's area once its frame has been shown.
enum disposal { DISPOSAL_KEEP, DISPOSAL_CLEAR, DISPOSAL_UNDO };

struct patch {
	uint32_t x, y, width, height; // what lies outside the picture is cut off
	const uint8_t *rgba;
	bool blends; // rather than replaces
	enum disposal disposal;
	uint32_t delay_ms;
};

// Adds a frame to the picture. `canvas` is from picture_canvas(), and the same each time.
void patch_add_frame(const struct patch *patch, struct picture *picture, uint8_t *canvas);
