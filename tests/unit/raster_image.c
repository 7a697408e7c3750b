// Image paints: copied, enlarged, shrunk and turned.
#include <math.h>
#include <string.h>

#include "support/paints.h"

enum { WIDE = 76, HIGH = 20 };

struct source {
	int width, height;
	const uint8_t *rgba;
};

static struct raster_paint paint_of(struct source source, struct matrix to_surface) {
	return (struct raster_paint){ RASTER_PAINT_IMAGE, RASTER_SPREAD_PAD, to_surface,
		.image.source = rig_image(source.width, source.height, source.rgba) };
}

static int spread_index(int index, int size, enum raster_spread spread) {
	int place = (index % (2 * size) + 2 * size) % (2 * size);
	if (spread == RASTER_SPREAD_PAD) {
		return CLAMP(index, 0, size - 1);
	}
	return spread == RASTER_SPREAD_REPEAT ? place % size : MIN(place, 2 * size - 1 - place);
}

static struct shade pixel_at(struct source source, enum raster_spread spread, int x, int y) {
	const uint8_t *rgba = source.rgba +
		4 * (spread_index(y, source.height, spread) * source.width + spread_index(x, source.width, spread));
	struct shade straight = { { rgba[0] / 255.0, rgba[1] / 255.0, rgba[2] / 255.0, 1 } };
	return shade_mix((struct shade){ 0 }, straight, rgba[3] / 255.0);
}

// Past a radius of 2 it turns into a smoothstep.
static double tent(double offset, double radius) {
	double t = 1 - fabs(offset) / radius;
	return t - t * (1 - t) * (1 - 2 * t) * CLAMP(radius - 2, 0, 1);
}

// A tent over the full-size image, as wide along each of its axes as a pixel of the surface is.
static uint32_t filter_at(struct source source, const struct raster_paint *paint, int x, int y) {
	double p[2], right[2], below[2], radii[2], total = 0;
	paint_locate(paint, x + 0.5, y + 0.5, p);
	if (paint->image.is_nearest) {
		bool is_close = fabs(p[0] - round(p[0])) < 0.001 || fabs(p[1] - round(p[1])) < 0.001;
		return is_close ? UNKNOWN
						: shade_over_grey(pixel_at(source, paint->spread, floor(p[0]), floor(p[1])));
	}
	paint_locate(paint, x + 1.5, y + 0.5, right);
	paint_locate(paint, x + 0.5, y + 1.5, below);
	for (int i = 0; i < 2; i++) {
		radii[i] = fmax(hypot(right[i] - p[i], below[i] - p[i]), 1);
		p[i] -= 0.5;
	}
	struct shade sum = { 0 };
	for (int j = (int)ceil(p[1] - radii[1]); j < p[1] + radii[1]; j++) {
		for (int i = (int)ceil(p[0] - radii[0]); i < p[0] + radii[0]; i++) {
			double weight = tent(i - p[0], radii[0]) * tent(j - p[1], radii[1]);
			sum = shade_mix(sum, pixel_at(source, paint->spread, i, j), weight);
			total += weight;
		}
	}
	return shade_over_grey(shade_mix((struct shade){ 0 }, sum, 1 / total));
}

static void assert_filtered(struct source source, const struct raster_paint *paint, int levels) {
	struct picture expected = picture_create(WIDE, HIGH, BLACK);
	for (int i = 0; i < WIDE * HIGH; i++) {
		expected.pixels[i] = filter_at(source, paint, i % WIDE, i / WIDE);
	}
	assert_picture(render_paint(paint, WIDE, HIGH), expected, levels);
}

// Grey waves across, or down.
static struct source waves(int width, int height, double period, bool is_across) {
	uint8_t *rgba = memset(rig_allocate((size_t)width * height, 4), 255, (size_t)width * height * 4);
	for (int i = 0; i < width * height; i++) {
		int place = is_across ? i % width : i / width;
		memset(rgba + 4 * i, (int)lrint(127.5 + 127.5 * cos(2 * M_PI * place / period)), 3);
	}
	return (struct source){ width, height, rgba };
}

static void whole_pixels_are_copied_exactly(void **state) {
	struct source source = { 71, 13, random_rgba(71, 13, true) };
	struct raster_paint paint = paint_of(source, MATRIX_IDENTITY);
	for (int i = 0; i < 9; i++) {
		rig_describe("case %d", i);
		paint.spread = i % 3;
		paint.to_surface =
			matrix_multiply(matrix_translation(5 * i - 7, i - 2), matrix_rotation(30 * (i - i % 3)));
		assert_filtered(source, &paint, 0);
	}
	paint.to_surface = matrix_translation(3, 2);
	struct raster_item item = box_item((struct raster_rect){ 3, 2, 71, 13 }, &paint);
	struct picture expected = picture_create(WIDE, HIGH, GREY);
	for (int i = 0; i < 71 * 13; i++) {
		*picture_at(expected, 3 + i % 71, 2 + i / 71) = shade_over_grey(pixel_at(source, 0, i % 71, i / 71));
	}
	assert_picture(render_over_grey(NULL, &item, 1, WIDE, HIGH), expected, 0);
}

// None of these is shrunk enough, along both axes, to take a mip level.
static void noise_is_filtered_like_the_reference(void **state) {
	static const double steps[][3] = { { 1, 1, 0 }, { 0.3, 0.7, 0 }, { 0.02, 0.05, 0 }, { 1.3, 1.75, 0 },
		{ -1.6, 0.9, 0 }, { 1.1, -5, 0 }, { 2.3, 1, 0 }, { -13, 0.5, 0 }, { 0.6, 0.6, 30 },
		{ 1.5, 1.7, -100 }, { 0.8, 4, 45 }, { 1.4, 0.5, 90 }, { 0.7, 3, 270 } };
	for (size_t i = 0; i < 3 * LENGTH(steps); i++) {
		rig_describe("case %zu", i);
		const double *step = steps[i / 3];
		struct source source = { .width = random_one_in(6) ? 1 : random_int(2, 130) };
		source.height = random_int(2, 40);
		source.rgba = random_rgba(source.width, source.height, i % 2);
		struct matrix shift = random_matrix(-9, 30);
		struct raster_paint paint = paint_of(source,
			matrix_multiply(matrix_rotation(step[2]),
				(struct matrix){ 1 / step[0], 0, 0, 1 / step[1], shift.e, shift.f }));
		paint.spread = i % 3;
		// The rounding of weights adds up with their number.
		assert_filtered(source, &paint, fabs(step[0]) > 8 ? 5 : 3);
		paint.image.is_nearest = true;
		assert_filtered(source, &paint, 1);
	}
}

// Waves that are eight pixels long on the surface keep their place, and 92% or more of their contrast.
static void shrunk_images_stay_sharp(void **state) {
	static const double steps[] = { 1.9, 2.05, 3, 4.1, 7.5, 8.3, 21 };
	for (size_t i = 0; i < LENGTH(steps); i++) {
		double step = steps[i];
		rig_describe("step %g", step);
		struct raster_paint paint = paint_of(
			waves((int)(45 * step), 33, 8 * step, true), (struct matrix){ 1 / step, 0, 0, 1 / step, -2, 0 });
		struct picture picture = render_paint(&paint, 40, 1);
		for (int x = 0; x < 40; x++) {
			double level = 0.5 + 0.5 * 0.96 * cos(2 * M_PI * (x + 2.5 - 0.5 / step) / 8);
			assert_pixel(picture, x, 0, color_pack((double[]){ level, level, level }), 5);
		}
	}
}

static void fine_patterns_do_not_shimmer(void **state) {
	static const double periods[] = { 2, 3, 4.7 };
	for (int i = 0; i < 9; i++) {
		double period = periods[i % 3];
		bool is_across = i / 3 != 1;
		struct raster_paint paint =
			paint_of(waves(is_across ? 701 : 40, is_across ? 40 : 701, period, is_across), MATRIX_IDENTITY);
		// A wave is shorter than a pixel from here on. The other axis is shrunk as much, or not at all.
		for (int zoom = 0; zoom < 24; zoom++) {
			double step = period * pow(1.07, zoom), other = zoom % 2 ? step : 1;
			rig_describe("case %d, step %g", i, step);
			struct matrix shrink = is_across ? (struct matrix){ 1 / step, 0, 0, 1 / other, -8, 0 }
											 : (struct matrix){ 1 / other, 0, 0, 1 / step, 0, -8 };
			paint.to_surface = matrix_multiply(matrix_rotation(i / 3 == 2 ? 20 : 0), shrink);
			assert_filled(render_paint(&paint, 12, 12), GREY, 12);
		}
	}
}

// Each frame is 0.2% smaller than the last, which moves no pixel here by more than 1/60 of one.
static void a_slow_zoom_does_not_jump(void **state) {
	struct raster_paint paint = paint_of(waves(90, 90, 5, true), MATRIX_IDENTITY);
	struct picture before = { 0 };
	for (int frame = 0; frame < 900; frame++) {
		double step = 0.9 * pow(1.002, frame);
		rig_describe("step %g", step);
		paint.to_surface = matrix_scaling(1 / step, 1 / step);
		struct picture picture = render_paint(&paint, 8, 1);
		assert_picture(picture, frame ? before : picture, 6);
		before = picture;
	}
}

static void clear_pixels_lend_no_color(void **state) {
	uint8_t *rgba = rig_allocate(67 * 45, 4);
	for (int i = 0; i < 67 * 45; i++) {
		memcpy(rgba + 4 * i, i % 67 / 9 % 2 ? (uint8_t[]){ 255, 0, 0, 0 } : (uint8_t[]){ 128, 128, 128, 255 },
			4);
	}
	struct raster_paint paint = paint_of((struct source){ 67, 45, rgba }, MATRIX_IDENTITY);
	for (int i = -2; i < 14; i++) {
		paint.to_surface = matrix_scaling(pow(0.7, i), pow(0.7, i));
		assert_filled(render_paint(&paint, WIDE, 4), GREY, 7);
	}
}

static void the_longest_image_is_precise_at_its_end(void **state) {
	struct source source = { RASTER_MAX_TEXTURE_SIZE, 1, random_rgba(RASTER_MAX_TEXTURE_SIZE, 1, true) };
	struct raster_paint paint = paint_of(source, (struct matrix){ 9.7, 0, 0, 1, 60 - 9.7 * source.width, 0 });
	assert_filtered(source, &paint, 2);
}

static void a_refilled_image_shows_its_new_pixels(void **state) {
	static const int widths[] = { 5, 40, 3, WIDE };
	struct raster_image *image = NULL;
	for (size_t i = 0; i < LENGTH(widths); i++) {
		struct picture source = { WIDE, HIGH, (uint32_t *)random_rgba(WIDE, HIGH, true) };
		struct raster_image *before = image;
		assert_true(raster_image_refill(&image, widths[i], HIGH, source.pixels, WIDE * sizeof(uint32_t)));
		assert_true(i != 2 || image == before);
		struct raster_paint paint = { RASTER_PAINT_IMAGE, .to_surface = MATRIX_IDENTITY,
			.image.source = image };
		struct picture picture = render_paint(&paint, widths[i], HIGH);
		for (int p = 0; p < widths[i] * HIGH; p++) {
			assert_int_equal(picture.pixels[p], *picture_at(source, p % widths[i], p / widths[i]) & WHITE);
		}
	}
	raster_image_destroy(image);
}

static void any_matrix_shows_the_image_or_nothing(void **state) {
	uint8_t *white = memset(rig_allocate(37 * 21, 4), 255, 37 * 21 * 4);
	struct raster_paint paint = paint_of((struct source){ 37, 21, white }, MATRIX_IDENTITY);
	random_set_wildness(0.2f);
	for (int i = 0; i < 300; i++) {
		rig_describe("case %d", i);
		paint.to_surface = i % 5 ? random_matrix(-2, 2) : random_matrix(-0.05f, 0.05f);
		if (i % 2) {
			paint.to_surface.b = paint.to_surface.c = 0;
		}
		paint.spread = i % 3;
		paint.image.is_nearest = i % 7 == 0;
		struct picture picture = render_paint(&paint, WIDE, 2);
		assert_filled(picture, picture.pixels[0] == GREY ? GREY : WHITE, 0);
	}
}

int main(void) {
	static const struct CMUnitTest tests[] = {
		RIG_TEST(whole_pixels_are_copied_exactly),
		RIG_TEST(noise_is_filtered_like_the_reference),
		RIG_TEST(shrunk_images_stay_sharp),
		RIG_TEST(fine_patterns_do_not_shimmer),
		RIG_TEST(a_slow_zoom_does_not_jump),
		RIG_TEST(clear_pixels_lend_no_color),
		RIG_TEST(the_longest_image_is_precise_at_its_end),
		RIG_TEST(a_refilled_image_shows_its_new_pixels),
		RIG_TEST(any_matrix_shows_the_image_or_nothing),
	};
	return RIG_RUN(tests);
}
