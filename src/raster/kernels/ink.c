#include "raster/kernels/ink.h"

#define each_row(at, x, top, bottom) \
	_Pragma("GCC unroll 4") for (ptrdiff_t at = (top)*TILE_SIZE + (x); (at) < (bottom)*TILE_SIZE; \
								 (at) += TILE_SIZE)

INLINE void mix_column(struct ink ink, int x, int top, int bottom, vi share) {
	each_row (at, x, top, bottom) {
		ink_vector(&ink, at, share);
	}
}

INLINE void cover_column(struct ink ink, int x, int top, int bottom) {
	each_row (at, x, top, bottom) {
		vi over = ink.source ? vi_load(ink.source + at) : ink.color;
		vi_store(ink.pixels + at, ink.is_translucent ? pixels_over(vi_load(ink.pixels + at), over) : over);
	}
}

// The choices that are constant in a call leave its loops.
INLINE void column_as(
	struct ink ink, int x, int top, int bottom, vi share, bool has_source, bool is_translucent) {
	ink.source = has_source ? ink.source : NULL;
	ink.is_translucent = is_translucent;
	if (vm_any(vi_less(share, vi_splat(FRACTION_ONE)))) {
		mix_column(ink, x, top, bottom, share);
	} else {
		cover_column(ink, x, top, bottom);
	}
}

void ink_column(const struct ink *ink, int x, int top, int bottom, vi share) {
	if (!ink->source) {
		column_as(*ink, x, top, bottom, share, false, false);
	} else if (ink->is_translucent) {
		column_as(*ink, x, top, bottom, share, true, true);
	} else {
		column_as(*ink, x, top, bottom, share, true, false);
	}
}

void ink_flood(struct ink *ink, struct layer *layer) {
	vi share = vi_round(vf_splat(ink->strength));
	if (!ink->source && area_contains(ink->area, layer->area) &&
		(layer->is_solid || share[0] == FRACTION_ONE)) {
		layer_begin(layer, layer->area, pixels_lerp(vi_splat(layer->color), ink->color, vs_twice(share))[0]);
		return;
	}
	ink->pixels = layer_pixels(layer);
	for (int x = ink->area.left & -LANES; x < ink->area.right; x += LANES) {
		ink_column(ink, x, ink->area.top, ink->area.bottom, vi_round(ink_strengths(ink, x)));
	}
}
