// Takes a file's colours to sRGB, by its ICC profile if it has one that can be used.
#pragma once

#include "rasterd-decode/bytes.h"

// What the four bytes of a pixel hold.
enum color_model {
	MODEL_RGB, // and alpha
	MODEL_GRAY, // three times, and alpha
	MODEL_CMYK, // 255 is no ink, as in a JPEG file
};

struct profile {
	enum color_model model;
	void *transform; // NULL if the values are to be taken as sRGB
	uint8_t grays[256][4];
};

void profile_init(struct profile *profile, enum color_model model, struct bytes icc);
// Leaves RGBA.
void profile_apply(const struct profile *profile, uint8_t *pixels, size_t count);
