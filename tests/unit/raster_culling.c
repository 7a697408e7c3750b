// Culling removes the faces that it is asked to, and never one that would show.
#include "support/shapes.h"

static struct picture render_culled(
	struct raster_draw draw, enum raster_cull cull, float alpha, int samples) {
	struct raster_material *material = rig_material(WHITE, alpha);
	material->cull = cull;
	draw.material = material;
	return render_draws(&draw, 1, samples);
}

static void counter_clockwise_is_the_front_even_in_a_mirror(void **state) {
	static const struct {
		float x, y, z;
		bool shows_front;
	} scales[] = { { 1, 1, 1, true }, { -1, 1, 1, true }, { 1, -1, 1, true }, { -1, -1, 1, true },
		{ 1, 1, -1, false }, { -1, 1, -1, false }, { -1, -1, -1, false } };
	struct shape shape = shape_create(RASTER_TRIANGLES, 1);
	shape_add_triangle(&shape, vertex_at(-9, -9, 0), vertex_at(9, -9, 0), vertex_at(0, 9, 0));
	struct raster_draw draw = draw_of(shape_mesh(shape, 0), NULL);
	for (size_t i = 0; i < LENGTH(scales); i++) {
		draw.to_world = affine_move(affine_scale(scales[i].x, scales[i].y, scales[i].z), 0, 0, -1);
		rig_describe("scale %zu", i);
		assert_filled(render_culled(draw, RASTER_CULL_BACK, 1, 1), scales[i].shows_front ? WHITE : BLACK, 0);
		assert_filled(render_culled(draw, RASTER_CULL_FRONT, 1, 1), scales[i].shows_front ? BLACK : WHITE, 0);
		assert_filled(render_culled(draw, RASTER_CULL_NONE, 1, 1), WHITE, 0);
	}
}

// A ray enters a closed mesh as often as it leaves, so both sides have the same outline and layers.
static void closed_meshes_look_the_same_from_either_side(void **state) {
	const struct raster_mesh *meshes[] = {
		shape_mesh(shape_ball(8, 0), 0),
		shape_mesh(shape_ball(64, 0), 0),
		shape_mesh(shape_ball(40, 0.05f), 0),
	};
	for (int i = 0; i < 24; i++) {
		struct raster_draw draw = draw_of(meshes[i % 3], NULL);
		struct raster_affine squash = affine_scale(i % 5 ? 1 : -1, i % 4 ? 1 : 0.05f, 1);
		float place[2];
		random_floats(place, 2, -2, 2);
		draw.to_world = affine_multiply(affine_random_stretch(0.3f, 2), squash);
		draw.to_world = affine_move(draw.to_world, place[0], place[1], -2.4f);
		int samples = i / 4 % 2 ? 4 : 1;
		rig_describe("ball %d", i);
		struct picture outline = render_culled(draw, RASTER_CULL_NONE, 1, samples);
		assert_true(count_lit_pixels(outline) > 20);
		assert_picture(render_culled(draw, RASTER_CULL_BACK, 1, samples), outline, 0);
		assert_picture(render_culled(draw, RASTER_CULL_FRONT, 1, samples), outline, 0);
		assert_picture(render_culled(draw, RASTER_CULL_BACK, 0.25f, samples),
			render_culled(draw, RASTER_CULL_FRONT, 0.25f, samples), 1);
	}
}

static void from_inside_only_the_back_shows(void **state) {
	struct raster_draw draw = draw_of(shape_mesh(shape_ball(40, 0), 0), NULL);
	for (int i = 0; i < 6; i++) {
		draw.to_world = affine_move(affine_random_stretch(1, 8), 0.3f, 0, -0.3f);
		assert_filled(render_culled(draw, RASTER_CULL_FRONT, 1, 4), WHITE, 0);
		assert_filled(render_culled(draw, RASTER_CULL_BACK, 1, 4), BLACK, 0);
	}
}

static void a_mesh_flattened_by_its_matrix_still_shows(void **state) {
	struct raster_draw draw = draw_of(shape_mesh(shape_ball(40, 0), 0), NULL);
	draw.to_world = affine_move(affine_scale(1, 1, 0), 0, 0, -2);
	struct picture outline = render_culled(draw, RASTER_CULL_NONE, 1, 4);
	assert_pixel(outline, WIDTH / 2, HEIGHT / 2, WHITE, 0);
	assert_picture(render_culled(draw, RASTER_CULL_BACK, 1, 4), outline, 0);
}

static struct shape mirrored(struct shape shape) {
	struct shape mirror = shape_create(RASTER_TRIANGLES, shape.count / 3);
	for (size_t i = 0; i < shape.count; i++) {
		struct vertex vertex = shape.vertices[i - i % 3 + (3 - i % 3) % 3];
		vertex.position[0] *= -1;
		vertex.normal[0] *= -1;
		shape_add(&mirror, vertex);
	}
	return mirror;
}

static void a_mirrored_draw_is_lit_like_a_mirrored_mesh(void **state) {
	struct shape ball = shape_ball(12, 0.1f);
	struct raster_light light = { RASTER_LIGHT_DIRECTIONAL, .vector = { 1, -1, -1 }, .color = { 1, 1, 1 } };
	struct raster_material *material = rig_material(WHITE, 1);
	material->cull = RASTER_CULL_BACK;
	for (int i = 0; i < 4; i++) {
		unsigned attributes = i % 2 ? NORMALS : 0;
		material->lighting = i / 2 ? RASTER_LIGHTING_PIXEL : RASTER_LIGHTING_VERTEX;
		struct raster_draw draw = draw_of(shape_mesh(mirrored(ball), attributes), material);
		draw.to_world = affine_move(IDENTITY, 0, 0, -2);
		struct raster_view view = view_of(&draw, 1, 1);
		view.lights = &light;
		view.light_count = 1;
		struct picture expected = render_view(&view);
		assert_true(count_lit_pixels(expected) > 1000);
		draw.mesh = shape_mesh(ball, attributes);
		draw.to_world.rows[0][0] = -1;
		rig_describe("case %d", i);
		assert_picture(render_view(&view), expected, 2);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(counter_clockwise_is_the_front_even_in_a_mirror),
		RIG_TEST(closed_meshes_look_the_same_from_either_side),
		RIG_TEST(from_inside_only_the_back_shows),
		RIG_TEST(a_mesh_flattened_by_its_matrix_still_shows),
		RIG_TEST(a_mirrored_draw_is_lit_like_a_mirrored_mesh),
	};
	return RIG_RUN(tests);
}
