// What the kernels of paints share.
#pragma once

#include "raster/kernels/color.h"
#include "raster/page/brush.h"

// The part of a tile that is being filled.
struct window {
	int x, y; // of the tile's top left pixel
	struct area area; // from there; it is whole vectors wide
	int32_t *pixels; // the tile's top left
	int stride;
};

// `area` is within one tile.
INLINE struct window window_open(struct area area, int32_t *pixels, int stride) {
	int x = area.left & -TILE_SIZE, y = area.top & -TILE_SIZE;
	area.left &= -LANES;
	area.right = (area.right + LANES - 1) & -LANES;
	return (struct window){ x, y, area_move(area, -x, -y), pixels, stride };
}

INLINE int32_t *window_at(const struct window *window, ptrdiff_t x, int y) {
	return window->pixels + (ptrdiff_t)y * window->stride + x;
}

// Visits each vector of a window, row by row.
#define each_vector(x, y, window) \
	for (int y = (window).area.top; y < (window).area.bottom; y++) \
		for (ptrdiff_t x = (window).area.left; x < (window).area.right; x += LANES)

INLINE void window_fill_row(const struct window *window, int y, vi pixels) {
	int32_t *row = window_at(window, 0, y);
	if (window->area.right - window->area.left == TILE_SIZE) {
		unrolled (i, TILE_SIZE / LANES) {
			vi_store(row + i * LANES, pixels);
		}
		return;
	}
	for (int x = window->area.left; x < window->area.right; x += LANES) {
		vi_store(row + x, pixels);
	}
}

// `from` is for the top left of the window's area.
INLINE void window_copy(const struct window *window, const int32_t *from, ptrdiff_t stride) {
	int width = window->area.right - window->area.left;
	for (int y = window->area.top; y < window->area.bottom; y++, from += stride) {
		int32_t *row = window_at(window, window->area.left, y);
		unrolled (i, TILE_SIZE / LANES) {
			if (i * LANES < width) {
				vi_store(row + i * LANES, vi_load(from + i * LANES));
			}
		}
	}
}

// `first`, `first` + 1 ...
INLINE vf count_from(int first) {
	return vf_from(vi_lanes() + first);
}

// Where a map takes the centre of the tile's first pixel. Floats are precise enough from there on.
INLINE double window_origin_x(const struct window *window, const struct matrix *map) {
	return map->a * (window->x + 0.5) + map->c * (window->y + 0.5) + map->e;
}

INLINE double window_origin_y(const struct window *window, const struct matrix *map) {
	return map->b * (window->x + 0.5) + map->d * (window->y + 0.5) + map->f;
}

// Whether the area shows the source's own pixels, one for one. If so, `source` gets those under its window.
INLINE bool sampler_is_aligned(
	const struct sampler *sampler, struct area area, const struct window *window, struct area *source) {
	const struct matrix *map = &sampler->to_source;
	double x = window_origin_x(window, map) - 0.5, y = window_origin_y(window, map) - 0.5;
	// Any filter rounds an error this small away.
	double slope = fabs(map->a - 1) + fabs(map->d - 1) + fabs(map->b) + fabs(map->c);
	double drift = slope * TILE_SIZE + fabs(x - rint(x)) + fabs(y - rint(y));
	if (!(drift < 1.0 / 1024 && fabs(x) + fabs(y) < 1 << 20)) {
		return false;
	}
	int left = (int)rint(x), top = (int)rint(y);
	struct area whole = { 0, 0, sampler->source.width, sampler->source.height };
	*source = area_move(window->area, left, top);
	return area_contains(whole, area_move(area, left - window->x, top - window->y));
}

INLINE vi pixels_premultiply(vi pixels) {
	return pixels_scale(pixels | OPAQUE_BLACK, level_fraction(pixels_alpha(pixels)));
}

// The share of a Gaussian that lies below so many standard deviations. It is exactly 0 and 1 beyond 3.
INLINE vf gaussian_below(vf deviations) {
	vf u = vf_clamp(deviations * (1.0f / 3), -1, 1), s = u * u;
	vf odd = u * (1.194397f + s * (-1.737259f + s * (2.025726f + s * (-1.402826f + s * 0.419972f))));
	return vf_clamp(0.5f + odd, 0, 1);
}

void gradient_fill(const struct brush *brush, struct window window) PER_ISA(gradient_fill);
// For an upright sampler, and for any other.
void scale_fill(const struct sampler *sampler, struct window window) PER_ISA(scale_fill);
void warp_fill(const struct sampler *sampler, struct window window) PER_ISA(warp_fill);
// These take any sampler, and an area and a tile as brush_fill() does.
void sampler_fill(const struct sampler *sampler, struct area area, int32_t *tile) PER_ISA(sampler_fill);
void reel_fill(const struct raster_video *video, const struct sampler *sampler, struct area area,
	int32_t *tile) PER_ISA(reel_fill);
