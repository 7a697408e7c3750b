// Evaluates a group's planes at fragments, which are packed so that no lane is idle.
#pragma once

#include "raster/kernels/tile.h"

enum { FRAGMENT_Y_SHIFT = 8, FRAGMENT_PLACE_SHIFT = 16 };

struct fragments {
	// Each is x | y << 8 | its primitive's place in the group << 16. That place stays or grows by one.
	ALIGNED int32_t packed[BATCH_ROOM];
	int first_place, last_place;
	int ends[GROUP_SIZE]; // of each primitive's fragments, by its place
};

// Fills tile->batch, whose count is set, with what lighting needs, or without that with finished colours.
void interpolate_batch(struct tile *tile, const struct recipe *recipe, const struct fragments *fragments)
	PER_ISA(interpolate_batch);
// Corrects the positions that it found, for a camera without perspective.
void interpolate_parallel_positions(struct tile *tile, const struct fragments *fragments)
	PER_ISA(interpolate_parallel_positions);
// Fills in a map's coordinates and mip levels.
void interpolate_map(struct tile *tile, const struct fragments *fragments, int kind,
	const struct raster_texture *texture) PER_ISA(interpolate_map);
