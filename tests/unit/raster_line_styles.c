// Wide, stippled and smooth lines.
#include <math.h>

#include "support/shapes.h"

struct place {
	double x, y;
};

static struct picture render_path(
	const struct place *places, size_t count, bool is_strip, struct raster_state style, int samples) {
	struct shape shape = shape_create(RASTER_LINES, count);
	for (size_t i = 1; i < 2 * count - 1; i++) {
		shape_add(&shape, vertex_at_pixel(places[i / 2].x, places[i / 2].y, 1 + (int)(i / 2 % 2)));
	}
	struct raster_mesh_data data = shape_data(shape, 0);
	data.is_strip = is_strip;
	struct raster_material *material = rig_material(RED, 1);
	material->state = style;
	return render_mesh(rig_mesh(&data), material, samples);
}

static void an_aliased_line_has_its_rounded_width_in_each_column(void **state) {
	for (int i = 0; i < 12; i++) {
		struct place ends[] = { { i % 2 ? 10 : 140, random_float(20, 110) },
			{ i % 2 ? 140 : 10, random_float(20, 110) } };
		float width = 0.3f + 1.7f * (float)i;
		struct picture picture = render_path(ends, 2, false, (struct raster_state){ .line_width = width }, 1);
		for (int x = 0; x < WIDTH; x++) {
			int lit = 0;
			for (int y = 0; y < HEIGHT; y++) {
				lit += *picture_at(picture, x, y) == RED;
			}
			assert_int_equal(lit, x >= 10 && x < 140 ? MAX(lroundf(width), 1) : 0);
		}
	}
}

// How far a place is outside a line's rectangle.
static double distance_outside(const struct place ends[2], double width, double x, double y) {
	double run = ends[1].x - ends[0].x, rise = ends[1].y - ends[0].y, length = sqrt(run * run + rise * rise);
	x -= (ends[0].x + ends[1].x) / 2;
	y -= (ends[0].y + ends[1].y) / 2;
	return fmax(
		fabs(x * run + y * rise) / length - length / 2, fabs(x * rise - y * run) / length - width / 2);
}

static uint32_t sample_rectangle(const struct place ends[2], double width, int x, int y, int samples) {
	double share = 0;
	for (int i = 0; i < samples; i++) {
		const int *position = sample_position(samples, i);
		double outside = distance_outside(ends, width, x + position[0] / 16.0, y + position[1] / 16.0);
		if (fabs(outside) < 0.01) {
			return UNKNOWN;
		}
		share += (outside < 0) / (double)samples;
	}
	return color_pack((double[]){ share, 0, 0 });
}

static uint32_t integrate_rectangle(const struct place ends[2], double width, int x, int y) {
	enum { POINTS = 987, TURN = 610 }; // a Fibonacci lattice
	double share = 0, outside = distance_outside(ends, width, x + 0.5, y + 0.5);
	if (fabs(outside) > 0.75) {
		return outside < 0 ? RED : BLACK;
	}
	for (int i = 0; i < POINTS; i++) {
		share +=
			distance_outside(ends, width, x + (i + 0.5) / POINTS, y + (i * TURN % POINTS + 0.5) / POINTS) < 0;
	}
	// The ends are only nearly exact.
	bool is_end = distance_outside(ends, 1000, x + 0.5, y + 0.5) > -0.75;
	return is_end ? UNKNOWN : color_pack((double[]){ share / POINTS, 0, 0 });
}

static void check_rectangles(bool is_smooth) {
	static const float widths[] = { 0.4f, 1, 2.5f, 30 };
	for (int i = 0; i < 8; i++) {
		double angle = i ? random_float(0, 7) : 0, width = widths[i % 4];
		struct place ends[] = { { 70 + 60 * cos(angle), 64.3 + 60 * sin(angle) },
			{ 70 - 60 * cos(angle), 64.3 - 60 * sin(angle) } };
		int samples = is_smooth ? 1 << i / 2 : 2 << i % 3;
		struct picture expected = picture_create(WIDTH, HEIGHT, BLACK);
		for (int k = 0; k < WIDTH * HEIGHT; k++) {
			expected.pixels[k] = is_smooth ? integrate_rectangle(ends, width, k % WIDTH, k / WIDTH)
										   : sample_rectangle(ends, width, k % WIDTH, k / WIDTH, samples);
		}
		rig_describe("line %d", i);
		struct raster_state style = { .line_width = (float)width, .has_smooth_lines = is_smooth };
		assert_picture(render_path(ends, 2, false, style, samples), expected, is_smooth ? 4 : 1);
	}
}

static void a_multisampled_line_is_a_rectangle(void **state) {
	check_rectangles(false);
}

static void a_smooth_line_covers_each_pixel_by_its_area(void **state) {
	check_rectangles(true);
}

enum { PATTERN = 0x1c4f };

static uint32_t stipple_at(int count, int factor) {
	return PATTERN >> count / factor % 16 & 1 ? RED : BLACK;
}

static void stipple_counts_pixels_along_a_strip_and_restarts_with_each_line_otherwise(void **state) {
	enum { LINES = 70, STEP = 2 }; // more than one cluster's
	for (int i = 0; i < 16; i++) {
		bool is_strip = i & 1, is_backwards = i & 2;
		int factor = 1 + i % 3;
		struct place places[LINES + 1];
		for (int k = 0; k <= LINES; k++) {
			places[k] = (struct place){ is_backwards ? (LINES - k) * STEP : k * STEP, 20.5 };
		}
		struct raster_state style = {
			.stipple = PATTERN, .stipple_factor = (uint16_t)factor, .has_smooth_lines = i & 4
		};
		struct picture picture = render_path(places, LINES + 1, is_strip, style, i & 8 ? 4 : 1);
		rig_describe("case %d", i);
		for (int count = 0; count < LINES * STEP; count++) {
			assert_pixel(picture, is_backwards ? LINES * STEP - 1 - count : count, 20,
				stipple_at(is_strip ? count : count % STEP, factor), 1);
		}
	}
}

static void aliased_stipple_steps_along_the_major_axis_however_wide(void **state) {
	struct place places[] = { { 0, 20 }, { 100, 50 }, { 120, 130 } };
	struct raster_state style = { .line_width = 25, .stipple = PATTERN, .stipple_factor = 2 };
	struct picture picture = render_path(places, 3, true, style, 1);
	for (int step = 0; step < 80; step++) {
		assert_pixel(picture, step, 25 + step * 3 / 10, stipple_at(step, 2), 0);
		assert_pixel(picture, 105 + step / 4, 50 + step, stipple_at(100 + step, 2), 0);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(an_aliased_line_has_its_rounded_width_in_each_column),
		RIG_TEST(a_multisampled_line_is_a_rectangle),
		RIG_TEST(a_smooth_line_covers_each_pixel_by_its_area),
		RIG_TEST(stipple_counts_pixels_along_a_strip_and_restarts_with_each_line_otherwise),
		RIG_TEST(aliased_stipple_steps_along_the_major_axis_however_wide),
	};
	return RIG_RUN(tests);
}
