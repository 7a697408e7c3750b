#include "raster/page/mask.h"

#include <stdlib.h>

#include "raster/isa.h"
#include "raster/pass.h"

enum { GLYPH_POINTS = 120, GLYPH_CONTOURS = 8 }; // room for most, which saves growing to it

struct maker {
	struct raster_mask *mask;
	struct tracing tracing;
};

static void cover_tile(void *context, int column, int row, struct trace trace) {
	struct maker *maker = context;
	isa_find(NULL)->kernels->cover_mask(maker->mask, column, row, &maker->tracing.memory, trace);
}

static bool reserve_room(struct tracing *tracing) {
	return array_reserve(&tracing->outline.points, GLYPH_POINTS, sizeof(struct point)) &&
		array_reserve(&tracing->outline.ends, GLYPH_CONTOURS, sizeof(uint32_t)) &&
		array_reserve(&tracing->memory.words, 2 * GLYPH_POINTS, sizeof(uint32_t));
}

struct raster_mask *raster_mask_create(
	const struct path *path, const struct matrix *matrix, struct raster_rect rect) {
	struct maker maker = {
		.mask = calloc(1, sizeof(struct raster_mask) + (size_t)rect.width * rect.height + MASK_PADDING),
	};
	if (!maker.mask) {
		return NULL;
	}
	*maker.mask = (struct raster_mask){ rect.width, rect.height };
	struct raster_path shape = { .path = path, .matrix = *matrix };
	shape.matrix.e -= rect.x;
	shape.matrix.f -= rect.y;
	struct trace_target target = {
		.width = rect.width,
		.height = rect.height,
		.tiles = area_cells((struct area){ 0, 0, rect.width, rect.height }, TILE_SIZE),
		.receive = cover_tile,
		.context = &maker,
	};
	bool ok = reserve_room(&maker.tracing) && trace_path(&maker.tracing, &shape, &target);
	tracing_finish(&maker.tracing);
	if (!ok) {
		free(maker.mask);
		return NULL;
	}
	return maker.mask;
}

void raster_mask_destroy(struct raster_mask *mask) {
	free(mask);
}
