// The values of animations: keyframes, easings, timing and transitions, and when each next needs a frame.
#include "scene_fixture.h"

#define NEVER UINT64_MAX

// The formatter would take JSON for C.
// clang-format off
static void animate(const char *property, const char *animation) {
	char params[1024];
	snprintf(params, sizeof(params),
		VIEW_OF({"type": "mesh", "id": "a", "mesh": "tri", "animate": {"%s": {%s}}}), property, animation);
	send(0, SCENE_SET, params);
}

static void slide(const char *timing) {
	char animation[256];
	snprintf(animation, sizeof(animation), JSON("from": [10, 0, 0], "to": [20, 0, 0], %s), timing);
	animate("position", animation);
}

static void assert_still(double seconds, float x, uint64_t until_ns) {
	assert_exact(x_at(seconds), x);
	assert_false(fixture.painting.is_animating);
	assert_int_equal(fixture.painting.next_change_ns, until_ns);
}

static void a_delay_shows_the_start_and_needs_no_frames(void **state) {
	slide(JSON("duration": 2, "delay": 3));
	assert_still(1, 10, SECONDS(3));
	assert_exact(x_at(4), 15);
	assert_true(fixture.painting.is_animating);
	slide(JSON("duration": 2, "delay": -0.5));
	assert_exact(x_at(0), 12.5);
}

static void rounds_go_in_each_direction(void **state) {
	static const struct { const char *timing; float first, second, end; } cases[] = {
		{ JSON("duration": 4, "repeat": 2, "direction": "reverse"), 17.5, 17.5, 10 },
		{ JSON("duration": 4, "repeat": 2, "direction": "alternate"), 12.5, 17.5, 10 },
		{ JSON("duration": 4, "repeat": 3, "direction": "alternate"), 12.5, 17.5, 20 },
		{ JSON("duration": 4, "repeat": 2, "direction": "alternate-reverse"), 17.5, 12.5, 20 },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		slide(cases[i].timing);
		assert_exact(x_at(1), cases[i].first);
		assert_exact(x_at(5), cases[i].second);
		assert_still(12, cases[i].end, NEVER);
	}
}

static void easings_have_the_values_of_css(void **state) {
	static const struct { const char *easing; double at, x; } cases[] = {
		{ "steps(4)", 0.3, 12.5 }, { "steps(4, jump-start)", 0.3, 15 }, { "steps( 4 , jump-both )", 0.3, 14 },
		{ "steps(5, jump-none)", 0.9, 20 }, { "steps(2, start)", 0, 15 },
		{ "cubic-bezier(0.5, 2, 0.5, 2)", 0.5, 26.25 }, { "cubic-bezier(1, 0, 0, 1)", 0.5, 15 },
		{ "cubic-bezier(0,0,0,0)", 0.001, 10.01 },
		{ "linear(0, 0.8, 1)", 0.25, 14 }, { "linear(0, 0.5 20% 60%, 0.6, 1)", 0.7, 15.5 },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		char timing[128];
		snprintf(timing, sizeof(timing), JSON("duration": 1, "easing": "%s"), cases[i].easing);
		slide(timing);
		assert_near(x_at(cases[i].at), cases[i].x, 1e-4);
	}
	slide(JSON("duration": 8, "easing": "steps(4)"));
	assert_still(2.5, 12.5, SECONDS(4));
}

static void an_overshoot_stays_in_range(void **state) {
	animate("opacity", JSON("from": 0.5, "to": 1, "duration": 1, "easing": "cubic-bezier(0.5, 9, 0.5, 9)"));
	assert_exact(view_at(0.5)->draws->opacity, 1);
}

static void keyframes_move_and_hold(void **state) {
	animate("position", JSON("keyframes": [[0,0,0], [8,0,0], [8,0,0], [4,0,0]], "times": [1, 2, 5, 7],
		"duration": 10, "repeat": 2, "easing": ["linear", "ease", "steps(2)"]));
	assert_still(0.5, 0, SECONDS(1));
	assert_exact(x_at(1.25), 2);
	assert_still(3, 8, SECONDS(5));
	assert_still(6.5, 6, SECONDS(7));
	assert_still(8, 4, SECONDS(10));
	assert_exact(x_at(11.5), 4);
	assert_still(20, 4, NEVER);
	animate("position", JSON("keyframes": [[0,0,0], [6,0,0], [2,0,0]], "duration": 4, "interpolation": "step"));
	assert_still(3, 6, SECONDS(4));
	assert_still(4, 2, NEVER);
}

static void a_spline_follows_its_tangents(void **state) {
	// x = t³, from 1 to 3
	animate("position", JSON("keyframes": [0, [1,0,0], [3,0,0], [27,0,0], [27,0,0], 0], "times": [1, 3],
		"interpolation": "cubic"));
	assert_near(x_at(1.5), 3.375, 1e-5);
}

static void thousands_of_keyframes_come_from_bytes(void **state) {
	static float numbers[2][5000];
	for (int i = 0; i < 5000; i++) {
		numbers[0][i] = (float)i / 4;
		numbers[1][i] = (float)(i % 7);
	}
	fixture.blob = (struct scene_bytes){ .data = numbers, .size = sizeof(numbers) };
	animate("position", JSON("times": {"src": "b", "length": 20000},
		"keyframes": {"src": "b", "offset": 20000, "components": 1}));
	assert_exact(x_at(1000.125), 3.5);
	numbers[1][9] = NAN;
	assert_refused(begin(SCENE_NODE_UPDATE, JSON({"nodes": {"a": {"animate": {"opacity": {"duration": 1,
		"keyframes": {"src": "b", "offset": 20000}}}}}})),
		"invalid_value", "nodes.a.animate.opacity.keyframes[9]: must not be NaN or infinite");
}

static void turns_keep_their_size_and_speed(void **state) {
	static const char *const turns[][2] = {
		{ "quaternion", JSON("to": [0, 0, -0.70710678, -0.70710678], "duration": 3) },
		{ "matrix", JSON("to": [0,1,0,0, -1,0,0,0, 0,0,1,0, 0,0,0,1], "duration": 3) },
	};
	for (size_t i = 0; i < LENGTH(turns); i++) {
		animate(turns[i][0], turns[i][1]);
		assert_near(view_at(1)->draws->to_world.rows[0][0], sqrt(0.75), 1e-5);
		assert_near(view_at(1)->draws->to_world.rows[1][0], 0.5, 1e-5);
	}
}

static void a_year_on_it_is_as_smooth(void **state) {
	static const char *const timings[] = { JSON("duration": 1, "repeat": "forever"),
		JSON("duration": 1, "repeat": "forever", "direction": "alternate") };
	for (size_t i = 0; i < LENGTH(timings); i++) {
		slide(timings[i]);
		assert_near(x_at(32e6 + 0.001), 10.01, 1e-5);
	}
}

static void a_transition_goes_on_from_the_screen(void **state) {
	send(0, SCENE_SET, VIEW_OF({"type": "mesh", "id": "a", "mesh": "tri", "position": [4, 0, 0],
		"transition": {"position": 2, "all": 100}}));
	assert_still(0, 4, NEVER);
	send(1, SCENE_NODE_UPDATE, JSON({"nodes": {"a": {"position": [8, 0, 0]}}}));
	send(2, SCENE_NODE_UPDATE, JSON({"nodes": {"a": {"position": [8, 0, 0]}}}));
	assert_exact(x_at(2.5), 7);
	send(2.5, SCENE_NODE_UPDATE, JSON({"nodes": {"a": {"position": null, "transition": {"duration": 7, "delay": 1}}}}));
	assert_still(3, 7, SECONDS(3.5));
	assert_exact(x_at(7), 3.5);
	send(7, SCENE_NODE_UPDATE, JSON({"nodes": {"a": {"position": [1, 0, 0], "transition": null}}}));
	assert_still(7, 1, NEVER);
}
// clang-format on

int main(void) {
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(a_delay_shows_the_start_and_needs_no_frames),
		FIXTURE_TEST(rounds_go_in_each_direction),
		FIXTURE_TEST(easings_have_the_values_of_css),
		FIXTURE_TEST(an_overshoot_stays_in_range),
		FIXTURE_TEST(keyframes_move_and_hold),
		FIXTURE_TEST(a_spline_follows_its_tangents),
		FIXTURE_TEST(thousands_of_keyframes_come_from_bytes),
		FIXTURE_TEST(turns_keep_their_size_and_speed),
		FIXTURE_TEST(a_year_on_it_is_as_smooth),
		FIXTURE_TEST(a_transition_goes_on_from_the_screen),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
