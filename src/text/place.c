#include <string.h>

#include "text/cache.h"
#include "text/masks.h"
#include "text/runs.h"

enum { MAX_SNAP = 2 }; // how far snapping moves anything, in pixels

struct placer {
	struct text_placement *placement;
	const struct text_layout *layout;
	struct matrix matrix;
	struct raster_rect view_rect;
	struct bounds view;
	bool snaps_x, snaps_y; // baselines run along the other axis
};

static struct raster_rect rect_in_view(const struct placer *placer, struct bounds bounds) {
	bounds = bounds_intersect(bounds, placer->view);
	if (bounds_is_empty(bounds)) {
		return (struct raster_rect){ 0 };
	}
	int x = floorf(bounds.left), y = floorf(bounds.top);
	return (struct raster_rect){ x, y, ceilf(bounds.right) - x, ceilf(bounds.bottom) - y };
}

static bool add_mark(const struct placer *placer, const struct run *run, const struct raster_item *item) {
	struct text_mark *mark = array_push(&placer->placement->marks, sizeof(*mark));
	if (!mark) {
		return false;
	}
	static const float white[4] = { 1, 1, 1, 1 };
	bool is_image = run->kind == RUN_IMAGE;
	*mark = (struct text_mark){ .item = *item, .takes_paint = !run->has_color && !is_image };
	memcpy(mark->item.color, run->has_color && !is_image ? run->color : white, sizeof(white));
	return true;
}

// Lines keep their distances from the first, so that text which scrolls moves as one piece.
static double snap(double start, double slope, double first, double baseline) {
	return rint(start + slope * first) + rint(slope * (baseline - first));
}

// From the layout's x, and the height from a run's baseline.
static struct matrix baseline_matrix(const struct placer *placer, const struct run *run) {
	struct matrix matrix = placer->matrix;
	double first = placer->layout->first_baseline, y = run->baseline;
	matrix.e = placer->snaps_x ? snap(matrix.e, matrix.c, first, y) : matrix.e + matrix.c * y;
	matrix.f = placer->snaps_y ? snap(matrix.f, matrix.d, first, y) : matrix.f + matrix.d * y;
	return matrix;
}

static bool add_paint(const struct placer *placer, const struct glyph *glyph, struct matrix matrix) {
	struct raster_paint *paint = array_push(&placer->placement->paints, sizeof(*paint));
	if (paint) {
		*paint = (struct raster_paint){
			.kind = RASTER_PAINT_IMAGE,
			.to_surface = matrix_multiply(matrix, glyph->image_matrix),
			.image.source = glyph->image,
		};
	}
	return paint;
}

static bool place_paths(const struct placer *placer, const struct run *run, struct matrix from_baseline) {
	const struct stamp *stamps = (struct stamp *)placer->layout->stamps.items + run->first_stamp;
	struct matrix own = run_matrix(run);
	for (uint32_t i = 0; i < run->stamp_count; i++) {
		const struct glyph *glyph = stamps[i].glyph;
		own.e = stamps[i].position.x;
		own.f = stamps[i].position.y;
		struct matrix matrix = matrix_multiply(from_baseline, own);
		struct raster_item item = {
			.kind = RASTER_ITEM_PATH,
			.rect = rect_in_view(placer, matrix_apply_bounds(matrix, glyph->bounds)),
			.path = { .path = &glyph->path, .matrix = matrix },
		};
		if (item.rect.width == 0 || item.rect.height == 0) {
			continue;
		}
		if (glyph->image) {
			static const struct raster_paint pending;
			item.paint = &pending;
		}
		if ((glyph->image && !add_paint(placer, glyph, matrix)) || !add_mark(placer, run, &item)) {
			return false;
		}
	}
	return true;
}

// Makes the sides of a stripe crisp, and keeps it at least a pixel thick.
static void snap_sides(float *low, float *high) {
	float thickness = MAX(rintf(*high - *low), 1);
	*low = rintf((*low + *high - thickness) / 2);
	*high = *low + thickness;
}

static bool place_stripe(const struct placer *placer, const struct run *run, struct matrix matrix) {
	struct bounds box = run->ink;
	box.top -= run->baseline;
	box.bottom -= run->baseline;
	if ((placer->snaps_y && matrix.c == 0) || (placer->snaps_x && matrix.d == 0)) {
		box = matrix_apply_bounds(matrix, box);
		snap_sides(&box.left, &box.right);
		snap_sides(&box.top, &box.bottom);
		matrix = MATRIX_IDENTITY;
	}
	struct matrix own = { box.right - box.left, 0, 0, box.bottom - box.top, box.left, box.top };
	struct raster_item item = {
		.kind = RASTER_ITEM_PATH,
		.rect = rect_in_view(placer, matrix_apply_bounds(matrix, box)),
		.path = { .path = &placer->layout->square, .matrix = matrix_multiply(matrix, own) },
	};
	return item.rect.width == 0 || item.rect.height == 0 || add_mark(placer, run, &item);
}

static bool place_masks(const struct placer *placer, const struct run *run, struct matrix matrix) {
	struct array *glyphs = &placer->placement->glyphs;
	size_t before = glyphs->count;
	struct bounds bounds;
	if (!masks_place(placer->placement, run, matrix, placer->view_rect, &bounds)) {
		return false;
	}
	struct raster_item item = { .kind = RASTER_ITEM_GLYPHS,
		.rect = rect_in_view(placer, bounds),
		.glyphs.count = glyphs->count - before };
	if (item.rect.width == 0 || item.rect.height == 0) {
		glyphs->count = before;
		return true;
	}
	return add_mark(placer, run, &item);
}

static bool place_run(const struct placer *placer, const struct run *run) {
	struct bounds ink = bounds_grow(matrix_apply_bounds(placer->matrix, run->ink), MAX_SNAP);
	if (bounds_is_empty(bounds_intersect(ink, placer->view))) {
		return true;
	}
	struct matrix matrix = baseline_matrix(placer, run);
	if (run->kind == RUN_STRIPE) {
		return place_stripe(placer, run, matrix);
	}
	return masks_suit(run, matrix) ? place_masks(placer, run, matrix) : place_paths(placer, run, matrix);
}

// Only now have the arrays stopped moving.
static void point_marks(struct text_placement *placement) {
	struct text_mark *marks = placement->marks.items;
	const struct raster_glyph *glyphs = placement->glyphs.items;
	const struct raster_paint *paints = placement->paints.items;
	for (size_t i = 0; i < placement->marks.count; i++) {
		struct raster_item *item = &marks[i].item;
		if (item->kind == RASTER_ITEM_GLYPHS) {
			item->glyphs.items = glyphs;
			glyphs += item->glyphs.count;
		} else if (item->paint) {
			item->paint = paints++;
		}
	}
}

bool text_place(struct text_placement *placement, struct glyph_cache *cache, const struct text_layout *layout,
	const struct matrix *matrix, struct raster_rect view) {
	masks_release(placement);
	placement->marks.count = placement->paints.count = 0;
	struct text_layout *before = placement->layout;
	placement->layout = shared_ref((struct text_layout *)layout);
	shared_unref(before);
	placement->cache = cache;
	struct placer placer = {
		.placement = placement,
		.layout = layout,
		.matrix = *matrix,
		.view_rect = view,
		.view = { view.x, view.y, view.x + view.width, view.y + view.height },
		.snaps_x = matrix->a == 0 && !placement->is_stroked,
		.snaps_y = matrix->b == 0 && !placement->is_stroked,
	};
	bool is_placed = true;
	for (size_t i = 0; is_placed && i < layout->runs.count; i++) {
		is_placed = place_run(&placer, (struct run *)layout->runs.items + i);
	}
	point_marks(placement);
	cache_trim(cache);
	return is_placed;
}

void text_placement_finish(struct text_placement *placement) {
	masks_release(placement);
	if (placement->cache) {
		cache_trim(placement->cache);
	}
	shared_unref(placement->layout);
	array_finish(&placement->marks);
	array_finish(&placement->glyphs);
	array_finish(&placement->paints);
	array_finish(&placement->held);
	*placement = (struct text_placement){ 0 };
}
