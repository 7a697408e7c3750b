#include "raster/kernels/store.h"

#include "raster/kernels/color.h"

enum layout { ONE_COLOR, IN_ROWS, IN_BLOCKS };

INLINE vi read_row(const int32_t *pixels, enum layout layout, size_t x, size_t y) {
	if (layout != IN_BLOCKS) {
		return layout == ONE_COLOR ? vi_splat(*pixels) : vi_load(pixels + y * TILE_SIZE + x);
	}
	const int32_t *row = pixels + y / BLOCK_SIZE * BLOCK_SIZE * TILE_SIZE + y % BLOCK_SIZE * BLOCK_SIZE;
	quad quads[QUADS];
	unrolled (i, QUADS) {
		quads[i] = quad_load(row + (x / BLOCK_SIZE + i) * BLOCK_PIXELS);
	}
	return vi_join(quads);
}

INLINE char *find_corner(const struct raster_surface *surface, int x, int y) {
	return (char *)surface->pixels + y * surface->pitch + x * sizeof(uint32_t);
}

INLINE void store_as(const int32_t *restrict pixels, enum layout layout, struct area area,
	const struct raster_surface *surface, int left, int top) {
	char *corner = find_corner(surface, left, top);
	size_t pitch = surface->pitch;
	int width = area.right;
	// A surface with alpha is not for a display, and will soon be read.
	bool streams = !surface->has_alpha && width == TILE_SIZE && ((uintptr_t)corner | pitch) % CACHE_LINE == 0;
	for (int y = 0; y < area.bottom; y++) {
		int32_t *row = (int32_t *)(corner + y * pitch);
		if (streams) {
			unrolled (i, TILE_SIZE / LANES) {
				vi_stream(row + i * LANES, read_row(pixels, layout, i * LANES, y));
			}
			continue;
		}
		int x = 0;
		for (; x + LANES <= width; x += LANES) {
			vi_store(row + x, read_row(pixels, layout, x, y));
		}
		if (x < width) {
			vi rest = read_row(pixels, layout, x, y);
			memcpy(row + x, &rest, (width - x) * sizeof(*row));
		}
	}
	if (streams) {
		stream_finish();
	}
}

void store_layer(
	const struct layer *layer, struct area area, const struct raster_surface *surface, int x, int y) {
	if (layer->is_solid) {
		store_as((int32_t[]){ layer->color }, ONE_COLOR, area, surface, x, y);
	} else {
		store_as(layer->pixels, IN_ROWS, area, surface, x, y);
	}
}

void store_canvas(
	const struct canvas *canvas, struct area area, const struct raster_surface *surface, int x, int y) {
	store_as((const int32_t *)canvas->pixels, IN_BLOCKS, area, surface, x, y);
}

void layer_take_canvas(struct layer *layer, const struct canvas *canvas) {
	struct raster_surface rows = { layer->pixels, TILE_SIZE, TILE_SIZE, sizeof(int32_t[TILE_SIZE]), true };
	store_canvas(canvas, tile_area(0, 0), &rows, 0, 0);
	layer->is_solid = false;
}

void load_layer(struct layer *layer, const struct raster_surface *surface, int x, int y, bool keeps_alpha) {
	layer->is_solid = false;
	for (int line = 0; line < layer->area.bottom; line++) {
		int32_t *row = layer->pixels + line * TILE_SIZE;
		memcpy(row, find_corner(surface, x, y + line), layer->area.right * sizeof(*row));
		unrolled (i, TILE_SIZE / LANES) {
			vi_store(row + i * LANES, vi_load(row + i * LANES) | (keeps_alpha ? 0 : OPAQUE_BLACK));
		}
	}
}
