// The light of a photographer's studio: a dim floor, bright walls, and round softboxes, all grey.
//
// It is a formula, blurred by widening its terms, so there is nothing to prefilter or to look up.
#pragma once

#include "raster/kernels/maths.h"

// The mean radiance in the lobe that a surface of this roughness reflects about a unit vector. At a roughness
// of 1 that is also what a matte surface with this normal gathers.
INLINE vf studio_radiance(const struct lamps *lamps, const vf direction[3], vf roughness) {
	const float radius = 0.32f, floor = 0.28f, walls = 0.66f;
	vf alpha = roughness * roughness, blur = vf_madd(alpha, 2.9f - 1.45f * alpha, vf_splat(0.02f)); // radians
	// One minus the cosine to a softbox measures solid angle. It is even out to `inner`, and then falls as a
	// square to nothing at `outer`. `dimming` keeps its power the same at any blur.
	vf wide = radius + blur, narrow = vf_max(radius - blur, vf_splat(0));
	vf outer = 0.5f * wide * wide, inner = 0.5f * narrow * narrow;
	vf slope = 1 / (outer - inner), offset = (outer - 1) * slope;
	vf dimming = 1.5f * radius * radius / vf_madd(inner, vf_splat(2), outer), boxes = vf_splat(0);
	unrolled (i, STUDIO_SOFTBOXES) {
		const struct softbox *box = &lamps->softboxes[i];
		vf inside = vf_clamp(vf_madd(dot_floats(direction, box->direction), slope, offset), 0, 1);
		boxes = vf_madd(inside * inside, vf_splat(box->radiance), boxes);
	}
	vf height =
		vf_clamp(dot_floats(direction, lamps->up) / vf_madd(blur, vf_splat(0.7f), vf_splat(0.15f)), -1, 1);
	vf eased = height * vf_madd(height * height, vf_splat(-0.5f), vf_splat(1.5f));
	return vf_madd(
		boxes, dimming, vf_madd(eased, vf_splat((walls - floor) / 2), vf_splat((walls + floor) / 2)));
}
