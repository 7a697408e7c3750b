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

static bool can_scale(const struct matrix *map) {
	return matrix_is_upright(*map) && fabs(map->a) <= MAX_FILTER_RADIUS && fabs(map->d) <= MAX_FILTER_RADIUS;
}

static void sample_upright(const struct sampler *sampler, struct area area, int32_t *tile) {
	struct window window = window_open(area, tile, TILE_SIZE);
	if (!copy_image(sampler, area, window)) {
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

static void sample_image(const struct sampler *sampler, struct area area, int32_t *tile) {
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
	sample_image(sampler, area, other);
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
	} else {
		sample_image(&brush->image.fine, area, tile);
		if (brush->image.coarseness > 0) {
			mix_in_image(&brush->image.coarse, brush->image.coarseness, area, tile);
		}
	}
}
