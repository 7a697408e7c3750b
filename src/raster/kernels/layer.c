#include "raster/kernels/layer.h"

#include "raster/kernels/color.h"

// Visits whole aligned vectors.
#define each_place(at, area) \
	for (int at##_x = (area).left & -LANES, at##_top = (area).top * TILE_SIZE, \
			 at##_end = (area).bottom * TILE_SIZE, at##_right = (area).right; \
		 at##_x < at##_right; at##_x += LANES) \
		for (ptrdiff_t at = at##_top + at##_x; (at) < at##_end; (at) += TILE_SIZE)

int32_t *layer_pixels(struct layer *layer) {
	vi color = vi_splat(layer->color);
	for (int y = layer->area.top, end = layer->is_solid ? layer->area.bottom : 0; y < end; y++) {
		unrolled (i, TILE_SIZE / LANES) {
			vi_store(layer->pixels + y * TILE_SIZE + i * LANES, color);
		}
	}
	layer->is_solid = false;
	return layer->pixels;
}

// The weights of Rec. 709, out of 2^16.
INLINE vi luminance(vi pixels) {
	return ((pixels >> 16 & 0xff) * 13933 + (pixels >> 8 & 0xff) * 46871 + (pixels & 0xff) * 4732 + 0x8000) >>
		16;
}

INLINE vi turn_gray(vi pixels, vs share) {
	return pixels_lerp(pixels, (pixels & OPAQUE_BLACK) | luminance(pixels) * 0x10101, share);
}

void layer_turn_gray(struct layer *layer, float share) {
	vs fraction = vs_twice(quantize(vf_splat(share), FRACTION_ONE));
	if (layer->is_solid) {
		layer->color = turn_gray(vi_splat(layer->color), fraction)[0];
		return;
	}
	each_place (at, layer->area) {
		vi_store(layer->pixels + at, turn_gray(vi_load(layer->pixels + at), fraction));
	}
}

void layer_take_luminance(struct layer *layer) {
	if (layer->is_solid) {
		layer->color = (luminance(vi_splat(layer->color)) << 24)[0];
		return;
	}
	each_place (at, layer->area) {
		vi_store(layer->pixels + at, luminance(vi_load(layer->pixels + at)) << 24);
	}
}

void layer_mask(struct layer *layer, const struct layer *mask) {
	int32_t *pixels = layer_pixels(layer);
	each_place (at, layer->area) {
		vs share = level_fraction(pixels_alpha(vi_load(mask->pixels + at)));
		vi_store(pixels + at, pixels_scale(vi_load(pixels + at), share));
	}
}

// Rounding may take a sum one past the top.
INLINE vs add_share(vs under, vs over, vs fraction) {
	vs sum = under + vs_scale(over, fraction);
	return (sum | (sum > 255)) & 255;
}

void layer_add(struct layer *layer, struct layer *over, float share) {
	int32_t *pixels = layer_pixels(layer);
	const int32_t *added = layer_pixels(over);
	struct area area = over->area;
	for (int x = area.left & -LANES; x < area.right; x += LANES) {
		vi columns = vi_lanes() + x;
		vm is_within = vi_less(vi_splat(-1), (columns - area.left) | (area.right - 1 - columns));
		vs fraction = vs_twice(quantize(vf_keep(is_within, vf_splat(share)), FRACTION_ONE));
		each_place (at, ((struct area){ x, area.top, x + 1, area.bottom })) {
			struct channels a = channels_unpack(vi_load(pixels + at)),
							b = channels_unpack(vi_load(added + at));
			vi_store(pixels + at,
				channels_pack((struct channels){ add_share(a.blue_red, b.blue_red, fraction),
					add_share(a.green_alpha, b.green_alpha, fraction) }));
		}
	}
}
