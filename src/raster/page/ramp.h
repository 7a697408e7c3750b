// A gradient's colours as the kernels read them: straight pieces, so that no table limits their sharpness.
#pragma once

#include "raster/page/paint.h"

// Places on a ramp are kept within RAMP_LIMIT of 0. At RAMP_NOWHERE it is clear.
#define RAMP_LIMIT 0x1p21f
#define RAMP_NOWHERE (2 * RAMP_LIMIT)

struct ramp_piece {
	float start; // it ends where the next one starts
	float rate; // 1 / its length, or 0 if it has one colour
	uint32_t from, to; // ARGB8888, not premultiplied
};

struct raster_ramp {
	bool is_opaque;
	uint32_t last_color;
	size_t count;
	struct ramp_piece pieces[]; // and one more, which only ends the last
};
