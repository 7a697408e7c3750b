// What is done to a tile's pixels on their way to a display.
#pragma once

#include "raster/kernels/kernel.h"

// Both are whole tiles, in rows. The rotation is not 0.
void turn_tile(int32_t *restrict to, const int32_t *restrict from, enum raster_rotation rotation)
	PER_ISA(turn_tile);

// Converts rows of a tile to RGB565. `x` and `y` are where the first pixel will be, which alone decides the
// pattern. `stride` is that of `from`, in pixels.
void dither_rows(uint16_t *restrict to, const int32_t *restrict from, ptrdiff_t stride, int count, int x,
	int y) PER_ISA(dither_rows);
