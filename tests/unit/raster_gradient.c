// Gradients, against SVG's definitions in double precision.
#include <math.h>

#include "support/paints.h"

enum { SIDE = 70 };

struct stops {
	const struct raster_stop *items;
	int count;
};

static const struct raster_stop red_to_blue[] = { { 0, { 1, 0, 0, 1 } }, { 1, { 0, 0, 1, 1 } } };

static struct shade ramp_at(struct stops stops, double t) {
	int next = 0;
	while (next < stops.count && stops.items[next].offset <= t) {
		next++;
	}
	const struct raster_stop *from = &stops.items[MAX(next - 1, 0)],
							 *to = &stops.items[MIN(next, stops.count - 1)];
	double share = from == to ? 0 : (t - from->offset) / (to->offset - from->offset);
	struct shade shade;
	for (int c = 3; c >= 0; c--) {
		shade.rgba[c] =
			(from->color[c] + (to->color[c] - from->color[c]) * share) * (c < 3 ? shade.rgba[3] : 1);
	}
	return shade;
}

// NaN where no circle passes.
static double place_at(const struct raster_paint *paint, double surface_x, double surface_y) {
	double p[2];
	paint_locate(paint, surface_x, surface_y, p);
	struct point from = paint->gradient.from, to = paint->gradient.to;
	double x = p[0] - from.x, y = p[1] - from.y, dx = to.x - from.x, dy = to.y - from.y;
	if (paint->kind == RASTER_PAINT_LINEAR) {
		return (x * dx + y * dy) / (dx * dx + dy * dy);
	}
	double radius = paint->gradient.from_radius, growth = paint->gradient.to_radius - radius;
	double a = dx * dx + dy * dy - growth * growth, b = x * dx + y * dy + radius * growth,
		   c = x * x + y * y - radius * radius;
	double greater = a == 0 ? c / (2 * b) : b / a + sqrt(b * b - a * c) / fabs(a);
	double lesser = a == 0 ? greater : 2 * b / a - greater;
	return radius + greater * growth >= 0 ? greater : radius + lesser * growth >= 0 ? lesser : NAN;
}

static uint32_t color_at(const struct raster_paint *paint, struct stops stops, double x, double y) {
	double t = place_at(paint, x, y);
	if (paint->spread != RASTER_SPREAD_PAD) {
		t = paint->spread == RASTER_SPREAD_REPEAT ? t - floor(t) : fabs(t - 2 * round(t / 2));
	}
	return isnan(t) ? GREY : shade_over_grey(ramp_at(stops, t));
}

static void assert_gradient(struct raster_paint paint, struct stops stops) {
	paint.gradient.ramp = rig_ramp(stops.items, stops.count);
	struct picture expected = picture_create(SIDE, SIDE, UNKNOWN);
	for (int i = 0; i < SIDE * SIDE; i++) {
		int x = i % SIDE, y = i / SIDE;
		uint32_t before = color_at(&paint, stops, x + 0.499, y + 0.4993);
		if (before == color_at(&paint, stops, x + 0.501, y + 0.5007)) {
			expected.pixels[i] = before;
		}
	}
	assert_picture(render_paint(&paint, SIDE, SIDE), expected, 2);
}

// Offsets are tenths, so some fall together.
static struct stops random_stops(void) {
	struct stops stops = { .count = random_int(1, 6) };
	struct raster_stop *items = rig_allocate(stops.count, sizeof(*items));
	bool is_opaque = random_one_in(2);
	for (int i = 0, tenths = 0; i < stops.count; i++) {
		tenths += random_int(0, 4);
		items[i].offset = (float)MIN(tenths, 10) / 10;
		random_floats(items[i].color, 4, 0, 1);
		items[i].color[3] = is_opaque ? 1 : items[i].color[3];
	}
	stops.items = items;
	return stops;
}

static struct raster_paint random_gradient(enum raster_paint_kind kind) {
	float numbers[6];
	random_floats(numbers, 6, 0, SIDE);
	struct matrix change = random_matrix(-0.4f, 0.4f);
	change.a += 1;
	change.d += 1;
	return (struct raster_paint){ kind, random_int(0, 2), change,
		.gradient = {
			NULL, { numbers[0], numbers[1] }, { numbers[2], numbers[3] }, numbers[4], numbers[5] } };
}

static void linear_gradients_match_the_reference(void **state) {
	for (int i = 0; i < 12; i++) {
		rig_describe("case %d", i);
		struct raster_paint paint = random_gradient(RASTER_PAINT_LINEAR);
		if (i % 3 != 0) {
			paint.to_surface.b = paint.to_surface.c = 0;
			paint.gradient.to.x = i % 3 == 1 ? paint.gradient.from.x : paint.gradient.to.x;
			paint.gradient.to.y = i % 3 == 2 ? paint.gradient.from.y : paint.gradient.to.y;
		}
		assert_gradient(paint, random_stops());
	}
}

static void radial_gradients_match_the_reference(void **state) {
	// The focus and its radius, for a circle of 20 around (35, 35).
	static const float foci[][3] = { { 35, 35, 0 }, { 35, 35, 9 }, { 25, 40, 0 }, { 30, 30, 4 },
		{ 15, 35, 0 }, { 15.1f, 35, 0 }, { 5, 20, 0 }, { 60, 50, 6 }, { 10, 30, 20 }, { 33, 38, 45 },
		{ 60, 35, 30 } };
	for (size_t i = 0; i < 2 * LENGTH(foci); i++) {
		rig_describe("case %zu", i);
		struct raster_paint paint = random_gradient(RASTER_PAINT_RADIAL);
		paint.gradient.from = (struct point){ foci[i / 2][0], foci[i / 2][1] };
		paint.gradient.from_radius = foci[i / 2][2];
		paint.gradient.to = (struct point){ 35, 35 };
		paint.gradient.to_radius = 20;
		assert_gradient(paint, random_stops());
	}
}

static void hard_stops_stay_sharp_on_a_wide_ramp(void **state) {
	enum { WIDE = 3840, STRIPES = WIDE / 3 };
	struct raster_stop *stops = rig_allocate(STRIPES, 2 * sizeof(*stops));
	struct picture expected = picture_create(WIDE, 1, BLACK);
	for (int i = 0; i < 2 * STRIPES; i++) {
		int stripe = i / 2;
		stops[i] = (struct raster_stop){ (float)(stripe + i % 2) / STRIPES, { stripe % 2, 0, 0, 1 } };
	}
	for (int x = 0; x < WIDE; x++) {
		expected.pixels[x] = x / 3 % 2 ? RED : BLACK;
	}
	struct raster_paint paint = { .to_surface = MATRIX_IDENTITY,
		.gradient = { .ramp = rig_ramp(stops, 2 * STRIPES), .to = { WIDE, 0 } } };
	assert_picture(render_paint(&paint, WIDE, 1), expected, 0);
}

static void degenerate_gradients_are_as_svg_says(void **state) {
	struct raster_paint paint = { RASTER_PAINT_LINEAR, RASTER_SPREAD_REPEAT, MATRIX_IDENTITY,
		.gradient = { rig_ramp(red_to_blue, 2), { 5, 5 }, { 5, 5 }, 0, 0 } };
	assert_filled(render_paint(&paint, 20, 20), BLUE, 0);
	paint.kind = RASTER_PAINT_RADIAL;
	assert_filled(render_paint(&paint, 20, 20), BLUE, 0);
	paint.gradient.from_radius = paint.gradient.to_radius = 4;
	assert_filled(render_paint(&paint, 20, 20), GREY, 0);
	paint.gradient.from_radius = 0;
	paint.to_surface.d = 0;
	assert_filled(render_paint(&paint, 20, 20), GREY, 0);
}

static void any_float_gives_a_color_of_the_ramp_or_none(void **state) {
	const struct raster_ramp *ramp = rig_ramp(red_to_blue, 2);
	random_set_wildness(0.15f);
	for (int i = 0; i < 200; i++) {
		struct raster_paint paint = random_gradient(i % 3 ? RASTER_PAINT_RADIAL : RASTER_PAINT_LINEAR);
		paint.gradient.ramp = ramp;
		struct picture picture = render_paint(&paint, SIDE, 4);
		for (int p = 0; p < SIDE * 4; p++) {
			uint32_t color = picture.pixels[p];
			if (color != GREY) {
				assert_in_range((color >> 16) + (color & 0xffff), 254, 256);
			}
		}
	}
}

int main(void) {
	static const struct CMUnitTest tests[] = {
		RIG_TEST(linear_gradients_match_the_reference),
		RIG_TEST(radial_gradients_match_the_reference),
		RIG_TEST(hard_stops_stay_sharp_on_a_wide_ramp),
		RIG_TEST(degenerate_gradients_are_as_svg_says),
		RIG_TEST(any_float_gives_a_color_of_the_ramp_or_none),
	};
	return RIG_RUN(tests);
}
