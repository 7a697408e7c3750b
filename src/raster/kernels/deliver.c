#include "raster/kernels/deliver.h"

#include "raster/kernels/layer.h"
#include "raster/kernels/paint.h"
#include "raster/kernels/store.h"
#include "raster/kernels/turn.h"
#include "raster/target.h"

enum {
	SOLID_ROWS = 4, // after which a dithered colour repeats
	NARROW_STRIP = 16,
	MAX_STEP = MAX_FILTER_RADIUS * TILE_SIZE / NARROW_STRIP,
};

// Rows in a target's format.
struct rows {
	const char *start;
	size_t pitch;
	int period; // a power of two, after which they start again
};

INLINE void stream_line(char *to, const char *from) {
	unrolled (i, CACHE_LINE / (int)sizeof(vi)) {
		vi part;
		memcpy(&part, from + i * sizeof(part), sizeof(part));
		vi_stream(to + i * sizeof(part), part);
	}
}

// Only a cache line that is shared with another tile is not written whole.
INLINE void write_row(char *to, const char *from, size_t size, bool is_in_lines) {
	size_t done = is_in_lines ? 0 : MIN(-(uintptr_t)to % CACHE_LINE, size);
	if (done > 0) {
		memcpy(to, from, done);
	}
#pragma GCC unroll 4
	for (; done + CACHE_LINE <= size; done += CACHE_LINE) {
		stream_line(to + done, from + done);
	}
	if (done < size) {
		memcpy(to + done, from + done, size - done);
	}
}

INLINE void write_rows_as(
	char *to, size_t pitch, struct rows rows, size_t size, int count, bool is_in_lines) {
	for (int y = 0; y < count; y++, to += pitch) {
		write_row(to, rows.start + (y & (rows.period - 1)) * rows.pitch, size, is_in_lines);
	}
}

static void write_rows(const struct raster_target *target, struct area place, struct rows rows) {
	const size_t bytes = raster_format_bytes(target->format), pitch = target->surface.pitch;
	const size_t size = (place.right - place.left) * bytes;
	const int count = place.bottom - place.top;
	char *to = (char *)target->surface.pixels + place.top * pitch + place.left * bytes;
	const bool is_aligned = ((uintptr_t)to | pitch) % CACHE_LINE == 0;
	if (is_aligned && size == sizeof(uint32_t[TILE_SIZE])) {
		write_rows_as(to, pitch, rows, sizeof(uint32_t[TILE_SIZE]), count, true);
	} else if (is_aligned && size == sizeof(uint16_t[TILE_SIZE])) {
		write_rows_as(to, pitch, rows, sizeof(uint16_t[TILE_SIZE]), count, true);
	} else {
		write_rows_as(to, pitch, rows, size, count, false);
	}
	stream_finish();
}

// `area` is of the layer, whose top left is at `x` and `y` of the target as it stands upright.
static void put_area(
	const struct raster_target *target, const struct layer *layer, struct area area, int x, int y) {
	const struct raster_rect room = raster_target_upright(target);
	const struct area place = area_turn(area_move(area, x, y), room.width, room.height, target->rotation);
	area = area_turn(area, TILE_SIZE, TILE_SIZE, target->rotation);
	ALIGNED int32_t turned[TILE_PIXELS];
	const int32_t *pixels = turned;
	if (layer->is_solid) {
		unrolled (i, TILE_SIZE / LANES) {
			vi_store(turned + i * LANES, vi_splat(layer->color));
		}
	} else if (target->rotation != RASTER_ROTATE_0) {
		turn_tile(turned, layer->pixels, target->rotation);
	} else {
		pixels = layer->pixels;
	}
	const ptrdiff_t stride = layer->is_solid ? 0 : TILE_SIZE;
	const int period = layer->is_solid ? SOLID_ROWS : TILE_SIZE;
	pixels += area.top * stride;
	if (target->format == RASTER_XRGB8888) {
		write_rows(target, place,
			(struct rows){ (const char *)(pixels + area.left), stride * sizeof(*pixels), period });
		return;
	}
	ALIGNED uint16_t packed[TILE_PIXELS];
	dither_rows(
		packed, pixels, stride, MIN(area.bottom - area.top, period), place.left - area.left, place.top);
	write_rows(target, place,
		(struct rows){ (const char *)(packed + area.left), sizeof(uint16_t[TILE_SIZE]), period });
}

// What the picture's own pixels go to.
static struct raster_target first_stop(const struct raster_target *target) {
	if (!raster_target_is_scaled(target)) {
		return *target;
	}
	return (struct raster_target){ .surface = raster_target_copy(target), .rect = target->rect };
}

void deliver_tile(
	const struct raster_job *job, struct layer *layer, const struct canvas *canvas, int x, int y) {
	for (size_t i = 0; i < job->target_count; i++) {
		const struct raster_rect rect = job->targets[i].rect;
		const int left = x - rect.x, top = y - rect.y;
		const struct area area = area_intersect(layer->area, area_move(rect_area(rect), -x, -y));
		if (area_is_empty(area)) {
			continue;
		}
		const struct raster_target target = first_stop(&job->targets[i]);
		const bool is_plain = target.rotation == RASTER_ROTATE_0 && target.format == RASTER_XRGB8888 &&
			(area.left | area.top | left % (CACHE_LINE / 4)) == 0;
		if (is_plain && canvas) {
			store_canvas(canvas, area, &target.surface, left, top);
		} else if (is_plain) {
			store_layer(layer, area, &target.surface, left, top);
		} else {
			if (canvas) {
				layer_take_canvas(layer, canvas);
				canvas = NULL;
			}
			put_area(&target, layer, area, left, top);
		}
	}
}

static struct sampler plan_scaling(const struct raster_target *target) {
	const struct raster_rect fitted = raster_target_fitted(target);
	const struct raster_surface copy = raster_target_copy(target);
	const double across = MIN((double)copy.width / fitted.width, MAX_STEP);
	const double down = MIN((double)copy.height / fitted.height, MAX_STEP);
	return (struct sampler){
		.source = { copy.pixels, copy.width, copy.height, (int)(copy.pitch / sizeof(int32_t)) },
		.to_source = { .a = across, .d = down, .e = -fitted.x * across, .f = -fitted.y * down },
		.across = filter_of(FILTER_KIND_TENT, across),
		.down = filter_of(FILTER_KIND_TENT, down),
		.edge = EDGE_PAD,
	};
}

// The scaler's buffers hold only so many of the source's columns at once.
static void scale_into(struct layer *layer, const struct sampler *sampler, struct area area) {
	const int width = sampler->to_source.a > MAX_FILTER_RADIUS ? NARROW_STRIP : TILE_SIZE;
	for (int left = area.left & -width; left < area.right; left += width) {
		const struct area strip =
			area_intersect(area, (struct area){ left, area.top, left + width, area.bottom });
		scale_fill(sampler, window_open(strip, layer->pixels, TILE_SIZE));
	}
	layer->is_solid = false;
}

static void blacken_outside(struct layer *layer, struct area area) {
	const struct window window = window_open(tile_area(0, 0), layer->pixels, TILE_SIZE);
	each_vector (x, y, window) {
		const vi column = vi_lanes() + (int)x;
		const vi margins =
			(column - area.left) | (area.right - 1 - column) | (y - area.top) | (area.bottom - 1 - y);
		int32_t *pixels = window_at(&window, x, y);
		vi_store(pixels, vi_select(vi_less(margins, vi_splat(0)), vi_splat(OPAQUE_BLACK), vi_load(pixels)));
	}
}

void deliver_scaled(const struct raster_target *target, struct layer *layer, struct area tile) {
	const struct area shown = area_intersect(tile, rect_area(raster_target_fitted(target)));
	layer_begin(layer, area_move(tile, -tile.left, -tile.top), OPAQUE_BLACK);
	if (!area_is_empty(shown)) {
		const struct sampler sampler = plan_scaling(target);
		scale_into(layer, &sampler, shown);
		if (!area_contains(shown, tile)) {
			blacken_outside(layer, area_move(shown, -tile.left, -tile.top));
		}
	}
	put_area(target, layer, layer->area, tile.left, tile.top);
}
