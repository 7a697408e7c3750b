// What is translucent, in which order it is blended, and what a cutoff leaves out.
#include "support/decals.h"

static struct raster_draw sheet(double depth, uint32_t color, float alpha) {
	return draw_of(shape_mesh(shape_rectangle(0, 0, WIDTH, HEIGHT, depth), UVS), rig_material(color, alpha));
}

static void assert_sheets_give(const struct raster_draw *draws, size_t count, uint32_t expected) {
	EACH_SAMPLE_COUNT(samples) {
		assert_filled(render_draws(draws, count, samples), expected, 2);
	}
}

static void triangles_in_one_plane_blend_in_the_order_given(void **state) {
	enum { COUNT = 4000 };
	struct decal *decals = decals_random(COUNT, MIDDLE, 75, 10, 0.6f);
	struct shape shape = decals_shape(decals, COUNT);
	struct raster_mesh_data data = shape_data(shape, COLORS);
	const struct raster_mesh *still = rig_mesh(&data);
	struct raster_mesh *deforming = raster_mesh_refit(still, &data);
	EACH_SAMPLE_COUNT(samples) {
		struct picture expected = decals_paint(decals, COUNT, samples);
		assert_picture(render_mesh(still, rig_material(WHITE, 1), samples), expected, 2);
		assert_picture(render_mesh(deforming, rig_material(WHITE, 1), samples), expected, 2);
	}
	raster_mesh_destroy(deforming);
}

static void meshes_blend_back_to_front_after_opaque_ones(void **state) {
	struct raster_draw draws[] = {
		sheet(1, RED, 0.5f),
		sheet(2, GREEN, 0.5f),
		sheet(3, BLUE, 0.5f),
		sheet(4, 0x404040, 1),
		sheet(5, WHITE, 0.5f),
	};
	for (int i = 0; i < 8; i++) {
		random_shuffle(draws, LENGTH(draws), sizeof(*draws));
		assert_sheets_give(draws, LENGTH(draws), 0x884828);
	}
}

static void order_follows_the_transform_and_the_camera(void **state) {
	struct raster_draw draws[] = { sheet(1, RED, 0.5f), sheet(2, GREEN, 0.5f) };
	struct raster_affine turn = affine_scale(-1, 1, -1);
	draws[0].to_world = affine_multiply(turn, affine_scale(3, 3, 3));
	draws[1].to_world = turn;
	struct raster_view view = view_of(draws, LENGTH(draws), 4);
	view.camera.to_eye = turn;
	assert_filled(render_view(&view), 0x408000, 2);
}

static const struct raster_texture *white_texture(uint8_t left_alpha, uint8_t right_alpha) {
	uint8_t rgba[] = { 255, 255, 255, left_alpha, 255, 255, 255, right_alpha };
	return rig_texture(
		&(struct raster_texture_data){ 2, 1, rgba, RASTER_FILTER_NEAREST, .wrap = { RASTER_WRAP_CLAMP } });
}

static void blend_mode_decides_whether_alpha_counts(void **state) {
	static const struct {
		enum raster_blend blend;
		float alpha, cutoff, opacity;
		uint8_t texture_alpha;
		uint32_t expected;
	} cases[] = {
		{ RASTER_BLEND_AUTO, 1, 0, 1, 255, RED },
		{ RASTER_BLEND_AUTO, 0.5f, 0, 1, 255, 0x800080 },
		{ RASTER_BLEND_AUTO, 1, 0, 1, 128, 0x800080 },
		{ RASTER_BLEND_AUTO, 0.5f, 0, 1, 128, 0x4000bf },
		{ RASTER_BLEND_AUTO, 0, 0, 1, 255, BLUE },
		{ RASTER_BLEND_AUTO, 0.5f, 0.4f, 1, 255, RED },
		{ RASTER_BLEND_AUTO, 0.5f, 0.6f, 1, 255, BLUE },
		{ RASTER_BLEND_AUTO, 1, 1, 1, 255, RED },
		{ RASTER_BLEND_AUTO, 0.5f, 0, 0.5f, 255, 0x4000bf },
		{ RASTER_BLEND_AUTO, 1, 0, 0, 255, BLUE },
		{ RASTER_BLEND_NONE, 0.5f, 0, 1, 128, RED },
		{ RASTER_BLEND_NONE, 0.5f, 0.6f, 1, 255, BLUE },
		{ RASTER_BLEND_NONE, 1, 0, 0.5f, 255, 0x800080 },
		{ RASTER_BLEND_ALPHA, 1, 0, 1, 255, RED },
		{ RASTER_BLEND_ALPHA, 0.5f, 0.4f, 1, 255, 0x800080 },
		{ RASTER_BLEND_ALPHA, 0.5f, 0.6f, 1, 255, BLUE },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct raster_material *material = rig_material(RED, cases[i].alpha);
		material->blend = cases[i].blend;
		material->alpha_cutoff = cases[i].cutoff;
		if (cases[i].texture_alpha < 255) {
			material->texture = white_texture(cases[i].texture_alpha, cases[i].texture_alpha);
		}
		struct raster_draw draws[] = { sheet(1, RED, 1), sheet(2, BLUE, 1) };
		draws[0].material = material;
		draws[0].opacity = cases[i].opacity;
		rig_describe("case %zu", i);
		assert_sheets_give(draws, LENGTH(draws), cases[i].expected);
	}
}

static void cutoff_writes_depth_only_where_it_keeps_pixels(void **state) {
	struct raster_material *fence = rig_material(RED, 1);
	fence->texture = white_texture(100, 150);
	fence->alpha_cutoff = 0.5f;
	struct raster_draw draws[] = { sheet(1, RED, 1), sheet(2, GREEN, 0.5f), sheet(3, BLUE, 1) };
	draws[0].material = fence;
	struct picture expected = picture_create(WIDTH, HEIGHT, RED);
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		expected.pixels[i] = i % WIDTH < WIDTH / 2 ? 0x008080 : RED;
	}
	for (int i = 0; i < 8; i++) {
		random_shuffle(draws, LENGTH(draws), sizeof(*draws));
		assert_picture(render_draws(draws, LENGTH(draws), i % 2 ? 4 : 1), expected, 1);
	}
}

static void cutoff_reads_vertex_alpha(void **state) {
	enum { COUNT = 2000 };
	struct decal *decals = decals_random(COUNT, MIDDLE, 75, 10, 0.75f);
	for (int i = 0; i < COUNT; i += 2) {
		decals[i].color[3] = 0.25f;
	}
	const struct raster_mesh *mesh = shape_mesh(decals_shape(decals, COUNT), COLORS);
	for (int i = 0; i < COUNT; i++) {
		decals[i].color[3] = (float)(i % 2);
	}
	struct raster_material *material = rig_material(WHITE, 1);
	material->alpha_cutoff = 0.5f;
	EACH_SAMPLE_COUNT(samples) {
		assert_picture(
			render_mesh(mesh, material, samples), decals_paint_backwards(decals, COUNT, samples), 2);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(triangles_in_one_plane_blend_in_the_order_given),
		RIG_TEST(meshes_blend_back_to_front_after_opaque_ones),
		RIG_TEST(order_follows_the_transform_and_the_camera),
		RIG_TEST(blend_mode_decides_whether_alpha_counts),
		RIG_TEST(cutoff_writes_depth_only_where_it_keeps_pixels),
		RIG_TEST(cutoff_reads_vertex_alpha),
	};
	return RIG_RUN(tests);
}
