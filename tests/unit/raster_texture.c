// Filters and wrapping, against a reference in double precision.
#include <math.h>
#include <string.h>

#include "support/shapes.h"

// The textured square is the top left of the picture, across a tile border.
enum { SIDE = 70 };

static const int SIZES[][2] = { { 1, 1 }, { 1, 2 }, { 2, 1 }, { 2, 2 }, { 3, 3 }, { 5, 7 }, { 1, 37 },
	{ 16, 16 }, { 17, 31 }, { 64, 4 }, { 100, 60 }, { 255, 257 }, { 1024, 1 }, { 3, 1000 },
	{ RASTER_MAX_TEXTURE_SIZE, 2 }, { 1, RASTER_MAX_TEXTURE_SIZE } };

// Where the square's top left corner is in the texture, and how far one pixel moves: in texels.
struct window {
	double x, y, step;
};

// Neighbours differ less in a long texture, where a float cannot say as exactly where between them it is.
static struct raster_texture_data noise(int width, int height) {
	int contrast = MAX(width, height) > 1024 ? 40 : 127;
	uint8_t *rgba = rig_allocate((size_t)width * height, 4);
	for (int i = 0; i < 4 * width * height; i++) {
		rgba[i] = i % 4 == 3 ? 255 : 128 + random_int(-contrast, contrast);
	}
	return (struct raster_texture_data){ .width = width, .height = height, .rgba = rgba };
}

static struct picture render_window(
	const struct raster_texture_data *data, struct window window, int samples) {
	struct vertex corners[4];
	for (int i = 0; i < 4; i++) {
		int column = i % 2, row = i / 2;
		corners[i] = vertex_at(2 * column - 1, 1 - 2 * row, -1);
		corners[i].uv[0] = (float)((window.x + column * SIDE * window.step) / data->width);
		corners[i].uv[1] = (float)((window.y + row * SIDE * window.step) / data->height);
	}
	struct raster_material *material = rig_material(WHITE, 1);
	material->texture = rig_texture(data);
	struct raster_draw draw = draw_of(shape_mesh(shape_grid(corners, 2, 2), UVS), material);
	struct raster_view view = view_of(&draw, 1, samples);
	return render_items(
		NULL, &(struct raster_item){ .rect = { 0, 0, SIDE, SIDE }, .view = &view }, 1, SIDE, SIDE);
}

static int wrap_index(int index, int size, enum raster_wrap wrap) {
	if (wrap == RASTER_WRAP_CLAMP) {
		return CLAMP(index, 0, size - 1);
	}
	int period = wrap == RASTER_WRAP_MIRROR ? 2 * size : size;
	int phase = (index % period + period) % period;
	return phase < size ? phase : period - 1 - phase;
}

// A texel of a mip level is the mean of a square of the image.
static void add_texel(
	double rgb[3], const struct raster_texture_data *data, int level, int x, int y, double weight) {
	int side = 1 << level;
	int left = side * wrap_index(x, data->width >> level, data->wrap[0]);
	int top = side * wrap_index(y, data->height >> level, data->wrap[1]);
	for (int i = 0; i < side * side; i++) {
		const uint8_t *texel = &data->rgba[(size_t)4 * ((top + i / side) * data->width + left + i % side)];
		for (int c = 0; c < 3; c++) {
			rgb[c] += weight * texel[c] / (255 * side * side);
		}
	}
}

static void add_bilinear(
	double rgb[3], const struct raster_texture_data *data, int level, double x, double y, double weight) {
	x = ldexp(x, -level) - 0.5;
	y = ldexp(y, -level) - 0.5;
	for (int i = 0; i < 4; i++) {
		int column = (int)floor(x) + i % 2, row = (int)floor(y) + i / 2;
		add_texel(rgb, data, level, column, row, weight * (1 - fabs(x - column)) * (1 - fabs(y - row)));
	}
}

// Returns false on the border of two texels.
static bool add_nearest(
	double rgb[3], const struct raster_texture_data *data, int level, double x, double y, double weight) {
	x = ldexp(x, -level);
	y = ldexp(y, -level);
	add_texel(rgb, data, level, (int)floor(x), (int)floor(y), weight);
	return fabs(x - round(x)) > 0.02 && fabs(y - round(y)) > 0.02;
}

static bool takes_nearest(const struct raster_texture_data *data, double step) {
	if (step <= 1 && data->mag_filter != RASTER_MAG_AUTO) {
		return data->mag_filter == RASTER_MAG_NEAREST;
	}
	return data->filter == RASTER_FILTER_NEAREST || data->filter == RASTER_FILTER_NEAREST_MIPMAP_NEAREST ||
		data->filter == RASTER_FILTER_NEAREST_MIPMAP_LINEAR;
}

static double find_detail(enum raster_filter filter, double step) {
	if (filter == RASTER_FILTER_LINEAR || filter == RASTER_FILTER_NEAREST || step <= 1) {
		return 0;
	}
	bool blends = filter == RASTER_FILTER_TRILINEAR || filter == RASTER_FILTER_NEAREST_MIPMAP_LINEAR;
	return blends ? log2(step) : round(log2(step));
}

static uint32_t sample(const struct raster_texture_data *data, double x, double y, double step) {
	double rgb[3] = { 0 }, detail = find_detail(data->filter, step);
	for (int level = (int)detail; level < detail + 1; level++) {
		double weight = 1 - fabs(detail - level);
		if (!takes_nearest(data, step)) {
			add_bilinear(rgb, data, level, x, y, weight);
		} else if (!add_nearest(rgb, data, level, x, y, weight)) {
			return UNKNOWN;
		}
	}
	return color_pack(rgb);
}

static void assert_sampled(const struct raster_texture_data *data, struct window window, int levels) {
	struct picture expected = picture_create(SIDE, SIDE, BLACK);
	for (int y = 0; y < SIDE; y++) {
		for (int x = 0; x < SIDE; x++) {
			*picture_at(expected, x, y) = sample(
				data, window.x + (x + 0.5) * window.step, window.y + (y + 0.5) * window.step, window.step);
		}
	}
	rig_describe("%dx%d, filter %d, wrap %d, from (%g, %g) by %g", data->width, data->height, data->filter,
		data->wrap[0], window.x, window.y, window.step);
	assert_picture(render_window(data, window, random_one_in(2) ? 4 : 1), expected, levels);
}

static void every_size_filter_and_wrap_at_both_ends(void **state) {
	for (size_t i = 0; i < LENGTH(SIZES); i++) {
		struct raster_texture_data data = noise(SIZES[i][0], SIZES[i][1]);
		for (int mode = 0; mode < 9; mode++) {
			data.filter = mode / 3;
			data.wrap[0] = mode % 3;
			data.wrap[1] = (mode + i) % 3;
			int levels = data.filter == RASTER_FILTER_NEAREST ? 0 : 3;
			assert_sampled(&data, (struct window){ -9.3, data.height - 11.1, 0.37 }, levels);
			assert_sampled(&data, (struct window){ data.width - 20.2, -30.6, 0.83 }, levels);
		}
	}
}

static void one_texel_to_a_pixel_is_a_copy(void **state) {
	struct raster_texture_data data = noise(SIDE, SIDE);
	for (int filter = 0; filter < 3; filter++) {
		data.filter = filter;
		assert_sampled(&data, (struct window){ 0, 0, 1 }, 1);
	}
}

static void every_pair_of_filters_chooses_its_levels(void **state) {
	static const double steps[] = { 0.43, 1.3, 2, 2.9, 4, 5.1 };
	struct raster_texture_data data = noise(64, 32);
	for (size_t i = 0; i < 6 * LENGTH(steps); i++) {
		data.filter = i % 6;
		data.wrap[0] = random_int(RASTER_WRAP_REPEAT, RASTER_WRAP_MIRROR);
		data.wrap[1] = random_int(RASTER_WRAP_REPEAT, RASTER_WRAP_MIRROR);
		for (data.mag_filter = RASTER_MAG_LINEAR; data.mag_filter <= RASTER_MAG_NEAREST; data.mag_filter++) {
			assert_sampled(&data, (struct window){ -20.3, -10.4, steps[i / 6] }, 4);
		}
	}
}

static void supplied_levels_show_and_the_rest_follow_from_them(void **state) {
	struct raster_texture_data data = noise(8, 8);
	uint8_t second[4 * 4][4], third[2 * 2][4];
	for (int i = 0; i < 16; i++) {
		memcpy(second[i], (uint8_t[]){ 255, 0, 0, 255 }, 4);
		memcpy(third[i / 4], (uint8_t[]){ 0, 0, 255, 255 }, 4);
	}
	data.levels = (const uint8_t *[]){ second[0], third[0] };
	data.level_count = 2;
	assert_filled(render_window(&data, (struct window){ 0, 0, 2 }, 1), RED, 1);
	assert_filled(render_window(&data, (struct window){ 0, 0, sqrt(8) }, 1), 0x800080, 2);
	assert_filled(render_window(&data, (struct window){ 0, 0, 9 }, 1), BLUE, 0);
}

static void from_afar_every_size_is_its_mean(void **state) {
	for (size_t i = 0; i < LENGTH(SIZES); i++) {
		struct raster_texture_data data = noise(SIZES[i][0], SIZES[i][1]);
		int texels = data.width * data.height;
		double mean[3] = { 0 };
		for (int k = 0; k < texels; k++) {
			add_texel(mean, &data, 0, k % data.width, k / data.width, 1.0 / texels);
		}
		rig_describe("%dx%d", data.width, data.height);
		struct window window = { 0, 0, 2.3 * MAX(data.width, data.height) };
		assert_filled(render_window(&data, window, 1), color_pack(mean), 4);
	}
}

static void uvs_follow_perspective(void **state) {
	uint8_t ramp[256][4];
	for (int i = 0; i < 256; i++) {
		ramp[i][0] = i;
		ramp[i][1] = ramp[i][2] = ramp[i][3] = 255;
	}
	struct raster_material *material = rig_material(WHITE, 1);
	material->texture = rig_texture(&(struct raster_texture_data){
		256, 1, ramp[0], RASTER_FILTER_LINEAR, .wrap = { RASTER_WRAP_CLAMP } });
	struct vertex corners[] = { vertex_at(-9, -1, -9), vertex_at(9, -1, -9), vertex_at(-9, -1, 2),
		vertex_at(9, -1, 2) };
	corners[0].uv[0] = corners[1].uv[0] = 1;
	corners[2].color[0] = corners[3].color[0] = 0;
	struct shape floor = shape_grid(corners, 2, 2);
	assert_picture(render_mesh(shape_mesh(floor, UVS), material, 1),
		render_mesh(shape_mesh(floor, COLORS), rig_material(WHITE, 1), 1), 2);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(every_size_filter_and_wrap_at_both_ends),
		RIG_TEST(one_texel_to_a_pixel_is_a_copy),
		RIG_TEST(every_pair_of_filters_chooses_its_levels),
		RIG_TEST(supplied_levels_show_and_the_rest_follow_from_them),
		RIG_TEST(from_afar_every_size_is_its_mean),
		RIG_TEST(uvs_follow_perspective),
	};
	return RIG_RUN(tests);
}
