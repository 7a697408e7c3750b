// A paint as the kernels read it, worked out once for an item.
#pragma once

#include "raster/page/image.h"
#include "raster/page/ramp.h"

enum brush_kind {
	BRUSH_SOLID,
	BRUSH_LINEAR,
	BRUSH_RADIAL, // one circle is well inside the other, so every point has a colour
	BRUSH_CONE, // any other two circles
	BRUSH_IMAGE,
};

// A point of a linear one is at x on the ramp. A point of the others is at the greatest t for which it lies
// on the circle around t * `travel` whose radius is `radius` + t * `growth`.
struct gradient {
	const struct raster_ramp *ramp;
	enum raster_spread spread;
	struct matrix from_surface;
	struct point travel;
	float radius, growth;
};

struct brush {
	enum brush_kind kind;
	bool is_opaque; // everywhere
	union {
		uint32_t color; // not premultiplied
		struct gradient gradient;
		struct {
			struct sampler fine, coarse;
			const struct raster_video *video; // or NULL
			float coarseness; // its share; there is no coarse one at 0
		} image;
	};
};

// Cheap, and for any thread. The paint's ramp or image outlives the brush.
void brush_prepare(struct brush *brush, const struct raster_paint *paint);
