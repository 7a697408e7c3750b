// Depth functions, depth and colour writes, blend factors and polygon offset.
#include <math.h>

#include "support/shapes.h"

static const struct raster_rect everywhere = { -200, -200, 900, 900 };

static struct raster_material *material_with(uint32_t color, float alpha, struct raster_state state) {
	struct raster_material *material = rig_material(color, alpha);
	material->state = state;
	return material;
}

// `order` is below 0 if the new depth is nearer.
static bool passes(enum raster_depth_test test, int order) {
	const bool verdicts[] = { order<0, order <= 0, order == 0, order> 0, order >= 0, order != 0, true,
		false };
	return verdicts[test];
}

struct layer {
	struct raster_rect rect;
	int depth;
	uint32_t color;
	struct raster_state state;
};

static int find_round(const struct raster_state *state) {
	bool is_usual = state->depth_test == RASTER_DEPTH_LESS && state->depth_write != RASTER_DEPTH_WRITE_OFF;
	return is_usual ? !state->hides_color : 2;
}

enum { LAYERS = 10, FAR = 100 };

static uint32_t z_buffer(const struct layer *layers, int x, int y) {
	uint32_t color = BLACK;
	int depth = FAR;
	for (int i = 0; i < 3 * LAYERS; i++) {
		const struct layer *layer = &layers[i % LAYERS];
		struct raster_rect rect = layer->rect;
		if (find_round(&layer->state) == i / LAYERS && x >= rect.x && x < rect.x + rect.width &&
			y >= rect.y && y < rect.y + rect.height && layer->depth < FAR &&
			passes(layer->state.depth_test, layer->depth - depth)) {
			color = layer->state.hides_color ? color : layer->color;
			depth = layer->state.depth_write == RASTER_DEPTH_WRITE_OFF ? depth : layer->depth;
		}
	}
	return color;
}

static struct layer random_layer(void) {
	struct layer layer = { everywhere, .depth = random_one_in(12) ? 128 : 1 << random_int(0, 2) };
	layer.color = random_int(1, WHITE);
	if (!random_one_in(3)) {
		layer.rect.x = random_int(0, 60);
		layer.rect.y = random_int(0, 60);
		layer.rect.width = layer.rect.height = random_int(10, 120);
	}
	if (!random_one_in(3)) {
		layer.state.depth_test = random_int(RASTER_DEPTH_LESS, RASTER_DEPTH_NEVER);
		layer.state.depth_write = random_int(RASTER_DEPTH_WRITE_AUTO, RASTER_DEPTH_WRITE_OFF);
	}
	layer.state.hides_color = random_one_in(6);
	return layer;
}

static void random_depth_states_match_a_plain_z_buffer(void **state) {
	for (int scene = 0; scene < 40; scene++) {
		struct layer layers[LAYERS];
		struct raster_draw draws[LAYERS];
		for (int i = 0; i < LAYERS; i++) {
			layers[i] = random_layer();
			draws[i] = rectangle_draw(
				layers[i].rect, layers[i].depth, material_with(layers[i].color, 1, layers[i].state));
		}
		struct picture expected = picture_create(WIDTH, HEIGHT, BLACK);
		for (int i = 0; i < WIDTH * HEIGHT; i++) {
			expected.pixels[i] = z_buffer(layers, i % WIDTH, i / WIDTH);
		}
		rig_describe("scene %d", scene);
		assert_picture(render_draws(draws, LAYERS, 1 << scene % 4), expected, 0);
	}
}

static void what_is_cut_out_writes_no_depth(void **state) {
	static const uint8_t clear_and_white[] = { 255, 255, 255, 0, 255, 255, 255, 255 };
	struct raster_material *leaf =
		material_with(GREEN, 1, (struct raster_state){ .depth_test = RASTER_DEPTH_ALWAYS });
	leaf->texture =
		rig_texture(&(struct raster_texture_data){ 2, 1, clear_and_white, .filter = RASTER_FILTER_NEAREST });
	leaf->alpha_cutoff = 0.5f;
	struct raster_draw draws[] = { rectangle_draw((struct raster_rect){ 0, 0, 100, 100 }, 1, leaf),
		rectangle_draw(everywhere, 2,
			material_with(RED, 1, (struct raster_state){ .depth_test = RASTER_DEPTH_LEQUAL })) };
	EACH_SAMPLE_COUNT(samples) {
		struct picture picture = render_draws(draws, 2, samples);
		assert_pixel(picture, 49, 20, RED, 0);
		assert_pixel(picture, 50, 20, GREEN, 0);
	}
}

static double factor_of(enum raster_factor factor, double source, double destination, double alpha) {
	const double values[] = { 0, source, destination, alpha, 1, 0 };
	return factor % 2 ? 1 - values[factor / 2] : values[factor / 2];
}

static void every_pair_of_factors_follows_the_blend_equation(void **state) {
	enum { FACTORS = RASTER_FACTOR_SRC_ALPHA_SATURATE + 1, UNDER = 0x30a0e0, OVER = 0xd08020 };
	struct raster_draw draws[1 + FACTORS * FACTORS] = { rectangle_draw(
		everywhere, 2, rig_material(UNDER, 1)) };
	struct picture expected = picture_create(WIDTH, HEIGHT, UNDER);
	for (int i = 0; i < FACTORS * FACTORS; i++) {
		struct raster_state factors = {
			.has_factors = true, .source_factor = i / FACTORS, .destination_factor = i % FACTORS
		};
		struct raster_rect rect = { i % FACTORS * 11, i / FACTORS * 11, 11, 11 };
		draws[1 + i] = rectangle_draw(rect, 1, material_with(OVER, 0.4f, factors));
		draws[1 + i].opacity = i % 7 ? 1 : 0.5f;
		double rgb[3];
		for (int c = 0; c < 3; c++) {
			double over = color_channel(OVER, c), under = color_channel(UNDER, c);
			double sum = over * factor_of(i / FACTORS, over, under, 0.4) +
				under * factor_of(i % FACTORS, over, under, 0.4);
			rgb[c] = under + (fmin(sum, 1) - under) * draws[1 + i].opacity;
		}
		for (int k = 0; k < 11 * 11; k++) {
			*picture_at(expected, rect.x + k % 11, rect.y + k / 11) = color_pack(rgb);
		}
	}
	EACH_SAMPLE_COUNT(samples) {
		assert_picture(render_draws(draws, LENGTH(draws), samples), expected, 1);
	}
}

static void light_that_is_added_to_nothing_is_as_opaque_as_it_is_bright(void **state) {
	struct raster_state adds = {
		.has_factors = true, .source_factor = RASTER_FACTOR_SRC_ALPHA, .destination_factor = RASTER_FACTOR_ONE
	};
	struct raster_draw draw = rectangle_draw(everywhere, 1, material_with(0x804000, 0.5f, adds));
	struct raster_view view = view_of(&draw, 1, 4);
	struct raster_item item = { .rect = { 0, 0, WIDTH, HEIGHT }, .view = &view };
	struct picture picture = render_job(NULL, (struct raster_job){ &item, 1, .surface.has_alpha = true });
	assert_int_equal(*picture_at(picture, 70, 70), 0x40402000);
}

static struct shape slope(void) {
	struct vertex corners[] = { vertex_at(-9, -1, -0.5), vertex_at(9, -1, -0.5), vertex_at(-9, 2, -9),
		vertex_at(9, 2, -9) };
	return shape_grid(corners, 2, 2);
}

static void an_offset_decides_between_faces_in_one_plane(void **state) {
	const struct raster_mesh *mesh = shape_mesh(slope(), 0);
	for (int i = 0; i < 4; i++) {
		float amount = i % 2 ? -1 : 1;
		struct raster_state offset = { .offset_factor = i < 2 ? amount : 0,
			.offset_units = i < 2 ? 0 : amount };
		struct raster_draw moved = draw_of(mesh, material_with(i % 2 ? RED : BLUE, 1, offset)),
						   plain = draw_of(mesh, rig_material(i % 2 ? BLUE : RED, 1));
		struct raster_draw draws[] = { i % 2 ? plain : moved, i % 2 ? moved : plain };
		assert_picture(render_draws(draws, 2, 1), render_mesh(mesh, rig_material(RED, 1), 1), 0);
	}
}

static void lines_on_an_offset_face_are_whole(void **state) {
	struct shape lines = shape_create(RASTER_LINES, 12);
	for (int i = 0; i < 24; i++) {
		float along = random_float(0.1f, 0.9f);
		shape_add(&lines, vertex_at(random_float(-2, 2), 3 * along - 1, -0.5 - 8.5 * along));
	}
	for (int width = 1; width < 5; width++) {
		struct raster_state style = {
			.line_width = (float)width, .offset_factor = 0.5f + 0.75f * (float)width, .offset_units = 2
		};
		struct raster_draw draws[] = { draw_of(shape_mesh(slope(), 0), material_with(BLACK, 1, style)),
			draw_of(shape_mesh(lines, 0), material_with(WHITE, 1, style)) };
		EACH_SAMPLE_COUNT(samples) {
			assert_picture(render_draws(draws, 2, samples), render_draws(draws + 1, 1, samples), 0);
		}
	}
}

static void a_face_that_surrounds_a_tile_spares_it_all_that_is_behind(void **state) {
	struct shape wall = shape_create(RASTER_TRIANGLES, 1);
	shape_add_triangle(&wall, vertex_at(-9, -4, -1), vertex_at(9, -4, -1), vertex_at(0, 9, -1));
	struct raster_draw draws[] = { draw_of(shape_mesh(shape_ball(16, 0), 0), rig_material(BLUE, 1)),
		draw_of(shape_mesh(wall, 0), rig_material(RED, 1)) };
	draws[0].to_world = affine_move(IDENTITY, 0, 0, -3);
	struct raster_view view = view_of(draws, 2, 4);
	assert_filled(render_view(&view), RED, 0);
	assert_int_equal(render_counting(&view, RASTER_TILES_SURROUNDED), (WIDTH / TILE) * (HEIGHT / TILE));
	assert_int_equal(
		render_counting(&view, RASTER_PRIMITIVES_SET_UP), howmany(WIDTH, TILE) * howmany(HEIGHT, TILE));
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(random_depth_states_match_a_plain_z_buffer),
		RIG_TEST(what_is_cut_out_writes_no_depth),
		RIG_TEST(every_pair_of_factors_follows_the_blend_equation),
		RIG_TEST(light_that_is_added_to_nothing_is_as_opaque_as_it_is_bright),
		RIG_TEST(an_offset_decides_between_faces_in_one_plane),
		RIG_TEST(lines_on_an_offset_face_are_whole),
		RIG_TEST(a_face_that_surrounds_a_tile_spares_it_all_that_is_behind),
	};
	return RIG_RUN(tests);
}
