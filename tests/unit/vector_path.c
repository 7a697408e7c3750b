// Matrices, the building of paths, and SVG path data.
#include <string.h>

#include "support/check.h"
#include "support/random.h"
#include "vector/number.h"
#include "vector/path.h"

static void assert_points_near(const struct point *actual, const struct point *expected, size_t count) {
	for (size_t i = 0; i < count; i++) {
		assert_float_equal(actual[i].x, expected[i].x, 1e-3);
		assert_float_equal(actual[i].y, expected[i].y, 1e-3);
	}
}

// These two finish the path.
static void assert_path(struct path *path, const char *expected_data) {
	struct path expected = { 0 };
	struct error error;
	assert_true(path_parse(&expected, expected_data, &error));
	assert_int_equal(path->verbs.count, expected.verbs.count);
	assert_memory_equal(path->verbs.items, expected.verbs.items, expected.verbs.count);
	assert_points_near(path->points.items, expected.points.items, expected.points.count);
	path_finish(&expected);
	path_finish(path);
}

static void assert_bounds(struct path *path, struct bounds expected) {
	struct bounds box = path_bounds(path);
	assert_points_near((struct point[]){ { box.left, box.top }, { box.right, box.bottom } },
		(struct point[]){ { expected.left, expected.top }, { expected.right, expected.bottom } }, 2);
	path_finish(path);
}

static void matrices_compose_and_invert(void **state) {
	struct matrix turn_then_move = matrix_multiply(matrix_translation(10, 0), matrix_rotation(90));
	struct point moved = matrix_apply(turn_then_move, (struct point){ 1, 0 });
	assert_true(moved.x == 10 && moved.y == 1);
	assert_true(matrix_is_upright(matrix_rotation(-180)));

	struct matrix skewed = { 2, 1, -3, 0.5, 7, 8 }, inverse;
	assert_true(matrix_invert(skewed, &inverse));
	struct point there = matrix_apply(skewed, moved), back = matrix_apply(inverse, there);
	assert_points_near(&back, &moved, 1);
	assert_false(matrix_invert((struct matrix){ 1, 2, 2, 4, 0, 0 }, &inverse));
	assert_false(matrix_invert(matrix_translation(NAN, 0), &inverse));

	struct matrix stretch = matrix_multiply(matrix_scaling(-7, 2), matrix_rotation(20));
	assert_float_equal(matrix_largest_scale(matrix_multiply(matrix_rotation(33), stretch)), 7, 1e-6);
}

static void numbers_are_read_as_svg_writes_them(void **state) {
	const struct {
		const char *text, *rest;
		double value;
	} cases[] = { { "12", "", 12 }, { "-.5.5", ".5", -0.5 }, { "+3.-1", "-1", 3 }, { "10e-4,", ",", 0.001 },
		{ "1E+2", "", 100 }, { "2em", "em", 2 }, { "0x10", "x10", 0 }, { "0e999999", "", 0 },
		{ "0.2500000000000000000000000001", "", 0.25 }, { "0.00000000000000000000005e23", "", 5 } };
	double value;
	for (size_t i = 0; i < LENGTH(cases); i++) {
		assert_string_equal(number_scan(cases[i].text, &value), cases[i].rest);
		assert_true(value == cases[i].value);
	}
	const char *wrong[] = { "", ".", "-", "e1", " 1", "--1", "nan", "inf", "1e39",
		"1e99999999999999999999999" };
	for (size_t i = 0; i < LENGTH(wrong); i++) {
		assert_null(number_scan(wrong[i], &value));
	}
}

static void short_forms_mean_the_same_as_plain_ones(void **state) {
	const char *cases[][2] = {
		{ " \n", "" },
		{ "m1,2 3,4\t5 , 6", "M1 2 L4 6 L9 12" },
		{ "M1 2 3 4H5 6v1V0h-1-1", "M1 2 L3 4 L5 4 L6 4 L6 5 L6 0 L5 0 L4 0" },
		{ "M1 1l2 0zl0 2zzm1 1 1 0", "M1 1 L3 1 Z M1 1 L1 3 Z M2 2 L3 2" },
		{ "M1 1c0 1 2 1 2 0s2-1 2 0", "M1 1 C1 2 3 2 3 1 C3 0 5 0 5 1" },
		{ "M0 0q3 3 6 0t6 0", "M0 0 C2 2 4 2 6 0 C8 -2 10 -2 12 0" },
		{ "M0 0Q3 3 6 0S7 1 8 0T11 0", "M0 0 C2 2 4 2 6 0 C6 0 7 1 8 0 C8 0 9 0 11 0" },
		{ "M1 1a5 5 0 1010 0", "M1 1 A5 5 0 1 0 11 1" },
		{ "M0 0A-1 1 0 0 1 10 0", "M0 0 A5 5 0 0 1 10 0" },
		{ "M0 0A0 5 0 0 1 10 0A5 5 0 1 1 10 0", "M0 0 L10 0" },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct path path = { 0 };
		struct error error;
		assert_true(path_parse(&path, cases[i][0], &error));
		assert_path(&path, cases[i][1]);
	}
}

static void curves_have_tight_bounds(void **state) {
	const struct {
		const char *data;
		struct bounds box;
	} cases[] = {
		{ "M0 0A5 5 0 0 1 8 0", { 0, -2, 8, 0 } },
		{ "M0 0A5 5 0 0 0 8 0", { 0, 0, 8, 2 } },
		{ "M0 0A5 5 0 1 1 8 0", { -1, -8, 9, 0 } },
		{ "M0 0A5 5 0 1 0 8 0", { -1, 0, 9, 8 } },
		{ "M0 0A2 1 90 0 1 0 20", { 0, 0, 5, 20 } },
		{ "M0 0C0 4 4 4 4 0", { 0, 0, 4, 3 } },
		{ "M-9 -9M0 0Q2 -4 4 0M9 9", { 0, -2, 4, 0 } },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct path path = { 0 };
		struct error error;
		assert_true(path_parse(&path, cases[i].data, &error));
		assert_bounds(&path, cases[i].box);
	}
	assert_true(bounds_is_empty(path_bounds(&(struct path){ 0 })));
}

static void a_mistake_is_named_and_what_came_before_is_kept(void **state) {
	const char *cases[][3] = {
		{ "L1 1", "", "expected M or m at character 1 of the path data" },
		{ "M0 0 L1 1 2", "M0 0 L1 1", "expected a number at the end of the path data" },
		{ "M0 0 L1,,1", "M0 0", "expected a number at character 9 of the path data" },
		{ "M0 0 1 1 X", "M0 0 L1 1", "expected a command at character 10 of the path data" },
		{ "M0 0 Z 1 1", "M0 0 Z", "expected a command at character 8 of the path data" },
		{ "M0 0 A1 1 0 2 0 1 1", "M0 0", "expected 0 or 1 at character 13 of the path data" },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct path path = { 0 };
		struct error error;
		assert_false(path_parse(&path, cases[i][0], &error));
		assert_string_equal(error.message, cases[i][2]);
		assert_path(&path, cases[i][1]);
	}
}

static void an_arc_is_one_segment(void **state) {
	struct path path = { 0 };
	struct array ends = { 0 };
	struct error error;
	assert_true(path_parse_segments(&path, "M0 0 1 0 A1 1 0 0 1 3 0 Z", &ends, &error));
	const size_t expected[] = { 1, 2, 6, 7 };
	assert_int_equal(ends.count, LENGTH(expected));
	assert_memory_equal(ends.items, expected, sizeof(expected));
	array_finish(&ends);
	path_finish(&path);
}

static void any_text_gives_finite_points(void **state) {
	const char *words[] = { "M", "m", "l", "h", "c", "s", "q", "t", "a", "z", "\xff" };
	const char *numbers[] = { " 0", " 1", " 1", "-2.5", " 3e38", " 1e-300" };
	random_seed(1);
	for (int round = 0; round < 2000; round++) {
		char data[512], *end = stpcpy(data, "M1 1a");
		for (int i = 0; i < 60; i++) {
			end = stpcpy(end,
				random_one_in(20) ? words[random_int(0, LENGTH(words) - 1)]
								  : numbers[random_int(0, LENGTH(numbers) - 1)]);
		}
		struct path path = { 0 };
		struct error error;
		path_parse(&path, data, &error);
		const struct point *points = path.points.items;
		for (size_t i = 0; i < path.points.count; i++) {
			assert_true(isfinite(points[i].x) && isfinite(points[i].y));
		}
		path_finish(&path);
	}
}

static void shapes_start_and_turn_as_documented(void **state) {
	struct bounds box = { 0, 0, 20, 10 };
	struct path path = { 0 };
	path_add_rect(&path, box, (float[]){ 0, 30, 10, 0 });
	assert_path(&path, "M0 0 H12.5 A7.5 7.5 0 0 1 20 7.5 V7.5 A2.5 2.5 0 0 1 17.5 10 H0 V0 Z");
	path_add_ellipse(&path, box);
	assert_path(&path, "M20 5 A10 5 0 0 1 0 5 A10 5 0 0 1 20 5 Z");
	path_add_arc(&path, box, 0, 90, ARC_PIE);
	assert_path(&path, "M10 0 A10 5 0 0 1 20 5 L10 5 Z");
	path_add_arc(&path, box, 90, -270, ARC_OPEN);
	assert_path(&path, "M20 5 A10 5 0 1 0 10 10");
	path_add_arc(&path, box, 0, 400, ARC_PIE);
	assert_path(&path, "M10 0 A10 5 0 0 1 10 10 A10 5 0 0 1 10 0 Z");
	path_add_regular_polygon(&path, box, 4);
	assert_path(&path, "M10 0 20 5 10 10 0 5 Z");
}

static void an_appended_path_is_transformed(void **state) {
	struct path path = { 0 }, other = { 0 };
	struct error error;
	assert_true(path_parse(&other, "M1 1 L2 1 C2 2 3 3 1 3 Z", &error));
	path_append(&path, &other, &(struct matrix){ 2, 0, 0, 1, 0, 10 });
	path_line(&path, (struct point){ 0, 0 });
	assert_path(&path, "M2 11 L4 11 C4 12 6 13 2 13 Z L0 0");
	path_finish(&other);
}

static void subpaths_are_taken_whole(void **state) {
	struct path path = { 0 };
	struct error error;
	assert_true(path_parse(&path, "M0 0 1 0 Z M1 1 C2 2 3 3 4 4 5 5 6 6 7 7 M8 8 9 9", &error));
	struct path rest = path, front = path_take(&rest, 3), back = path_take(&rest, 3), copy = { 0 };
	assert_int_equal(rest.verbs.count, 0);
	path_append(&copy, &front, &MATRIX_IDENTITY);
	assert_path(&copy, "M0 0 1 0 Z M1 1 C2 2 3 3 4 4 5 5 6 6 7 7");
	path_append(&copy, &back, &MATRIX_IDENTITY);
	assert_path(&copy, "M8 8 9 9");
	path_finish(&path);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(matrices_compose_and_invert),
		cmocka_unit_test(numbers_are_read_as_svg_writes_them),
		cmocka_unit_test(short_forms_mean_the_same_as_plain_ones),
		cmocka_unit_test(curves_have_tight_bounds),
		cmocka_unit_test(a_mistake_is_named_and_what_came_before_is_kept),
		cmocka_unit_test(an_arc_is_one_segment),
		cmocka_unit_test(any_text_gives_finite_points),
		cmocka_unit_test(shapes_start_and_turn_as_documented),
		cmocka_unit_test(an_appended_path_is_transformed),
		cmocka_unit_test(subpaths_are_taken_whole),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
