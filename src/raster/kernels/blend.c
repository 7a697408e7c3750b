// The ordered path: shapes are covered, tested and drawn one after another, as OpenGL would.
#include "raster/kernels/cover.h"
#include "raster/kernels/shade.h"

void blend_pending(struct tile *tile) {
	shade_patches(tile, tile->pending, tile->pending + tile->pending_count,
		tile->paints_pending ? SHADE_PAINT : SHADE_BLEND);
	tile->pending_count = 0;
}

void blend_begin_draw(struct tile *tile, const struct draw *draw) {
	const struct raster_state *state = draw_state(draw);
	struct blending *blending = &tile->canvas.blending;
	const struct raster_state *factors = state->has_factors ? state : NULL;
	float opacity = factors ? draw_source(draw, tile->view)->opacity : 0;
	if (tile->paints_pending == draw->blended || factors != blending->factors ||
		opacity != blending->opacity || draw->is_smooth) {
		blend_pending(tile);
	}
	tile->paints_pending = !draw->blended;
	*blending = (struct blending){ factors, opacity, draw->is_smooth ? &tile->lines : NULL };
}

// Blending by alpha does the work of a cutoff, but nothing else does.
static bool must_cut(const struct draw *draw) {
	return draw->tests_alpha && (draw->writes_depth || !draw->blended || draw_state(draw)->has_factors);
}

static void cover_and_compare(struct tile *tile, int first) {
	const struct draw *draw = tile->draw;
	struct patch *begin = tile->pending + tile->pending_count;
	cover_shapes(tile, first, COVER_UNTESTED);
	struct patch *end = tile->pending + tile->pending_count;
	if (must_cut(draw)) {
		shade_patches(tile, begin, end, SHADE_TEST_ALPHA);
	}
	depth_compare(&tile->depth, (struct patch_range){ begin, end }, tile->edges.planes,
		draw_state(draw)->depth_test, draw->writes_depth);
	tile->pending_count =
		(draw_state(draw)->hides_color ? begin : patches_drop_empty(begin, end)) - tile->pending;
}

static void cover_in_turn(struct tile *tile, int first, enum cover_goal usual_goal) {
	const struct draw *draw = tile->draw;
	enum raster_depth_test test = draw_state(draw)->depth_test;
	bool only_reads = !draw->writes_depth && !must_cut(draw) && !draw_state(draw)->hides_color &&
		(test == RASTER_DEPTH_LESS || test == RASTER_DEPTH_LEQUAL);
	if (only_reads) {
		cover_shapes(tile, first, test == RASTER_DEPTH_LESS ? usual_goal : COVER_CANDIDATES);
	} else {
		cover_and_compare(tile, first);
	}
}

void blend_cover(struct tile *tile, int first) {
	cover_in_turn(tile, first, COVER_BLEND);
}

void blend_shapes(struct tile *tile) {
	for (int first = 0; first < tile->shapes.count; first += LANES) {
		cover_in_turn(tile, first, tile->draw->is_smooth ? COVER_BLEND : COVER_BLEND_IN_RUNS);
		// The next vector of smooth lines replaces the planes that these need.
		if (tile->pending_count >= PENDING_PATCHES || tile->draw->is_smooth) {
			blend_pending(tile);
		}
	}
}
