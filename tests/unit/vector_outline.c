// Outlines whose shape is known, and the limits on their work.
#include "support/random.h"
#include "vector_fixture.h"

static double stroke_area(const char *data, struct stroke stroke) {
	set_path(data);
	assert_true(outline_stroke(&outline, &path, &stroke, &MATRIX_IDENTITY, VIEW));
	return outline_area();
}

static void joins_do_not_overlap(void **state) {
	const char *square = "M20 20h40v40h-40z";
	assert_float_equal(stroke_area(square, (struct stroke){ 10, .miter_limit = 1.42f }), 1600, 1e-3);
	assert_int_equal(outline.points.count, 8);
	assert_float_equal(stroke_area(square, (struct stroke){ 10, .miter_limit = 1.41f }), 1550, 1e-3);
	assert_float_equal(stroke_area(square, (struct stroke){ 10, .join = JOIN_ROUND }), 1500 + 25 * M_PI, 1);
	const char *circle = "M20 50a30 30 0 0 0 60 0a30 30 0 0 0 -60 0z";
	assert_float_equal(stroke_area(circle, (struct stroke){ .width = 10 }), 600 * M_PI, 3);
}

static void empty_subpaths_are_their_caps(void **state) {
	const char *dots = "M10 10z M30 30h0 M50 50c0 0 0 0 0 0 M70 70";
	assert_float_equal(stroke_area(dots, (struct stroke){ 10, .cap = CAP_BUTT }), 0, 1e-3);
	assert_float_equal(stroke_area(dots, (struct stroke){ 10, .cap = CAP_SQUARE }), 300, 1e-3);
	assert_float_equal(stroke_area(dots, (struct stroke){ 10, .cap = CAP_ROUND }), 75 * M_PI, 3);
	struct stroke dotted = { 10, .cap = CAP_SQUARE, .dashes = (float[]){ 0, 30 }, .dash_count = 2 };
	assert_float_equal(stroke_area("M20 20l50 50", dotted), 300, 1e-3);
	assert_true(is_covered((vec){ 20, 13.5 })); // the squares turn with the line
}

static void a_wide_curve_ends_square_to_its_tangent(void **state) {
	stroke_area("M60 50a10 10 0 0 1 -10 10", (struct stroke){ .width = 80 });
	assert_true(is_covered((vec){ 99, 50.02 }) && !is_covered((vec){ 99, 49.98 }));
	assert_true(is_covered((vec){ 21, 49.98 }) && !is_covered((vec){ 21, 50.02 }));
}

static void a_loop_joins_its_last_dash_to_its_first(void **state) {
	struct stroke stroke = { 4, 4, .dashes = (float[]){ 20 }, .dash_count = 1, .dash_offset = -30 };
	assert_float_equal(stroke_area("M20 20h40v40h-40z", stroke), 4 * 80, 1e-3);
	assert_int_equal(outline.ends.count, 4);
	assert_true(is_covered((vec){ 18.1, 18.1 }));
}

static void hairlines_are_open_runs(void **state) {
	set_path("M1 1h4v4z M0 9h10");
	assert_true(outline_hairline(&outline, &path, &(struct stroke){ 0 }, &MATRIX_IDENTITY, VIEW));
	const struct point solid[] = { { 1, 1 }, { 5, 1 }, { 5, 5 }, { 1, 1 }, { 0, 9 }, { 10, 9 } };
	assert_int_equal(outline.points.count, LENGTH(solid));
	assert_memory_equal(outline.points.items, solid, sizeof(solid));

	set_path("M0 9h8");
	struct stroke stroke = { .dashes = (float[]){ 2, 3 }, .dash_count = 2 };
	assert_true(outline_hairline(&outline, &path, &stroke, &MATRIX_IDENTITY, VIEW));
	const struct point dashed[] = { { 0, 9 }, { 2, 9 }, { 5, 9 }, { 7, 9 } };
	assert_int_equal(outline.ends.count, 2);
	assert_memory_equal(outline.points.items, dashed, sizeof(dashed));
}

static void an_edge_with_far_ends_is_in_its_place(void **state) {
	set_path("M-3e9 -1e9 L3e9 1e9 L0 1e9z");
	assert_true(outline_fill(&outline, &path, &(struct matrix){ 1, 0, 0, 1, 0, 20.5 }, VIEW));
	assert_true(is_covered((vec){ 30, 30.52 }) && !is_covered((vec){ 30, 30.48 }));
}

static void a_deep_zoom_is_exact_and_cheap(void **state) {
	set_path("M0 0Q48 0 96 96"); // y = x^2 / 96, which has a slope of 3/4 at (36, 13.5)
	const double zoom = 10000;
	struct matrix matrix = { zoom, 0, 0, zoom, 50 - 36 * zoom, 50 - 13.5 * zoom };
	vec normal = { -0.6, 0.8 }, center = { 50, 50 };
	assert_true(outline_fill(&outline, &path, &matrix, VIEW));
	assert_true(is_covered(center + 0.06 * normal) && !is_covered(center - 0.06 * normal));
	assert_in_range(outline.points.count, 3, 40);

	matrix = matrix_multiply(matrix_translation(normal[0] * zoom, normal[1] * zoom), matrix);
	assert_true(outline_stroke(&outline, &path, &(struct stroke){ 2, .cap = CAP_ROUND }, &matrix, VIEW));
	assert_true(is_covered(center + 0.06 * normal) && !is_covered(center - 0.06 * normal));
	assert_in_range(outline.points.count, 3, 500);
}

static void dashes_out_of_sight_are_counted_but_not_made(void **state) {
	path_clear(&path);
	path_add_ellipse(&path, (struct bounds){ -1e5f, 0, 1e5f, 2e5f });
	// Its top is three quarters of the way round, a little more than on a true circle.
	struct stroke stroke = { 2, .dashes = (float[]){ 10 }, .dash_count = 1, .dash_offset = -1.5e5f * M_PI };
	assert_true(outline_stroke(&outline, &path, &stroke, &(struct matrix){ 1, 0, 0, 1, 50, 50 }, VIEW));
	assert_in_range(outline.ends.count, 5, 7);
	assert_true(is_covered((vec){ 51, 50 }) && is_covered((vec){ 58.5, 50 }) && !is_covered((vec){ 61, 50 }));
}

static void the_finest_dashes_keep_their_share_of_ink(void **state) {
	struct stroke stroke = { 2, .dashes = (float[]){ 1e-9f, 3e-9f }, .dash_count = 2 };
	assert_float_equal(stroke_area("M0 50h100", stroke), 50, 0.5);
	assert_in_range(outline.ends.count, 100, 201);
	stroke.cap = CAP_SQUARE;
	assert_float_equal(stroke_area("M0 50h100", stroke), 204, 1e-3);
}

static void detail_is_limited(void **state) {
	struct stroke stroke = { 1e9f, .dashes = (float[]){ 1 }, .dash_count = 1 };
	stroke_area("M-1e9 50H1e9", stroke);
	assert_in_range(outline.points.count, 4, 2 * OUTLINE_MAX_DETAIL);
}

static void points_that_would_not_show_are_dropped(void **state) {
	path_clear(&path);
	for (int i = 0; i < 10000; i++) {
		path_line(&path, (struct point){ 0.02f * (float)i, i % 2 ? 0.0001f : 0 });
	}
	assert_true(outline_stroke(&outline, &path, &(struct stroke){ .width = 1 }, &MATRIX_IDENTITY, VIEW));
	assert_float_equal(outline_area(), 200, 0.1);
	assert_in_range(outline.points.count, 4, 100);
}

static void assert_within_guard(void) {
	const struct point *points = outline.points.items;
	struct extent guard = extent_grow((struct extent){ { 0, 0 }, { SIZE, SIZE } }, OUTLINE_GUARD);
	size_t outside = 0;
	for (size_t i = 0; i < outline.points.count; i++) {
		outside += !extent_holds(&guard, vec_from_point(points[i]));
	}
	assert_int_equal(outside, 0);
}

static void any_float_is_safe(void **state) {
	for (int seed = 0; seed < 300; seed++) {
		random_seed(seed);
		random_set_wildness(0.1f);
		float v[24];
		random_floats(v, LENGTH(v), -20, 100);
		path_clear(&path);
		path_cubic(
			&path, (struct point){ v[0], v[1] }, (struct point){ v[2], v[3] }, (struct point){ v[4], v[5] });
		struct bounds box = { v[6], v[7], v[8], v[9] };
		path_add_rect(&path, box, v);
		path_add_arc(&path, box, v[10], v[11], ARC_PIE);
		struct matrix matrix = { v[12] / 50, v[13] / 50, v[14] / 50, v[15] / 50, v[16], v[17] };
		struct stroke stroke = { v[18], v[19], seed % 3, seed / 3 % 3, &v[20], seed % 4, v[23] };
		assert_true(outline_fill(&outline, &path, &matrix, VIEW));
		assert_within_guard();
		assert_true(outline_stroke(&outline, &path, &stroke, &matrix, VIEW));
		assert_within_guard();
		assert_true(outline_hairline(&outline, &path, &stroke, &matrix, VIEW));
		assert_within_guard();
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(joins_do_not_overlap),
		cmocka_unit_test(empty_subpaths_are_their_caps),
		cmocka_unit_test(a_wide_curve_ends_square_to_its_tangent),
		cmocka_unit_test(a_loop_joins_its_last_dash_to_its_first),
		cmocka_unit_test(hairlines_are_open_runs),
		cmocka_unit_test(an_edge_with_far_ends_is_in_its_place),
		cmocka_unit_test(a_deep_zoom_is_exact_and_cheap),
		cmocka_unit_test(dashes_out_of_sight_are_counted_but_not_made),
		cmocka_unit_test(the_finest_dashes_keep_their_share_of_ink),
		cmocka_unit_test(detail_is_limited),
		cmocka_unit_test(points_that_would_not_show_are_dropped),
		cmocka_unit_test(any_float_is_safe),
	};
	return cmocka_run_group_tests(tests, NULL, finish_fixture);
}
