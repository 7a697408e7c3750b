// Lays a colour, or pixels, on a layer by coverage. Shapes are drawn in strips, each one vector wide.
#pragma once

#include "raster/kernels/color.h"
#include "raster/kernels/layer.h"

enum { STRIPS = TILE_SIZE / LANES };

struct ink {
	vi color; // opaque
	const int32_t *source; // instead of the colour, or NULL: premultiplied, and laid out as a layer is
	bool is_translucent; // the source is, perhaps
	float strength; // what full coverage comes to, up to FRACTION_ONE
	struct area area; // within the tile; nothing else changes
	int32_t *pixels;
};

// `share` is up to FRACTION_ONE.
void ink_column(const struct ink *ink, int x, int top, int bottom, vi share) PER_ISA(ink_column);
// Covers all of the ink's area.
void ink_flood(struct ink *ink, struct layer *layer) PER_ISA(ink_flood);

INLINE float alpha_strength(float alpha) {
	return alpha > 0 ? MIN(alpha, 1) * FRACTION_ONE : 0;
}

// The strength in each lane of a strip, which is zero outside the area.
INLINE vf ink_strengths(const struct ink *ink, int x) {
	vi columns = vi_lanes() + x;
	return vf_keep(vi_less(vi_splat(-1), (columns - ink->area.left) | (ink->area.right - 1 - columns)),
		vf_splat(ink->strength));
}

INLINE vi ink_mix(const struct ink *ink, vi under, ptrdiff_t at, vs share) {
	if (!ink->source) {
		return pixels_lerp(under, ink->color, share);
	}
	vi over = vi_load(ink->source + at);
	return ink->is_translucent ? pixels_over(under, pixels_scale(over, share))
							   : pixels_lerp(under, over, share);
}

INLINE void ink_vector(const struct ink *ink, ptrdiff_t at, vi share) {
	vi_store(ink->pixels + at, ink_mix(ink, vi_load(ink->pixels + at), at, vs_twice(share)));
}

// Bits from `top` up to `bottom`, both from 0 to 64.
INLINE uint64_t rows_between(int top, int bottom) {
	return top < bottom ? UINT64_MAX >> (TILE_SIZE - (bottom - top)) << top : 0;
}

// Draws `count` strips alike. Their coverage is asked for only at the rows in `changes`, in order, and at the
// area's top. Every other row is as the one above it.
INLINE void ink_strips(const struct ink *ink, int x, int count, uint64_t changes,
	vi (*find_share)(void *context, int y), void *context) {
	int y = ink->area.top, bottom = ink->area.bottom;
	changes &= rows_between(y + 1, bottom);
	for (;; changes &= changes - 1) {
		int next = changes ? __builtin_ctzll(changes) : bottom;
		vi share = find_share(context, y);
		if (next == y + 1) {
			for (int i = 0; i < count; i++) {
				ink_vector(ink, y * TILE_SIZE + x + i * LANES, share);
			}
		} else if (vm_any(vi_less(vi_splat(0), share))) {
			for (int i = 0; i < count; i++) {
				ink_column(ink, x + i * LANES, y, next, share);
			}
		}
		if (!changes) {
			return;
		}
		y = next;
	}
}
