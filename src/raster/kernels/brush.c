#include "raster/kernels/brush.h"

#include "raster/kernels/paint.h"

static bool can_scale(const struct matrix *map) {
	return matrix_is_upright(*map) && fabs(map->a) <= MAX_FILTER_RADIUS && fabs(map->d) <= MAX_FILTER_RADIUS;
}

static void sample_upright(const struct sampler *sampler, struct area area, int32_t *tile) {
	struct window window = window_open(area, tile, TILE_SIZE);
	struct area source;
	if (sampler_is_aligned(sampler, area, &window, &source)) {
		window_copy(&window, bitmap_at(&sampler->source, source.left, source.top), sampler->source.stride);
	} else {
		scale_fill(sampler, window);
	}
}

// The sampler has the surface's axes swapped. A page for a display that stands on its side is all like this.
static void sample_sideways(const struct sampler *sampler, struct area area, int32_t *tile) {
	ALIGNED int32_t swapped[TILE_SIZE][TILE_SIZE];
	sample_upright(sampler, (struct area){ area.top, area.left, area.bottom, area.right }, swapped[0]);
	struct window window = window_open(area, tile, TILE_SIZE);
	for (int x = window.area.left; x < window.area.right; x += LANES) {
		const void *columns[LANES];
		unrolled (i, LANES) {
			columns[i] = swapped[x + i];
		}
		for (int y = window.area.top & -4; y < window.area.bottom; y += 4) {
			vi rows[4];
			vi_gather_records(columns, y * sizeof(int32_t), rows);
			unrolled (i, 4) {
				if (y + i >= window.area.top && y + i < window.area.bottom) {
					vi_store(window_at(&window, x, y + i), rows[i]);
				}
			}
		}
	}
}

void sampler_fill(const struct sampler *sampler, struct area area, int32_t *tile) {
	struct matrix map = sampler->to_source;
	if (can_scale(&map)) {
		sample_upright(sampler, area, tile);
		return;
	}
	struct sampler sideways = *sampler;
	sideways.to_source = (struct matrix){ map.c, map.d, map.a, map.b, map.e, map.f };
	if (can_scale(&sideways.to_source)) {
		sample_sideways(&sideways, area, tile);
	} else {
		warp_fill(sampler, window_open(area, tile, TILE_SIZE));
	}
}

static void mix_in_image(const struct sampler *sampler, float share, struct area area, int32_t *tile) {
	ALIGNED int32_t other[TILE_SIZE * TILE_SIZE];
	sampler_fill(sampler, area, other);
	vs fraction = vs_twice(quantize(vf_splat(share), FRACTION_ONE));
	struct window window = window_open(area, tile, TILE_SIZE);
	each_vector (x, y, window) {
		int32_t *pixels = window_at(&window, x, y);
		vi_store(pixels, pixels_lerp(vi_load(pixels), vi_load(other + y * TILE_SIZE + x), fraction));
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
	} else if (brush->image.video) {
		reel_fill(brush->image.video, &brush->image.fine, area, tile);
	} else {
		sampler_fill(&brush->image.fine, area, tile);
		if (brush->image.coarseness > 0) {
			mix_in_image(&brush->image.coarse, brush->image.coarseness, area, tile);
		}
	}
}
