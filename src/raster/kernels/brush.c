#include "raster/kernels/brush.h"

#include "raster/kernels/paint.h"

// Returns false unless the area shows the source's own pixels, one for one.
static bool copy_image(const struct sampler *sampler, struct area area, struct window window) {
	const struct matrix *map = &sampler->to_source;
	const struct bitmap *source = &sampler->source;
	double x = window_origin_x(&window, map) - 0.5, y = window_origin_y(&window, map) - 0.5;
	// Any filter rounds an error this small away.
	double drift = (fabs(map->a - 1) + fabs(map->d - 1)) * TILE_SIZE + fabs(x - rint(x)) + fabs(y - rint(y));
	if (!(drift < 1.0 / 1024 && fabs(x) + fabs(y) < 1 << 20)) {
		return false;
	}
	int left = (int)rint(x), top = (int)rint(y);
	struct area whole = { 0, 0, source->width, source->height };
	if (!area_contains(whole, area_move(area, left - window.x, top - window.y))) {
		return false;
	}
	window_copy(&window, bitmap_at(source, left + window.area.left, top + window.area.top), source->stride);
	return true;
}

static void sample_image(const struct sampler *sampler, struct area area, int32_t *tile) {
	struct window window = window_open(area, tile, TILE_SIZE);
	if (!sampler_is_upright(sampler)) {
		warp_fill(sampler, window);
	} else if (!copy_image(sampler, area, window)) {
		scale_fill(sampler, window);
	}
}

static void mix_in_image(const struct sampler *sampler, float share, struct area area, int32_t *tile) {
	ALIGNED int32_t other[TILE_SIZE * TILE_SIZE];
	sample_image(sampler, area, other);
	vs fraction = vs_twice(quantize(vf_splat(share), FRACTION_ONE));
	struct window window = window_open(area, tile, TILE_SIZE);
	each_vector (x, y, window) {
		struct channels from = channels_unpack(vi_load(window_at(&window, x, y))),
						to = channels_unpack(vi_load(other + y * TILE_SIZE + x));
		vi_store(window_at(&window, x, y), channels_pack(channels_lerp(from, to, fraction)));
	}
}

void brush_fill(const struct brush *brush, struct area area, int32_t *tile) {
	struct window window = window_open(area, tile, TILE_SIZE);
	if (brush->kind == BRUSH_SOLID) {
		for (int y = window.area.top; y < window.area.bottom; y++) {
			window_fill_row(&window, y, pixels_premultiply(vi_splat((int32_t)brush->color)));
		}
	} else if (brush->kind != BRUSH_IMAGE) {
		gradient_fill(brush, window);
	} else {
		sample_image(&brush->image.fine, area, tile);
		if (brush->image.coarseness > 0) {
			mix_in_image(&brush->image.coarse, brush->image.coarseness, area, tile);
		}
	}
}
