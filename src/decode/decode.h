// Turns image files into pixels, in a sandboxed process, since parsers of outside files crash and bloat.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct decoded_image {
	int width, height; // from 1 to RASTER_MAX_TEXTURE_SIZE
	const uint8_t *rgba; // packed rows from the top, alpha not premultiplied
};

// Blocks until done, or soon after *cancel (optional) is set. Any thread may call it.
bool decode_image(const void *bytes, size_t size, const atomic_bool *cancel, struct decoded_image *image,
	struct error *error);
void decoded_image_finish(struct decoded_image *image);
