// The values that animations take, and when a scene is still.
#include "scene_fixture.h"

// The formatter would take JSON for C.
// clang-format off

static void set_slide(double seconds, const char *timing) {
	char params[512];
	snprintf(params, sizeof(params),
		VIEW_OF({"type": "mesh", "id": "a", "mesh": "tri", "position": [10, 0, 0],
			"animate": {"position": {"to": [20, 0, 0], %s}}}), timing);
	send(seconds, SCENE_SET, params);
}

static void runs_from_the_first_frame_and_holds_the_end(void **state) {
	set_slide(100, JSON("duration": 2, "repeat": 2));
	assert_exact(x_at(99), 10);
	assert_int_equal(fixture.painting.next_change_ns, SECONDS(100));
	const double expected[][2] = { { 100, 10 }, { 100.5, 12.5 }, { 102, 10 }, { 103, 15 } };
	for (size_t i = 0; i < LENGTH(expected); i++) {
		assert_exact(x_at(expected[i][0]), expected[i][1]);
		assert_true(fixture.painting.is_animating);
	}
	assert_exact(x_at(104), 20);
	assert_false(fixture.painting.is_animating);
	assert_exact(x_at(1e6), 20);
	assert_exact(x_at(101), 15);
}

static void no_duration_is_a_jump(void **state) {
	set_slide(0, JSON("duration": 0, "repeat": "forever"));
	assert_exact(x_at(0), 20);
	assert_false(fixture.painting.is_animating);
}

static void is_exact_after_months(void **state) {
	const double month = 30 * 24 * 3600;
	set_slide(month, JSON("duration": 0.1, "repeat": "forever"));
	assert_exact(x_at(3 * month), 10);
	assert_near(x_at(3 * month + 0.025), 12.5, 1e-5);
}

static double cubic(double a, double b, double t) {
	return 3 * a * t * pow(1 - t, 2) + 3 * b * t * t * (1 - t) + pow(t, 3);
}

static void easings_follow_the_curves_of_css(void **state) {
	static const struct {
		const char *timing;
		double x1, y1, x2, y2;
	} curves[] = {
		{ JSON("duration": 1, "easing": "linear"), 0, 0, 1, 1 },
		{ JSON("duration": 1, "easing": "ease"), 0.25, 0.1, 0.25, 1 },
		{ JSON("duration": 1, "easing": "ease-in"), 0.42, 0, 1, 1 },
		{ JSON("duration": 1, "easing": "ease-out"), 0, 0, 0.58, 1 },
		{ JSON("duration": 1, "easing": "ease-in-out"), 0.42, 0, 0.58, 1 },
	};
	for (size_t i = 0; i < LENGTH(curves); i++) {
		set_slide(0, curves[i].timing);
		for (int step = 0; step <= 5000; step++) {
			double t = step / 5000.0;
			assert_near(x_at(cubic(curves[i].x1, curves[i].x2, t)),
				10 + 10 * cubic(curves[i].y1, curves[i].y2, t), 1e-4);
		}
	}
	set_slide(0, JSON("duration": 1, "easing": "step-start"));
	assert_exact(x_at(0.1), 20);
	set_slide(0, JSON("duration": 1, "easing": "step-end"));
	assert_exact(x_at(0.9), 10);
}

static void a_new_animation_starts_from_the_screen_and_leaves_the_others(void **state) {
	set_slide(0, JSON("duration": 10));
	send(1, SCENE_NODE_UPDATE, JSON({"nodes": {"a": {"animate": {"opacity": {"to": 0.5, "duration": 8}}}}}));
	assert_exact(x_at(2), 12);
	send(5, SCENE_NODE_UPDATE,
		JSON({"nodes": {"a": {"animate": {"position": {"to": null, "duration": 2}}}}}));
	assert_exact(x_at(5), 15);
	assert_exact(view_at(5)->draws->opacity, 0.75);
	assert_exact(x_at(6), 7.5);
	assert_exact(x_at(20), 0);
}

static void a_value_set_beside_an_animation_is_its_start(void **state) {
	set_slide(0, JSON("duration": 10));
	send(5, SCENE_NODE_UPDATE,
		JSON({"nodes": {"a": {"animate": {"position": {"to": [4, 0, 0], "duration": 2}},
			"position": [2, 0, 0]}}}));
	assert_exact(x_at(6), 3);
}

static void setting_or_null_ends_it(void **state) {
	static const struct {
		const char *update;
		float x;
	} cases[] = {
		{ JSON({"nodes": {"a": {"position": [3, 0, 0]}}}), 3 },
		{ JSON({"nodes": {"a": {"position": null}}}), 0 },
		{ JSON({"nodes": {"a": {"animate": {"position": null}}}}), 15 },
		{ JSON({"nodes": {"a": {"animate": null}}}), 15 },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		set_slide(0, JSON("duration": 10, "repeat": "forever"));
		send(5, SCENE_NODE_UPDATE, cases[i].update);
		assert_exact(x_at(7), cases[i].x);
		assert_false(fixture.painting.is_animating);
	}
}

static void what_is_hidden_needs_no_frames_unless_it_moves_the_camera(void **state) {
	send(0, SCENE_SET, VIEW_OF({"type": "group", "visible": false, "children": [
		{"type": "group", "animate": {"scale": {"to": 2, "duration": 9}}},
		{"type": "group", "id": "boom", "children": [{"type": "camera"}]}]}));
	paint(1);
	assert_false(fixture.painting.is_animating);
	send(1, SCENE_NODE_UPDATE,
		JSON({"nodes": {"boom": {"animate": {"position": {"to": [8, 0, 0], "duration": 8}}}}}));
	assert_exact(view_at(2)->camera.to_eye.rows[0][3], -1);
	assert_true(fixture.painting.is_animating);
	send(2, SCENE_NODE_UPDATE, JSON({"nodes": {"view": {"visible": false}}}));
	paint(3);
	assert_false(fixture.painting.is_animating);
}

static void a_view_animates_from_the_size_of_the_page(void **state) {
	send(0, SCENE_SET, VIEW_OF({"type": "camera"}));
	send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"view": {"animate": {"size": {"to": [100, 20], "duration": 2},
		"position": {"to": [-10, 40], "duration": 2}, "ambient": {"to": "red", "duration": 2}}}}}));
	const struct raster_item *item = paint(1);
	assert_memory_equal(&item->rect, (&(struct raster_rect){ -5, 20, 150, 60 }), sizeof(item->rect));
	assert_near(item->view->ambient[0], 0.6, 1e-6);
	assert_near(item->view->ambient[1], 0.1, 1e-6);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(runs_from_the_first_frame_and_holds_the_end),
		FIXTURE_TEST(no_duration_is_a_jump),
		FIXTURE_TEST(is_exact_after_months),
		FIXTURE_TEST(easings_follow_the_curves_of_css),
		FIXTURE_TEST(a_new_animation_starts_from_the_screen_and_leaves_the_others),
		FIXTURE_TEST(a_value_set_beside_an_animation_is_its_start),
		FIXTURE_TEST(setting_or_null_ends_it),
		FIXTURE_TEST(what_is_hidden_needs_no_frames_unless_it_moves_the_camera),
		FIXTURE_TEST(a_view_animates_from_the_size_of_the_page),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
