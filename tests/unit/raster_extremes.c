// Any float is safe, and geometry that is merely large or small is drawn right.
#include <math.h>
#include <string.h>

#include "support/decals.h"
#include "support/medley.h"
#include "support/raycast.h"

static void wild_numbers_anywhere_stay_inside_their_view(void **state) {
	static const float shares[] = { 0.002f, 0.02f, 0.1f, 0.5f };
	for (int seed = 0; seed < 48; seed++) {
		rig_describe("seed %d", seed);
		struct medley medley = medley_create(seed, shares[seed / 4 % LENGTH(shares)]);
		struct picture picture = medley_render(NULL, &medley);
		for (int i = 0; i < HEIGHT; i++) {
			assert_pixel(picture, 0, i, BLUE, 0);
			assert_pixel(picture, WIDTH - 1, i, BLUE, 0);
			assert_pixel(picture, i, 0, BLUE, 0);
			assert_pixel(picture, i, HEIGHT - 1, BLUE, 0);
		}
	}
}

// However they are shaded, pixels that a white texture multiplies are white.
static void wild_uvs_read_inside_the_texture(void **state) {
	uint8_t rgba[4 * 8 * 8];
	memset(rgba, 255, sizeof(rgba));
	random_set_wildness(0.5f);
	for (int i = 0; i < 54; i++) {
		struct shape shape = shape_rectangle(0, 0, WIDTH, HEIGHT, 1);
		for (size_t k = 0; k < shape.count; k++) {
			random_floats(shape.vertices[k].uv, 2, -2, 2);
		}
		struct raster_material *material = rig_material(WHITE, 1);
		material->texture = rig_texture(&(struct raster_texture_data){
			i % 2 ? 8 : 7, i % 2 ? 8 : 3, rgba, i / 2 % 3, .wrap = { i / 6 % 3, i / 6 % 3 } });
		rig_describe("case %d", i);
		assert_filled(render_mesh(shape_mesh(shape, UVS), material, 1), WHITE, 1);
	}
}

static void spoil(struct vertex corners[3]) {
	switch (random_int(0, 3)) {
	case 0:
		corners[random_int(0, 2)].position[0] = NAN;
		break;
	case 1:
		corners[1].position[2] = NAN;
		break;
	case 2:
		corners[2] = corners[random_int(0, 1)];
		break;
	default:
		for (int i = 0; i < 3; i++) {
			corners[i].position[2] = random_float(0, 2);
		}
	}
}

static void unusable_triangles_leave_their_neighbours_alone(void **state) {
	enum { COUNT = 1500 };
	struct decal *decals = decals_random(COUNT, MIDDLE, 75, 6, 1);
	struct shape shape = decals_shape(decals, COUNT);
	for (size_t i = 0; i < COUNT; i += 3) {
		spoil(&shape.vertices[3 * i]);
		decals[i].color[3] = 0;
	}
	EACH_SAMPLE_COUNT(samples) {
		struct picture picture = render_mesh(shape_mesh(shape, COLORS), rig_material(WHITE, 1), samples);
		assert_picture(picture, decals_paint_backwards(decals, COUNT, samples), 2);
	}
}

static void huge_triangles_fill_the_picture(void **state) {
	for (int power = 4; power <= 100; power += 6) {
		double size = ldexp(1, power);
		struct shape shape = shape_create(RASTER_TRIANGLES, 1);
		shape_add_triangle(
			&shape, vertex_at(-size, -size, -2), vertex_at(size, -size, -2), vertex_at(0, size, -2));
		struct raster_material *material = rig_material(WHITE, 1);
		material->cull = RASTER_CULL_BACK;
		rig_describe("size 2^%d", power);
		assert_filled(render_mesh(shape_mesh(shape, 0), material, power % 4 ? 1 : 4), WHITE, 0);
	}
}

static void assert_like_raycast(struct shape shape, int samples) {
	struct raster_draw draw = draw_of(shape_mesh(shape, 0), rig_material(WHITE, 1));
	struct raster_view view = view_of(&draw, 1, samples);
	assert_picture(render_view(&view), raycast(shape, &view), 1);
}

static void huge_wedges_keep_their_edges(void **state) {
	for (int power = 10; power <= 40; power += 3) {
		double size = ldexp(1, power), angle = random_float(0, 6);
		struct shape shape = shape_create(RASTER_TRIANGLES, 1);
		shape_add_triangle(&shape, spot_vertex(spot_anywhere(), 1),
			vertex_at_pixel(size * cos(angle), size * sin(angle), 1),
			vertex_at_pixel(size * cos(angle + 2), size * sin(angle + 2), 1));
		rig_describe("size 2^%d", power);
		assert_like_raycast(shape, power % 2 ? 1 : 4);
	}
}

static void huge_floors_reach_the_far_plane(void **state) {
	for (int power = 4; power <= 24; power += 2) {
		double size = ldexp(1, power);
		struct vertex corners[] = { vertex_at(-size, -5, -size), vertex_at(size, -5, -size),
			vertex_at(-size, -5, size), vertex_at(size, -5, size) };
		rig_describe("size 2^%d", power);
		assert_like_raycast(shape_grid(corners, 2, 2), power % 4 ? 1 : 4);
	}
}

// Scaling by a power of two rounds nothing, so the picture should not change.
static void the_unit_of_length_does_not_matter(void **state) {
	struct shape ball = shape_transform(shape_ball(16, 0.1f), affine_move(IDENTITY, 0, 0, -2));
	struct raster_light light = { RASTER_LIGHT_DIRECTIONAL, .vector = { 1, -1, -1 }, .color = { 1, 1, 1 } };
	struct raster_material *material = rig_material(0xc08040, 1);
	material->lighting = RASTER_LIGHTING_PIXEL;
	material->cull = RASTER_CULL_BACK;
	material->specular[2] = 1;
	static const int powers[] = { 0, -24, -12, 12, 24 };
	struct picture expected = { 0 };
	for (size_t i = 0; i < 2 * LENGTH(powers); i++) {
		float unit = ldexpf(1, powers[i / 2]);
		struct raster_affine scale = affine_scale(unit, unit, unit);
		struct raster_draw draw =
			draw_of(shape_mesh(shape_transform(ball, i % 2 ? IDENTITY : scale), 0), material);
		draw.to_world = i % 2 ? scale : IDENTITY;
		struct raster_view view = view_of(&draw, 1, 4);
		view.camera.near *= unit;
		view.camera.far *= unit;
		view.lights = &light;
		view.light_count = 1;
		if (i == 0) {
			expected = render_view(&view);
			assert_true(count_lit_pixels(expected) > 1000);
		}
		rig_describe("unit 2^%d, in the %s", powers[i / 2], i % 2 ? "matrix" : "mesh");
		assert_picture(render_view(&view), expected, 2);
	}
}

static void extreme_cameras_see_a_wall(void **state) {
	static const struct {
		float fov, near, far;
	} cameras[] = { { 0.01f, 0.1f, 100 }, { 179, 0.1f, 100 }, { 60, 1e-20f, 1e20f }, { 60, 0.999f, 1.001f } };
	struct raster_draw wall =
		draw_of(shape_mesh(shape_rectangle(-1e5, -1e5, 1e5, 1e5, 1), 0), rig_material(WHITE, 1));
	for (size_t i = 0; i < LENGTH(cameras); i++) {
		struct raster_view view = view_of(&wall, 1, 4);
		view.camera =
			(struct raster_camera){ IDENTITY, cameras[i].fov, cameras[i].near, .far = cameras[i].far };
		rig_describe("camera %zu", i);
		assert_filled(render_view(&view), WHITE, 0);
	}
}

static void empty_and_vanishing_meshes_draw_nothing(void **state) {
	const struct raster_material *material = rig_material(WHITE, 1);
	struct shape speck =
		shape_transform(shape_ball(20, 0), affine_move(affine_scale(1e-30f, 1e-30f, 1e-30f), 0, 0, -1));
	struct raster_draw draws[] = {
		draw_of(NULL, material),
		draw_of(shape_mesh(shape_create(RASTER_TRIANGLES, 0), 0), material),
		draw_of(shape_mesh(shape_create(RASTER_POINTS, 0), COLORS), material),
		draw_of(shape_mesh(speck, NORMALS), material),
		draw_of(shape_mesh(shape_ball(20, 0), 0), material),
	};
	draws[4].to_world = affine_move(affine_scale(0, 0, 0), 0, 0, -1);
	EACH_SAMPLE_COUNT(samples) {
		assert_filled(render_draws(draws, LENGTH(draws), samples), BLACK, 0);
	}
	struct raster_box bounds = raster_mesh_bounds(draws[1].mesh);
	assert_true(bounds.min[0] > bounds.max[0]);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(wild_numbers_anywhere_stay_inside_their_view),
		RIG_TEST(wild_uvs_read_inside_the_texture),
		RIG_TEST(unusable_triangles_leave_their_neighbours_alone),
		RIG_TEST(huge_triangles_fill_the_picture),
		RIG_TEST(huge_wedges_keep_their_edges),
		RIG_TEST(huge_floors_reach_the_far_plane),
		RIG_TEST(the_unit_of_length_does_not_matter),
		RIG_TEST(extreme_cameras_see_a_wall),
		RIG_TEST(empty_and_vanishing_meshes_draw_nothing),
	};
	return RIG_RUN(tests);
}
