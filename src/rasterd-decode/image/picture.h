// What the decoders of pixels share: frames as the file stores them go in, upright sRGB ones come out.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "rasterd-decode/image/profile.h"
#include "rasterd-decode/output.h"

struct picture {
	// From the file.
	uint32_t width, height, frame_count, plays;
	enum color_model model;
	struct bytes exif, icc; // either may be empty

	int orientation;
	struct profile profile;
	struct output_frames output;
	struct packer *packer; // or NULL
	uint8_t *upright; // room to turn a frame for the packer, once that is needed
	uint32_t frames_added;
};

// Fails if the picture is past a limit, so it comes before any work on pixels.
void picture_begin(struct picture *picture);

// Returns zeroed room for a frame of four bytes a pixel, which lasts until the process ends.
uint8_t *picture_canvas(const struct picture *picture);
void picture_add_frame(struct picture *picture, const uint8_t *pixels, uint32_t delay_ms);

// Whether the orientation and the profile are to be ignored.
extern bool picture_is_as_stored;
