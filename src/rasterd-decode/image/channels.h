// Little-endian pixels whose channels are runs of bits, as BMP and TGA files have them.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The bits of red, green, blue and alpha. A channel with none is 0.
struct channels {
	uint32_t masks[4];
};

// Reads up to four bytes.
uint32_t little_endian(const uint8_t *bytes, size_t size);

// Blue is lowest, with five bits to a colour in 15 or 16, and otherwise eight. What is left over is alpha.
struct channels channels_usual(unsigned bits);
void channels_unpack(const struct channels *channels, uint32_t pixel, uint8_t rgba[4]);
// Many programs leave alpha at 0 when they have none, so a picture that is wholly clear is made opaque.
void channels_mend_alpha(uint8_t *rgba, size_t count);
