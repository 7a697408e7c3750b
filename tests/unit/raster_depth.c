// The nearest surface shows; of equally near ones, the earliest.
#include "support/decals.h"
#include "support/raycast.h"

static void assert_like_raycast(struct shape shape, float near, float far) {
	struct raster_draw draw = draw_of(shape_mesh(shape, COLORS), rig_material(WHITE, 1));
	EACH_SAMPLE_COUNT(samples) {
		struct raster_view view = view_of(&draw, 1, samples);
		view.camera.near = near;
		view.camera.far = far;
		assert_picture(render_view(&view), raycast(shape, &view), 2);
	}
}

static struct shape random_cloud(size_t count, float size, float distance) {
	struct shape shape = shape_create(RASTER_TRIANGLES, count);
	float centre[3] = { 0 };
	while (shape.count < shape.capacity) {
		if (shape.count % 3 == 0) {
			random_floats(centre, 3, -2, 2);
		}
		float offset[3];
		random_floats(offset, 3, -size, size);
		shape_add(&shape,
			vertex_at(centre[0] + offset[0], centre[1] + offset[1], centre[2] + offset[2] - distance));
	}
	shape_paint(shape);
	return shape;
}

static void triangles_that_pierce_each_other(void **state) {
	assert_like_raycast(random_cloud(30, 2, 4.5f), 0.1f, 100);
	assert_like_raycast(random_cloud(1500, 0.3f, 3), 0.1f, 100);
}

static void triangles_around_and_behind_the_camera(void **state) {
	for (int i = 0; i < 4; i++) {
		rig_describe("cloud %d", i);
		assert_like_raycast(random_cloud(20, 3, 0), 0.01f, 100);
	}
}

static void near_and_far_planes_cut(void **state) {
	assert_like_raycast(random_cloud(40, 2, 3), 2, 3.5f);
}

static void close_surfaces_far_away_stay_apart(void **state) {
	struct raster_draw draws[] = {
		draw_of(shape_mesh(shape_rectangle(0, 0, WIDTH, HEIGHT, 90.1), 0), rig_material(RED, 1)),
		draw_of(shape_mesh(shape_rectangle(0, 0, WIDTH, HEIGHT, 90), 0), rig_material(GREEN, 1)),
	};
	EACH_SAMPLE_COUNT(samples) {
		assert_filled(render_draws(draws, LENGTH(draws), samples), GREEN, 0);
	}
}

// Balls hide each other, and some are outside the view or around the camera.
static void many_draws_under_a_moved_camera(void **state) {
	enum { DRAWS = 40 };
	struct raster_affine to_eye = affine_move(affine_random_rotation(), 0.3f, -0.2f, -3);
	struct shape ball = shape_ball(10, 0.1f);
	shape_paint(ball);
	const struct raster_mesh *mesh = shape_mesh(ball, COLORS);
	struct shape seen = shape_create(RASTER_TRIANGLES, DRAWS * ball.count / 3);
	struct raster_draw draws[DRAWS];
	for (int i = 0; i < DRAWS; i++) {
		float place[3];
		random_floats(place, 3, -4, 4);
		draws[i] = draw_of(mesh, rig_material(WHITE, 1));
		draws[i].to_world = affine_move(affine_random_stretch(0.3f, 1.5f), place[0], place[1], place[2]);
		struct shape moved = shape_transform(ball, affine_multiply(to_eye, draws[i].to_world));
		for (size_t k = 0; k < moved.count; k++) {
			shape_add(&seen, moved.vertices[k]);
		}
	}
	EACH_SAMPLE_COUNT(samples) {
		struct raster_view view = view_of(draws, DRAWS, samples);
		view.camera.to_eye = to_eye;
		view.camera.fov = 60;
		assert_picture(render_view(&view), raycast(seen, &view), 2);
	}
}

static void colours_follow_perspective(void **state) {
	struct vertex corners[] = { vertex_at(-9, -1, -20), vertex_at(9, -1, -20), vertex_at(-9, -1, 2),
		vertex_at(9, -1, 2) };
	for (int i = 0; i < 4; i++) {
		random_floats(corners[i].color, 3, 0, 1);
	}
	struct shape floor = shape_grid(corners, 2, 2);
	struct raster_draw draw = draw_of(shape_mesh(floor, COLORS), rig_material(WHITE, 1));
	struct raster_view view = view_of(&draw, 1, 1);
	assert_picture(render_view(&view), raycast(floor, &view), 2);
}

static void earlier_primitive_wins_a_tie(void **state) {
	enum { COUNT = 5000 };
	struct decal *decals = decals_random(COUNT, MIDDLE, 75, 8, 1);
	const struct raster_mesh *mesh = shape_mesh(decals_shape(decals, COUNT), COLORS);
	EACH_SAMPLE_COUNT(samples) {
		assert_picture(render_mesh(mesh, rig_material(WHITE, 1), samples),
			decals_paint_backwards(decals, COUNT, samples), 2);
	}
}

static void earlier_draw_wins_a_tie(void **state) {
	enum { DRAWS = 30, EACH = 40, COUNT = DRAWS * EACH };
	struct decal *decals = decals_random(COUNT, MIDDLE, 75, 20, 1);
	struct raster_draw draws[DRAWS];
	for (size_t i = 0; i < DRAWS; i++) {
		struct raster_material *material = rig_material(WHITE, 1);
		material->alpha_cutoff = i % 3 == 1 ? 0.5f : 0;
		draws[i] = draw_of(shape_mesh(decals_shape(&decals[i * EACH], EACH), COLORS), material);
	}
	EACH_SAMPLE_COUNT(samples) {
		assert_picture(
			render_draws(draws, DRAWS, samples), decals_paint_backwards(decals, COUNT, samples), 2);
	}
}

// Every triangle of a ball comes twice, in two colours, in shuffled order.
static void copies_of_a_curved_mesh_never_show(void **state) {
	struct shape ball =
		shape_transform(shape_ball(40, 0.02f), affine_move(affine_random_rotation(), 0, 0, -1.6f));
	struct shape doubled = shape_create(RASTER_TRIANGLES, 2 * ball.count / 3);
	for (int copy = 0; copy < 2; copy++) {
		shape_paint(ball);
		random_shuffle(ball.vertices, ball.count / 3, 3 * sizeof(struct vertex));
		for (size_t i = 0; i < ball.count; i++) {
			shape_add(&doubled, ball.vertices[i]);
		}
	}
	struct shape first = doubled;
	first.count = ball.count;
	const struct raster_material *material = rig_material(WHITE, 1);
	struct raster_draw draws[] = {
		draw_of(shape_mesh(first, COLORS), material),
		draw_of(shape_mesh(ball, COLORS), material),
	};
	EACH_SAMPLE_COUNT(samples) {
		struct picture expected = render_draws(draws, 1, samples);
		assert_picture(render_mesh(shape_mesh(doubled, COLORS), material, samples), expected, 1);
		assert_picture(render_draws(draws, 2, samples), expected, 1);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(triangles_that_pierce_each_other),
		RIG_TEST(triangles_around_and_behind_the_camera),
		RIG_TEST(near_and_far_planes_cut),
		RIG_TEST(close_surfaces_far_away_stay_apart),
		RIG_TEST(many_draws_under_a_moved_camera),
		RIG_TEST(colours_follow_perspective),
		RIG_TEST(earlier_primitive_wins_a_tie),
		RIG_TEST(earlier_draw_wins_a_tie),
		RIG_TEST(copies_of_a_curved_mesh_never_show),
	};
	return RIG_RUN(tests);
}
