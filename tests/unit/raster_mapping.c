// Texture functions, coordinates, 3D textures, and textures that change.
#include <math.h>
#include <string.h>

#include "support/shapes.h"

// Always with the same diagonal.
static struct shape wall(void) {
	random_seed(1);
	return shape_rectangle(0, 0, WIDTH, HEIGHT, 2);
}

static struct picture render_wall(const struct raster_material *material) {
	return render_mesh(shape_mesh(wall(), UVS), material, 1);
}

static struct picture render_texture(const struct raster_texture *texture, float repeats) {
	struct raster_material *material = rig_material(WHITE, 1);
	material->texture = texture;
	material->mapping = (struct raster_mapping){ .has_matrix = true,
		.matrix = { { repeats }, { 0, repeats }, { 0.7f * repeats, 0.3f * repeats }, { 0, 0, 0, 1 } } };
	return render_wall(material);
}

// Its red, green and blue are u, v and w.
static struct raster_material *gauge(int depth) {
	enum { SIZE = 32 };
	uint8_t(*rgba)[4] = rig_allocate((size_t)SIZE * SIZE * depth, 4);
	for (int i = 0; i < SIZE * SIZE * depth; i++) {
		int place[3] = { i % SIZE, i / SIZE % SIZE, i / SIZE / SIZE };
		for (int c = 0; c < 4; c++) {
			rgba[i][c] = c < 3 ? (uint8_t)lround(255 * (place[c] + 0.5) / (c < 2 ? SIZE : depth)) : 255;
		}
	}
	struct raster_material *material = rig_material(WHITE, 1);
	material->texture = rig_texture(&(struct raster_texture_data){ SIZE, SIZE, rgba[0], .depth = depth });
	return material;
}

static void assert_coordinates(struct picture picture, int x, int y, double u, double v, double w) {
	assert_pixel(picture, x, y, color_pack((double[]){ u - floor(u), v - floor(v), w - floor(w) }), 2);
}

static void each_texture_function_gives_its_colour_and_alpha(void **state) {
	// Over black, so that each is the colour times its alpha.
	const double color[4] = { 0.8, 0.4, 0.2, 0.6 }, texel[4] = { 0.2, 0.6, 1, 0.8 },
				 constant[3] = { 1, 0, 0.5 };
	struct raster_material *material = rig_material(color_pack(color), (float)color[3]);
	material->texture =
		rig_texture(&(struct raster_texture_data){ 1, 1, .rgba = (uint8_t[]){ 51, 153, 255, 204 } });
	double expected[4][3];
	for (int c = 0; c < 3; c++) {
		material->texture_color[c] = (float)constant[c];
		expected[RASTER_TEXTURE_MODULATE][c] = color[c] * texel[c] * color[3] * texel[3];
		expected[RASTER_TEXTURE_REPLACE][c] = texel[c] * texel[3];
		expected[RASTER_TEXTURE_DECAL][c] = (color[c] + (texel[c] - color[c]) * texel[3]) * color[3];
		expected[RASTER_TEXTURE_BLEND][c] =
			(color[c] + (constant[c] - color[c]) * texel[c]) * color[3] * texel[3];
	}
	for (int i = 0; i < 8; i++) {
		material->texture_mode = i % 4;
		material->mapping = (struct raster_mapping){ .has_matrix = i >= 4, .matrix[3][3] = 2 };
		assert_filled(render_wall(material), color_pack(expected[i % 4]), 2);
	}
}

static void a_matrix_moves_and_divides_the_coordinates(void **state) {
	struct raster_material *material = gauge(1);
	double u = 100.5 / WIDTH, v = 30.5 / HEIGHT;
	material->mapping = (struct raster_mapping){ .has_matrix = true,
		.matrix = { { 0, 1, 0, 0.2f }, { -1, 0, 0, 0 }, { 0 }, { 0, 0, 0, 1 } } };
	assert_coordinates(render_wall(material), 100, 30, v + 0.2, -u, 0.5);
	material->mapping.matrix[3][0] = 1;
	assert_coordinates(render_wall(material), 100, 30, (v + 0.2) / (1 + u), -u / (1 + u), 0.5);
}

static void coordinates_come_from_where_the_mapping_says(void **state) {
	struct shape shape = wall();
	struct raster_mesh_data data = shape_data(shape, UVS | NORMALS);
	float(*uvs2)[2] = rig_allocate(shape.count, sizeof(*uvs2)), *ws = rig_allocate(shape.count, sizeof(*ws));
	for (size_t i = 0; i < shape.count; i++) {
		uvs2[i][0] = shape.vertices[i].uv[1];
		uvs2[i][1] = ws[i] = shape.vertices[i].uv[0];
	}
	data.uvs2 = uvs2[0];
	data.ws = ws;
	struct raster_material *material = gauge(16);
	struct raster_draw draw = draw_of(rig_mesh(&data), material);
	double u = 90.5 / WIDTH, v = 40.5 / HEIGHT;
	assert_coordinates(render_draws(&draw, 1, 1), 90, 40, u, v, u);
	material->mapping.coordinates = RASTER_COORDINATES_UV2;
	assert_coordinates(render_draws(&draw, 1, 1), 90, 40, v, u, u);

	draw.to_world = affine_move(IDENTITY, 0.25f, 0, -0.5f);
	const struct vertex eye = vertex_at_pixel(90.5, 40.5, 2.5);
	material->mapping = (struct raster_mapping){ RASTER_COORDINATES_EYE, true,
		{ { 0.5f }, { 0, 0.5f }, { 0, 0, 0.25f }, { 0, 0, 0, 1 } } };
	assert_coordinates(render_draws(&draw, 1, 1), 90, 40, eye.position[0] / 2, eye.position[1] / 2, -2.5 / 4);
	material->mapping.coordinates = RASTER_COORDINATES_OBJECT;
	assert_coordinates(
		render_draws(&draw, 1, 1), 90, 40, (eye.position[0] - 0.25) / 2, eye.position[1] / 2, -0.5);
}

static void a_distant_ball_shows_its_sphere_map_upright(void **state) {
	struct shape dot = shape_create(RASTER_POINTS, 1);
	struct vertex vertex = vertex_at(0, 0, -5);
	memcpy(vertex.normal, (float[]){ 0.48f, 0.64f, 0.6f }, sizeof(vertex.normal));
	shape_add(&dot, vertex);
	struct raster_material *material = gauge(1);
	material->point_size = 4;
	material->mapping.coordinates = RASTER_COORDINATES_SPHERE;
	assert_coordinates(
		render_mesh(shape_mesh(dot, NORMALS), material, 1), WIDTH / 2, HEIGHT / 2, 0.74, 0.18, 0.5);
}

static void slices_are_filtered_wrapped_and_averaged_like_rows(void **state) {
	uint8_t rgba[12][4];
	for (int i = 0; i < 4 * 12; i++) {
		rgba[i / 4][i % 4] = i % 4 == 3 ? 255 : random_int(0, 255);
	}
	struct raster_material *across = rig_material(WHITE, 1), *deep = rig_material(WHITE, 1);
	for (int i = 0; i < 6 * 3 * 3; i++) {
		struct raster_texture_data data = { 12, 1, rgba[0], i % 6, .wrap = { i / 6 % 3, 0, i / 6 % 3 } };
		float repeats = (float[]){ 2.93f, 17.31f, 61.7f }[i / 18];
		across->texture = rig_texture(&data);
		across->mapping = (struct raster_mapping){ .has_matrix = true,
			.matrix = { [0] = { repeats, 0, 0, -1.01237f }, [3] = { 0, 0, 0, 1 } } };
		data.depth = 12;
		data.width = 1;
		deep->texture = rig_texture(&data);
		deep->mapping = (struct raster_mapping){ .has_matrix = true,
			.matrix = { [2] = { repeats, 0, 0, -1.01237f }, [3] = { 0, 0, 0, 1 } } };
		rig_describe("filter %d, wrap %d, %g repeats", data.filter, data.wrap[0], repeats);
		assert_picture(render_wall(deep), render_wall(across), 2);
	}
}

static uint8_t *random_texels(size_t count, bool is_opaque) {
	uint8_t *rgba = rig_allocate(count, 4);
	for (size_t i = 0; i < 4 * count; i++) {
		rgba[i] = is_opaque && i % 4 == 3 ? 255 : random_int(0, 255);
	}
	return rgba;
}

static void paste(uint8_t *rgba, const struct raster_texture_data *data, const struct raster_texels *part) {
	for (size_t row = 0; row < (size_t)part->height * part->depth; row++) {
		size_t y = (part->z + row / part->height) * data->height + part->y + row % part->height;
		memcpy(rgba + 4 * (y * data->width + part->x), part->rgba + 4 * row * part->width,
			4 * (size_t)part->width);
	}
}

static void replacing_a_part_gives_what_creating_would(void **state) {
	for (int trial = 0; trial < 20; trial++) {
		random_seed(trial);
		struct raster_texture_data data = { random_int(1, 40), random_int(1, 40),
			.depth = trial % 3 ? 1 : 7 };
		size_t count = (size_t)data.width * data.height * data.depth;
		uint8_t *before = random_texels(count, true), *after = rig_copy(before, 4 * count);
		data.rgba = before;
		const struct raster_texture *original = rig_texture(&data);
		struct raster_texels part = { random_int(0, data.width - 1), random_int(0, data.height - 1),
			.z = random_int(0, data.depth - 1), .depth = 1 };
		part.width = random_int(1, data.width - part.x);
		part.height = random_int(1, data.height - part.y);
		part.rgba = random_texels(count, trial % 2);
		paste(after, &data, &part);
		struct raster_texture *changed = raster_texture_replace(original, &part);
		data.rgba = after;
		for (int repeats = 2; repeats < 100; repeats *= 3) {
			assert_picture(render_texture(changed, (float)repeats),
				render_texture(rig_texture(&data), (float)repeats), 0);
		}
		uint8_t *read = rig_allocate(count, 4);
		raster_texture_read(original, read);
		assert_memory_equal(read, before, 4 * count);
		raster_texture_read(changed, read);
		assert_memory_equal(read, after, 4 * count);
		raster_texture_destroy(changed);
	}
}

static void refilling_gives_what_creating_would(void **state) {
	enum { COLUMNS = 22, ROWS = 12, PITCH = 25 };
	struct raster_texture_data data = { .width = COLUMNS, .height = ROWS };
	struct raster_texture *texture = raster_texture_create(&data);
	assert_filled(render_texture(texture, 1), BLACK, 0);
	data.rgba = random_texels((size_t)COLUMNS * ROWS, true);
	uint32_t pixels[ROWS][PITCH] = { 0 };
	for (size_t i = 0; i < (size_t)COLUMNS * ROWS; i++) {
		const uint8_t *texel = data.rgba + 4 * i;
		pixels[i / COLUMNS][i % COLUMNS] = 0xff000000 | texel[0] << 16 | texel[1] << 8 | texel[2];
	}
	raster_texture_refill(texture, pixels, sizeof(pixels[0]));
	for (int repeats = 2; repeats < 100; repeats *= 3) {
		assert_picture(
			render_texture(texture, (float)repeats), render_texture(rig_texture(&data), (float)repeats), 0);
	}
	raster_texture_destroy(texture);
}

static void what_is_clear_in_a_refilled_texture_leaves_no_dark_fringe(void **state) {
	struct raster_texture *texture =
		raster_texture_create(&(struct raster_texture_data){ .width = 2, .height = 1 });
	raster_texture_refill(texture, (uint32_t[]){ 0xffffffff, 0 }, 8);
	assert_filled(render_texture(texture, 400), GREY, 1);
	raster_texture_destroy(texture);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(each_texture_function_gives_its_colour_and_alpha),
		RIG_TEST(a_matrix_moves_and_divides_the_coordinates),
		RIG_TEST(coordinates_come_from_where_the_mapping_says),
		RIG_TEST(a_distant_ball_shows_its_sphere_map_upright),
		RIG_TEST(slices_are_filtered_wrapped_and_averaged_like_rows),
		RIG_TEST(replacing_a_part_gives_what_creating_would),
		RIG_TEST(refilling_gives_what_creating_would),
		RIG_TEST(what_is_clear_in_a_refilled_texture_leaves_no_dark_fringe),
	};
	return RIG_RUN(tests);
}
