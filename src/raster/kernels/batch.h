// A batch of places on surfaces, vertices or fragments, that passes through the shading stages as arrays.
#pragma once

#include "raster/kernels/color.h"

enum {
	BATCH_SIZE = 256,
	BATCH_ROOM = BATCH_SIZE + 2 * BLOCK_PIXELS,
};

enum attribute {
	ATTRIBUTE_UV,
	ATTRIBUTE_COLOR = ATTRIBUTE_UV + 2,
	ATTRIBUTE_ALPHA = ATTRIBUTE_COLOR + 3,
	ATTRIBUTE_NORMAL, // in eye space, like the position
	ATTRIBUTE_POSITION = ATTRIBUTE_NORMAL + 3,
	ATTRIBUTE_COUNT = ATTRIBUTE_POSITION + 3,
};

struct batch {
	int count; // whole vectors of places
	float least_level, greatest_level;
	ALIGNED float values[ATTRIBUTE_COUNT][BATCH_ROOM];
	float mip_level[BATCH_ROOM];
	struct channels texels[BATCH_ROOM / LANES];
	int32_t colors[BATCH_ROOM];
};

INLINE void batch_load(const struct batch *batch, int attribute, int count, int place, vf *values) {
	unrolled (i, count) {
		values[i] = vf_load(batch->values[attribute + i] + place);
	}
}

INLINE void batch_store(struct batch *batch, int attribute, int count, int place, const vf *values) {
	unrolled (i, count) {
		vf_store(batch->values[attribute + i] + place, values[i]);
	}
}

// Which attributes a shader needs. What is not needed is not fetched, set up or interpolated.
struct recipe {
	const struct shader *shader;
	const struct raster_texture *texture;
	enum raster_lighting lighting;
	bool needs_position; // for lighting
	bool interpolates_color, interpolates_alpha;
};
