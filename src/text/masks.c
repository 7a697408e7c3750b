#include "text/masks.h"

#include <limits.h>

#include "text/cache.h"
#include "text/runs.h"

enum {
	MAX_EM = 128, // in pixels, like the others

	MAX_REACH = 512,
};

// This depends on nothing but the layout and the matrix, or else the past could change a picture.
bool masks_suit(const struct run *run, struct matrix matrix) {
	struct matrix from_ems = matrix_multiply(matrix, run_matrix(run));
	double em = matrix_largest_scale(from_ems);
	// Text that turns would need new masks in every frame, which cost more than its paths.
	bool is_turned = from_ems.a != 0 && from_ems.b != 0;
	return run->kind == RUN_OUTLINES && !is_turned && em <= MAX_EM && em * run->reach <= MAX_REACH;
}

static union mask_pose find_pose(struct matrix from_ems) {
	return (union mask_pose){
		.a = lrint(from_ems.a * MASK_STEPS),
		.b = lrint(from_ems.b * MASK_STEPS),
		.c = lrint(from_ems.c * MASK_STEPS),
		.d = lrint(from_ems.d * MASK_STEPS),
	};
}

static bool hold_masks(
	struct text_placement *placement, const struct run *run, struct matrix matrix, struct raster_rect view) {
	const struct stamp *stamps = (struct stamp *)placement->layout->stamps.items + run->first_stamp;
	union mask_pose pose = find_pose(matrix_multiply(matrix, run_matrix(run)));
	// From this corner, the positions that matter are positive, and truncating rounds them.
	int margin = 2 * MAX_REACH, left = view.x - margin, top = view.y - margin;
	float width = MASK_STEPS * (view.width + 2 * margin), height = MASK_STEPS * (view.height + 2 * margin);
	struct matrix to_steps = { MASK_STEPS, 0, 0, MASK_STEPS, 0.5 - MASK_STEPS * left,
		0.5 - MASK_STEPS * top };
	to_steps = matrix_multiply(to_steps, matrix);
	for (const struct stamp *stamp = stamps; stamp < stamps + run->stamp_count; stamp++) {
		double x = to_steps.a * stamp->position.x + to_steps.c * stamp->position.y + to_steps.e;
		double y = to_steps.b * stamp->position.x + to_steps.d * stamp->position.y + to_steps.f;
		if (!(x >= 0 && y >= 0 && x < width && y < height)) {
			continue;
		}
		union mask_pose phase = { .x = (unsigned)x % MASK_STEPS, .y = (unsigned)y % MASK_STEPS };
		struct cached_mask *mask = cache_hold(placement->cache, stamp->glyph, pose.bits | phase.bits);
		if (!mask) {
			return false;
		}
		((struct cached_mask **)placement->held.items)[placement->held.count++] = mask;
		((struct raster_glyph *)placement->glyphs.items)[placement->glyphs.count++] = (struct raster_glyph){
			.mask = mask->mask,
			.x = left + mask->rect.x + (int)((unsigned)x / MASK_STEPS),
			.y = top + mask->rect.y + (int)((unsigned)y / MASK_STEPS),
		};
	}
	return true;
}

static struct bounds bound_last(const struct text_placement *placement, size_t count) {
	struct cached_mask **masks = (struct cached_mask **)placement->held.items + placement->held.count - count;
	struct raster_glyph *glyphs =
		(struct raster_glyph *)placement->glyphs.items + placement->glyphs.count - count;
	int left = INT_MAX, top = INT_MAX, right = INT_MIN, bottom = INT_MIN;
	for (size_t i = 0; i < count; i++) {
		left = MIN(left, glyphs[i].x);
		top = MIN(top, glyphs[i].y);
		right = MAX(right, glyphs[i].x + masks[i]->rect.width);
		bottom = MAX(bottom, glyphs[i].y + masks[i]->rect.height);
	}
	return (struct bounds){ left, top, right, bottom };
}

bool masks_place(struct text_placement *placement, const struct run *run, struct matrix matrix,
	struct raster_rect view, struct bounds *bounds) {
	size_t before = placement->held.count;
	if (!array_reserve(&placement->held, before + run->stamp_count, sizeof(struct cached_mask *)) ||
		!array_reserve(&placement->glyphs, before + run->stamp_count, sizeof(struct raster_glyph))) {
		return false;
	}
	cache_lock(placement->cache);
	bool is_held = hold_masks(placement, run, matrix, view);
	cache_unlock(placement->cache);
	*bounds = bound_last(placement, placement->held.count - before);
	return is_held;
}

void masks_release(struct text_placement *placement) {
	if (placement->held.count == 0) {
		return;
	}
	struct cached_mask **held = placement->held.items;
	cache_lock(placement->cache);
	for (size_t i = 0; i < placement->held.count; i++) {
		cache_release(placement->cache, held[i]);
	}
	cache_unlock(placement->cache);
	placement->held.count = placement->glyphs.count = 0;
}
