// Little-endian pixels whose channels are runs of bits, as BMP and TGA files have them.
#pragma once

#include <endian.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The bits of red, green, blue and alpha. A channel with none is 0.
struct channels {
	uint32_t masks[4];
};

// Reads up to four bytes.
static inline uint32_t little_endian(const uint8_t *bytes, size_t size) {
	return (size > 0 ? bytes[0] : 0) | (size > 1 ? bytes[1] << 8 : 0) | (size > 2 ? bytes[2] << 16 : 0) |
		(size > 3 ? (uint32_t)bytes[3] << 24 : 0);
}

// Blue is lowest, with five bits to a colour in 15 or 16, and otherwise eight. What is left over is alpha.
static inline struct channels channels_usual(unsigned bits) {
	return bits <= 16 ? (struct channels){ { 0x7c00, 0x3e0, 0x1f, 0x8000 } }
					  : (struct channels){ { 0xff0000, 0xff00, 0xff, 0xff000000 } };
}

// For channels of any width.
void channels_scale(const struct channels *channels, uint32_t pixel, uint8_t rgba[4]);

static inline void channels_unpack(const struct channels *channels, uint32_t pixel, uint8_t rgba[4]) {
	const uint32_t *masks = channels->masks;
	if (masks[0] == 0xff0000 && masks[1] == 0xff00 && masks[2] == 0xff &&
		(masks[3] == 0xff000000 || !masks[3])) {
		const uint32_t argb = pixel & (masks[3] | 0xffffff);
		const uint32_t bytes = htole32((argb & 0xff00ff00) | (argb >> 16 & 0xff) | (argb & 0xff) << 16);
		memcpy(rgba, &bytes, sizeof(bytes));
	} else {
		channels_scale(channels, pixel, rgba);
	}
}

// Many programs leave alpha at 0 when they have none, so a picture that is wholly clear is made opaque.
void channels_mend_alpha(uint8_t *rgba, size_t count);
