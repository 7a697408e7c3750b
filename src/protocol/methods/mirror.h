// `screenshot.changes`: the tiles that differ from the picture that a client was last sent.
#pragma once

#include "base/util.h"
#include "raster/raster.h"

// A job for a session whose picture has been taken. It keeps that, leaves the bytes to send in its place as
// one row, and leaves the result in the call. Out of memory, it leaves no pixels.
void mirror_develop(void *context);

// Tiles are numbered along the rows of a picture.

static inline int tile_count(int width, int height) {
	return howmany(width, RASTER_TILE_SIZE) * howmany(height, RASTER_TILE_SIZE);
}

static inline struct raster_rect tile_rect(int width, int height, int number) {
	const int columns = howmany(width, RASTER_TILE_SIZE);
	const int x = number % columns * RASTER_TILE_SIZE;
	const int y = number / columns * RASTER_TILE_SIZE;
	return (struct raster_rect){ x, y, MIN(RASTER_TILE_SIZE, width - x), MIN(RASTER_TILE_SIZE, height - y) };
}
