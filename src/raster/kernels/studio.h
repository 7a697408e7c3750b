// The light of a photographer's studio: a dim floor, brighter walls, and softboxes, all grey.
//
// It is a formula, blurred by widening its terms, so there is nothing to prefilter or to look up.
#pragma once

#include "raster/kernels/maths.h"

INLINE vf room_radiance(vf height, vf blur) {
	const float mean = 0.31f, horizon_step = 0.08f, gradient = 0.06f;
	vf side = vf_clamp(height / vf_madd(blur, vf_splat(0.7f), vf_splat(0.12f)), -1, 1);
	vf eased = side * vf_madd(side * side, vf_splat(-0.5f * horizon_step), vf_splat(1.5f * horizon_step));
	return vf_madd(height, vf_splat(gradient), eased + mean);
}

// `round` is one minus the cosine to its middle, which measures solid angle. As it gets sharp, the lines of
// equal distance turn from circles to rectangles of the same area. The distance is never under round * (1 -
// 0.75 * sharpness).
INLINE vf sharp_distance(const struct softbox *box, const vf direction[3], vf round, vf sharpness) {
	vf across = dot_floats(direction, box->sides[0]), along = dot_floats(direction, box->sides[1]);
	return mix(round, vf_max(vf_max(across * across, along * along), round * 0.25f), sharpness);
}

// Each is even out to `inner`, and then falls as a square to nothing at `outer`. Its power is the same at any
// blur.
INLINE vf softbox_radiance(const struct lamps *lamps, const vf direction[3], vf blur, bool may_be_sharp) {
	const float radius = 0.32f;
	vf wide = radius + blur, narrow = vf_max(radius - blur, vf_splat(0));
	vf outer = 0.5f * wide * wide, inner = 0.5f * narrow * narrow, slope = 1 / (outer - inner);
	vf sharpness = vf_max(1 - 2 * blur, vf_splat(0)), sum = vf_splat(0);
	vf least_share = 1 - 0.75f * sharpness;
	bool any_sharp = may_be_sharp && vm_any(vf_less(vf_splat(0), sharpness));
	unrolled (i, STUDIO_SOFTBOXES) {
		const struct softbox *box = &lamps->softboxes[i];
		vf distance = 1 - dot_floats(direction, box->direction);
		if (any_sharp) {
			if (!vm_any(vf_less(distance * least_share, outer))) {
				continue;
			}
			distance = sharp_distance(box, direction, distance, sharpness);
		}
		vf inside = vf_clamp((outer - distance) * slope, 0, 1);
		sum = vf_madd(inside * inside, vf_splat(box->radiance), sum);
	}
	return sum * (1.5f * radius * radius / (2 * inner + outer));
}

INLINE vf blurred_studio(const struct lamps *lamps, const vf direction[3], vf roughness, bool may_be_sharp) {
	vf alpha = roughness * roughness, blur = alpha * (2.9f - 1.45f * alpha) + 0.03f; // in radians
	return room_radiance(dot_floats(direction, lamps->up), blur) +
		softbox_radiance(lamps, direction, blur, may_be_sharp);
}

// The mean radiance in the lobe that a surface reflects about a unit vector.
INLINE vf studio_mirrored(const struct lamps *lamps, const vf direction[3], vf roughness) {
	return blurred_studio(lamps, direction, roughness, true);
}

// What a white matte surface gives back. The roughest lobe is nearly a cosine.
INLINE vf studio_gathered(const struct lamps *lamps, const vf normal[3]) {
	return blurred_studio(lamps, normal, vf_splat(1), false);
}
