#include <string.h>

#include "text/cache.h"
#include "text/runs.h"

enum {
	MAX_MASK_EM = 128, // in pixels, like the next two
	MAX_MASK_REACH = 512,
	MAX_SNAP = 2,
	// Turned text needs 16 masks of a glyph for each angle, which pays only where glyphs repeat often.
	MIN_TURNED_STAMPS = 512,
};

struct placer {
	struct text_placement *placement;
	const struct text_layout *layout;
	struct matrix matrix;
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

static bool place_paths(const struct placer *placer, const struct run *run) {
	const struct stamp *stamps = (struct stamp *)placer->layout->stamps.items + run->first_stamp;
	struct matrix from_baseline = baseline_matrix(placer, run), own = run_matrix(run);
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

static bool place_stripe(const struct placer *placer, const struct run *run) {
	struct bounds box = run->ink;
	box.top -= run->baseline;
	box.bottom -= run->baseline;
	struct matrix matrix = baseline_matrix(placer, run);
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

// Appends a run's glyphs that are near the view, and widens `bounds` to them.
static bool hold_masks(
	const struct placer *placer, const struct run *run, union mask_pose pose, struct bounds *bounds) {
	struct text_placement *placement = placer->placement;
	const struct stamp *stamps = (struct stamp *)placer->layout->stamps.items + run->first_stamp;
	// From this corner, the positions that matter are positive, and truncating rounds them.
	struct bounds near = bounds_grow(placer->view, 2 * MAX_MASK_REACH);
	int left = near.left, top = near.top;
	struct matrix to_steps = matrix_multiply(
		(struct matrix){ MASK_STEPS, 0, 0, MASK_STEPS, 0.5 - MASK_STEPS * left, 0.5 - MASK_STEPS * top },
		baseline_matrix(placer, run));
	for (uint32_t i = 0; i < run->stamp_count; i++) {
		struct point at = stamps[i].position;
		double x = to_steps.a * at.x + to_steps.c * at.y + to_steps.e;
		double y = to_steps.b * at.x + to_steps.d * at.y + to_steps.f;
		if (!(x >= 0 && y >= 0 && x < MASK_STEPS * (near.right - left) &&
				y < MASK_STEPS * (near.bottom - top))) {
			continue;
		}
		pose.x = (unsigned)x % MASK_STEPS;
		pose.y = (unsigned)y % MASK_STEPS;
		struct cached_mask *mask = cache_hold(placement->cache, stamps[i].glyph, pose);
		if (!mask) {
			return false;
		}
		struct raster_glyph glyph = { mask->mask, left + (int)x / MASK_STEPS + mask->rect.x,
			top + (int)y / MASK_STEPS + mask->rect.y };
		((struct cached_mask **)placement->held.items)[placement->held.count++] = mask;
		((struct raster_glyph *)placement->glyphs.items)[placement->glyphs.count++] = glyph;
		*bounds = (struct bounds){ MIN(bounds->left, glyph.x), MIN(bounds->top, glyph.y),
			MAX(bounds->right, glyph.x + mask->rect.width),
			MAX(bounds->bottom, glyph.y + mask->rect.height) };
	}
	return true;
}

static bool place_masks(const struct placer *placer, const struct run *run, struct matrix from_ems) {
	struct text_placement *placement = placer->placement;
	size_t first = placement->glyphs.count;
	if (!array_reserve(&placement->glyphs, first + run->stamp_count, sizeof(struct raster_glyph)) ||
		!array_reserve(
			&placement->held, placement->held.count + run->stamp_count, sizeof(struct cached_mask *))) {
		return false;
	}
	union mask_pose pose = {
		.a = lrint(from_ems.a * MASK_STEPS),
		.b = lrint(from_ems.b * MASK_STEPS),
		.c = lrint(from_ems.c * MASK_STEPS),
		.d = lrint(from_ems.d * MASK_STEPS),
	};
	struct bounds bounds = BOUNDS_EMPTY;
	cache_lock(placement->cache);
	bool is_held = hold_masks(placer, run, pose, &bounds);
	cache_unlock(placement->cache);
	struct raster_item item = {
		.kind = RASTER_ITEM_GLYPHS,
		.rect = rect_in_view(placer, bounds),
		.glyphs.count = placement->glyphs.count - first,
	};
	if (item.rect.width == 0 || item.rect.height == 0) {
		placement->glyphs.count = first;
		return is_held;
	}
	return is_held && add_mark(placer, run, &item);
}

// This depends on nothing but the layout and the matrix, or else the past could change a picture.
static bool suits_masks(const struct placer *placer, const struct run *run, struct matrix from_ems) {
	double em = matrix_largest_scale(from_ems);
	bool is_turned = from_ems.a != 0 && from_ems.b != 0;
	return run->kind == RUN_OUTLINES && em <= MAX_MASK_EM && em * run->reach <= MAX_MASK_REACH &&
		(!is_turned || placer->layout->stamps.count >= MIN_TURNED_STAMPS);
}

static bool place_run(const struct placer *placer, const struct run *run) {
	struct bounds ink = bounds_grow(matrix_apply_bounds(placer->matrix, run->ink), MAX_SNAP);
	if (bounds_is_empty(bounds_intersect(ink, placer->view))) {
		return true;
	}
	if (run->kind == RUN_STRIPE) {
		return place_stripe(placer, run);
	}
	struct matrix from_ems = matrix_multiply(placer->matrix, run_matrix(run));
	return suits_masks(placer, run, from_ems) ? place_masks(placer, run, from_ems) : place_paths(placer, run);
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

static void clear(struct text_placement *placement) {
	if (placement->held.count > 0) {
		struct cached_mask **held = placement->held.items;
		cache_lock(placement->cache);
		for (size_t i = 0; i < placement->held.count; i++) {
			cache_release(placement->cache, held[i]);
		}
		cache_unlock(placement->cache);
	}
	placement->marks.count = placement->glyphs.count = placement->paints.count = placement->held.count = 0;
}

bool text_place(struct text_placement *placement, struct glyph_cache *cache, const struct text_layout *layout,
	const struct matrix *matrix, struct raster_rect view) {
	clear(placement);
	struct text_layout *before = placement->layout;
	placement->layout = shared_ref((struct text_layout *)layout);
	shared_unref(before);
	placement->cache = cache;
	struct placer placer = {
		.placement = placement,
		.layout = layout,
		.matrix = *matrix,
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
	clear(placement);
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
