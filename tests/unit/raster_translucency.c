// Translucent faces blend from the back at every sample, as a brute-force ray caster has them.
#include <math.h>

#include "raster/mesh/bsp.h"
#include "support/raycast.h"

static struct shape translucent(struct shape shape) {
	shape_paint(shape);
	for (size_t i = 0; i < shape.count; i++) {
		shape.vertices[i].color[3] = 0.6f;
	}
	return shape;
}

// From several sides, and from within. Returns the mesh's tree.
static const struct bsp *assert_like_raycast(struct shape shape) {
	struct raster_draw draw = draw_of(shape_mesh(shape, COLORS), rig_material(WHITE, 1));
	for (int side = 0; side < 4; side++) {
		draw.to_world =
			affine_multiply(affine_random_stretch(0.8f, 1.3f), affine_scale(side % 3 ? 1 : -1, 1, 1));
		draw.to_world = affine_move(draw.to_world, 0, 0, side == 2 ? -0.3f : -1.9f);
		struct raster_view view = view_of(&draw, 1, side % 2 ? 4 : 1);
		assert_picture(render_view(&view), raycast(shape_transform(shape, draw.to_world), &view), 3);
	}
	return bsp_of(draw.mesh);
}

static struct shape random_triangles(size_t count, float size, bool are_parallel) {
	struct shape shape = shape_create(RASTER_TRIANGLES, count);
	float centre[3] = { 0 }, offset[3];
	while (shape.count < shape.capacity) {
		if (shape.count % 3 == 0) {
			random_floats(centre, 3, size - 1.2f, 1.2f - size);
		}
		random_floats(offset, 3, -size, size);
		shape_add(&shape,
			vertex_at(
				centre[0] + offset[0], centre[1] + offset[1], centre[2] + (are_parallel ? 0 : offset[2])));
	}
	return translucent(shape);
}

static void faces_that_cross_are_split(void **state) {
	for (int count = 3; count <= 9; count++) {
		rig_describe("%d triangles", count);
		assert_non_null(assert_like_raycast(random_triangles(count, 1.1f, false))->pieces);
	}
}

static void faces_that_overlap_in_a_cycle_are_split(void **state) {
	struct shape shape = shape_create(RASTER_TRIANGLES, 3);
	for (int i = 0; i < 9; i++) {
		static const double stick[3][3] = { { -1.2, 0.2, 0.2 }, { -1.2, 0.7, 0.2 }, { 1.6, 0.4, -0.2 } };
		const double *at = stick[i % 3], turn = 2 * M_PI * (i - i % 3) / 9;
		shape_add(&shape,
			vertex_at(at[0] * cos(turn) - at[1] * sin(turn), at[0] * sin(turn) + at[1] * cos(turn), at[2]));
	}
	assert_non_null(assert_like_raycast(translucent(shape))->pieces);
}

static void sprites_get_a_tree_with_no_splits(void **state) {
	const struct bsp *bsp = assert_like_raycast(random_triangles(400, 0.25f, true));
	assert_int_equal(bsp->node_count, 400);
	assert_null(bsp->pieces);
}

static void curved_and_tangled_meshes_are_sorted_by_sample(void **state) {
	assert_int_equal(assert_like_raycast(translucent(shape_ball(14, 0.3f)))->node_count, 0);
	assert_int_equal(assert_like_raycast(random_triangles(40, 0.9f, false))->node_count, 0);
	assert_int_equal(assert_like_raycast(random_triangles(600, 0.2f, false))->node_count, 0);
}

// Each of these covers the whole view, so a crack along a cut would show as a pixel of another shade.
static void cuts_leave_no_cracks(void **state) {
	enum { SHEETS = 5, SIZE = 600 };
	for (int round = 0; round < 6; round++) {
		struct shape shape = shape_create(RASTER_TRIANGLES, SHEETS);
		for (int i = 0; i < 3 * SHEETS; i++) {
			static const int corners[3][2] = { { -6, -4 }, { 6, -4 }, { 0, 8 } };
			shape_add(&shape, vertex_at(corners[i % 3][0], corners[i % 3][1], random_float(-1.6f, -1.2f)));
		}
		struct raster_draw draw = draw_of(shape_mesh(shape, 0), rig_material(WHITE, 0.2f));
		struct raster_view view = view_of(&draw, 1, 4);
		struct raster_item item = { .rect = { 0, 0, SIZE, SIZE }, .view = &view };
		struct picture picture = render_items(NULL, &item, 1, SIZE, SIZE);
		assert_non_null(bsp_of(draw.mesh)->pieces);
		assert_filled(picture, 0xababab, 1);
	}
}

static void meshes_that_do_not_interleave_blend_from_the_back(void **state) {
	enum { DRAWS = 5 };
	struct shape ball = translucent(shape_ball(6, 0.2f));
	struct shape seen = shape_create(RASTER_TRIANGLES, DRAWS * ball.count / 3);
	struct raster_draw draws[DRAWS];
	for (int i = 0; i < DRAWS; i++) {
		draws[i] = draw_of(shape_mesh(ball, COLORS), rig_material(WHITE, 1));
		draws[i].to_world =
			affine_move(affine_random_rotation(), (float)i - 2, 0, -2 - 2.5f * (float)(i * 2 % DRAWS));
		struct shape moved = shape_transform(ball, draws[i].to_world);
		for (size_t k = 0; k < moved.count; k++) {
			shape_add(&seen, moved.vertices[k]);
		}
	}
	EACH_SAMPLE_COUNT(samples) {
		struct raster_view view = view_of(draws, DRAWS, samples);
		assert_picture(render_view(&view), raycast(seen, &view), 3);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(faces_that_cross_are_split),
		RIG_TEST(faces_that_overlap_in_a_cycle_are_split),
		RIG_TEST(sprites_get_a_tree_with_no_splits),
		RIG_TEST(curved_and_tangled_meshes_are_sorted_by_sample),
		RIG_TEST(cuts_leave_no_cracks),
		RIG_TEST(meshes_that_do_not_interleave_blend_from_the_back),
	};
	return RIG_RUN(tests);
}
