// What a page does by itself: fades, slides, expiry, marquees, clocks, anchors and scrolling.
#include "page_fixture.h"

#define pixel(x, y) surface_pixel(screen.surface, x, y)

static void assert_still_until(int64_t milliseconds) {
	assert_false(frame_is_animating(screen.stage.frame));
	assert_int_equal(
		frame_next_change_ns(screen.stage.frame), milliseconds < 0 ? UINT64_MAX : MILLISECONDS(milliseconds));
}

// Returns a copy of what the screen holds.
static uint32_t *remember(void) {
	size_t size = screen.surface.pitch * screen.surface.height;
	void *copy = malloc(size);
	assert_non_null(copy);
	return memcpy(copy, screen.surface.pixels, size);
}

static void assert_shows(uint32_t *remembered) {
	assert_memory_equal(screen.surface.pixels, remembered, screen.surface.pitch * screen.surface.height);
	free(remembered);
}

static void assert_as_if_whole(void) {
	uint32_t *partial = remember();
	assert_int_equal(try_draw(0), 0);
	assert_shows(partial);
}

// The formatter would take JSON for C.
// clang-format off
static void a_crossfade_dims_nothing_that_stays(void **state) {
	show({"scene": {"background": "#000080"}});
	show({"layer": "top", "scene": {"children": [{"type": "rect", "size": [20, 9], "fill": "#c80000"}]}});
	show({"layer": "top", "crossfade": 1, "scene": {"children": [
		{"type": "rect", "position": [10, 0], "size": [20, 9], "fill": "#c80000"}]}});
	draw_at(250);
	assert_true(frame_is_animating(screen.stage.frame));
	assert_int_equal(pixel(5, 5), 0x960020);
	assert_int_equal(pixel(15, 5), 0xc80000);
	assert_int_equal(pixel(25, 5), 0x320060);
	uint32_t *midway = remember();
	show({"layer": "top", "crossfade": 1, "scene": {}});
	assert_shows(midway);
	draw_at(1250);
	assert_int_equal(pixel(15, 5), 0x000080);
	assert_still_until(-1);
}

static void slides_go_round(void **state) {
	show_nodes({"type": "group", "slides": {"duration": 5, "fade": 1}, "children": [
		{"type": "rect", "size": [9, 9], "fill": "#c80000"}, {"type": "rect", "visible": false},
		{"type": "rect", "id": "b", "size": [99, 9], "fill": "#00c800"}]});
	assert_still_until(4000);
	static const int expected[][3] = { { 3000, 0xc80000, 0 }, { 4250, 0x963200, 0x003200 },
		{ 5000, 0x00c800, 0x00c800 }, { 9250, 0x329600, 0x009600 }, { 9750, 0x963200, 0x003200 }, { 10000, 0xc80000, 0 } };
	for (size_t i = 0; i < LENGTH(expected); i++) {
		draw_at(expected[i][0]);
		assert_int_equal(pixel(5, 5), expected[i][1]);
		assert_int_equal(pixel(90, 5), expected[i][2]);
	}
	assert_still_until(14000);
	update("b": {"visible": false});
	assert_still_until(-1);
}

static void what_expires_comes_back_when_it_is_refreshed(void **state) {
	show({"expires": 9, "scene": {"background": "blue", "children": [{"type": "column", "children": [
		{"type": "rect", "expires": 2, "size": [9, 9], "children": [{"type": "group", "id": "inside"}]},
		{"type": "rect", "size": [9, 9], "fill": "red"}]}]}});
	assert_still_until(2000);
	draw_at(2000);
	assert_int_equal(pixel(5, 5), 0xff0000);
	update("inside": {});
	assert_int_equal(pixel(5, 5), 0xffffff);
	assert_still_until(4000);
	draw_at(4000);
	assert_still_until(11000);
	draw_at(11000);
	assert_int_equal(pixel(5, 5) | pixel(99, 99), 0);
	assert_still_until(-1);
	update("inside": {});
	assert_int_equal(pixel(5, 15), 0xff0000);
	assert_as_if_whole();
}

static void an_inherited_colour_has_its_transition(void **state) {
	show_nodes({"type": "group", "fill": "#c80000", "children": [
		{"type": "rect", "id": "a", "size": [9, 9], "transition": 1}]});
	update("a": {"fill": "#0000c8"});
	draw_at(250);
	assert_int_equal(pixel(5, 5), 0x960032);
}

static void a_transform_and_a_shadow_animate(void **state) {
	show_nodes({"type": "rect", "position": [99, 9], "size": [80, 30], "transform": [0.6, 0.8, -0.8, 0.6, 0, 0],
		"shadow": {"offset": [10, 0], "color": "#f008"}});
	uint32_t *halfway = remember();
	show_nodes({"type": "rect", "position": [99, 9], "size": [80, 30], "animate": {
		"transform": {"to": [-0.28, 0.96, -0.96, -0.28, 0, 0], "duration": 2},
		"shadow": {"from": {"color": "#f008"}, "to": {"offset": [20, 0], "color": "#f008"}, "duration": 2}}});
	draw_at(1000);
	for (int i = 0; i < screen.surface.width * screen.surface.height; i++) {
		assert_in_range((pixel(i, 0) >> 16) + 2 - (halfway[i] >> 16 & 255), 0, 4);
	}
	free(halfway);
}

static void a_clip_wipes(void **state) {
	show_nodes({"type": "rect", "size": [99, 9], "clip": "M0 0H1V1z",
		"animate": {"clip": {"from": [0, 0, 0, 9], "to": [0, 0, 80, 9], "duration": 1}}});
	draw_at(500);
	assert_int_equal(pixel(39, 5), 0xffffff);
	assert_int_equal(pixel(40, 5), 0);
}

static void a_marquee_moves_only_what_does_not_fit(void **state) {
	static const struct { const char *text; int step; } cases[] = {
		{ "Platform four is closed", -20 }, { "הרציף הרביעי סגור עד מחר", 20 } };
	show_nodes({"type": "text", "id": "a", "position": [50, 0], "size": [90, 0], "overflow": "marquee",
		"marquee_speed": 40, "text": "Fits"});
	assert_still_until(-1);
	for (size_t i = 0; i < LENGTH(cases); i++) {
		const int start = (int)(screen.time_ns / MILLISECONDS(1));
		show_json(json_pack("{s{s{ss}}}", "nodes", "a", "text", cases[i].text));
		assert_still_until(start + 1000);
		uint32_t *before = remember();
		draw_at(start + 1500);
		assert_true(frame_is_animating(screen.stage.frame));
		show_json(json_pack("{s{s{ss}}}", "nodes", "a", "text", cases[i].text));
		uint32_t ink = 0;
		for (int y = 0; y < 24; y++) {
			assert_int_equal(pixel(49, y) | pixel(140, y), 0);
			for (int x = 70; x < 120; x++) {
				assert_int_equal(pixel(x + cases[i].step, y), before[y * screen.surface.width + x] & 0xffffff);
				ink |= pixel(x, y);
			}
		}
		assert_int_equal(ink, 0xffffff);
		free(before);
	}
}

static void a_clock_wakes_for_its_text_and_follows_summer_time(void **state) {
	const int64_t change_ns = INT64_C(1711846800) * 1000000000; // 2024-03-31 01:00 UTC
	show_nodes({"type": "text", "text": "03:00 CEST"});
	uint32_t *summer = remember();
	frame_set_wall_clock(screen.stage.frame, change_ns - (int64_t)MILLISECONDS(90500));
	show_nodes({"type": "text", "id": "a", "clock": {"format": "%H:%M %Z", "time_zone": "Europe/Paris"}});
	assert_still_until(30500);
	draw_at(30499);
	assert_int_equal(screen.damage.count, 0);
	draw_at(30500);
	assert_still_until(90500);
	frame_set_wall_clock(screen.stage.frame, change_ns - (int64_t)MILLISECONDS(30500));
	draw_at(30500);
	assert_shows(summer);
	update("a": {"clock": {"format": "%A", "time_zone": "Asia/Kathmandu"}});
	assert_still_until(30500 + (17 * 60 + 15) * 60000);
	update("a": {"clock": null});
	assert_still_until(-1);
}

static void a_label_follows_its_anchor_in_the_same_frame(void **state) {
	show_nodes({"type": "rect", "id": "label", "anchor": "ball", "position": [-2, -2], "size": [4, 4]},
		{"type": "rect", "anchor": "view", "anchor_point": [0, 1, 0], "size": [4, 4], "fill": "red"},
		{"type": "view3d", "id": "view", "position": [20, 10], "size": [200, 100], "children": [
			{"type": "camera", "position": [0, 0, 5], "fov": 90},
			{"type": "group", "id": "ball", "animate": {"position": {"to": [8, 0, 0], "duration": 1}}}]});
	assert_int_equal(pixel(120, 60), 0xffffff);
	assert_int_equal(pixel(121, 51), 0xff0000);
	draw_at(500);
	assert_int_equal(pixel(160, 60), 0xffffff);
	assert_as_if_whole();
	update("ball": {"position": [0, 0, 6]});
	assert_int_equal(pixel(160, 60) | pixel(120, 60), 0);
	update("ball": {"position": null});
	assert_int_equal(pixel(120, 60), 0xffffff);
}

static void an_image_keeps_its_shape_along_a_side_of_zero(void **state) {
	show_nodes({"type": "image", "src": "wide", "size": [40, 0], "filter": "nearest"});
	assert_int_equal(pixel(39, 19), 0x0000ff);
	assert_int_equal(pixel(39, 20), 0);
}

// Rows are 10 high, and the colour of each is its number.
static void show_list(int count) {
	json_t *params = parse_json(JSON({"scene": {"children": [{"type": "column", "id": "list", "size": [99, 150], "clip": true}]}}));
	json_t *rows = json_array();
	for (int i = 0; i < count; i++) {
		json_array_append_new(rows, json_pack("{ss so s[ii] so}", "type", "rect", "id", json_sprintf("r%d", i),
			"size", 50, 10, "fill", json_sprintf("#%06x", i)));
	}
	json_object_set_new(json_array_get(json_object_get(json_object_get(params, "scene"), "children"), 0), "children", rows);
	show_json(params);
}

static void scrolling_places_only_what_shows(void **state) {
	show_list(20000);
	update("list": {"scroll_offset": [0, 123450]});
	assert_in_range(screen.stats.nodes_visited, 15, 300);
	assert_int_equal(pixel(5, 25), 12347);
	update("r7": {"position": [50, 123380]}, "r19000": {"fill": "red"});
	assert_int_equal(pixel(55, 5), 7);
	update("list": {"scroll_offset": [0, 190000]});
	assert_int_equal(pixel(5, 5), 0xff0000);
	assert_as_if_whole();
}

static void edit(enum scene_method method, const char *text) {
	json_t *params = parse_json(text);
	struct scene_transaction *transaction = scene_transaction_create(screen.stage.scene);
	assert_true(scene_transaction_add(transaction, method, params));
	if (!scene_transaction_prepare(transaction, NULL, NULL, &screen.stage.error)) {
		fail_msg("%s", screen.stage.error.text.message);
	}
	assert_int_equal(scene_transaction_commit(transaction), SCENE_COMMITTED);
	frame_update(screen.stage.frame, screen.time_ns);
	json_decref(params);
	assert_int_equal(try_draw(1), 0);
}

static void an_edit_redraws_only_what_it_moves(void **state) {
	show_list(64);
	edit(SCENE_NODE_REMOVE, JSON({"ids": ["r13"]}));
	assert_int_equal(screen.damage.tiles_drawn, 1);
	assert_int_equal(pixel(5, 135), 14);
	assert_as_if_whole();
	edit(SCENE_NODE_ADD, JSON({"nodes": [{"type": "rect", "position": [200, 0], "size": [9, 9]}]}));
	assert_int_equal(screen.damage.tiles_drawn, 1);
	assert_in_range(screen.stats.nodes_placed, 1, 3);
	assert_as_if_whole();
}
// clang-format on

int main(void) {
	const struct CMUnitTest tests[] = {
		PAGE_TEST(a_crossfade_dims_nothing_that_stays),
		PAGE_TEST(slides_go_round),
		PAGE_TEST(what_expires_comes_back_when_it_is_refreshed),
		PAGE_TEST(an_inherited_colour_has_its_transition),
		PAGE_TEST(a_transform_and_a_shadow_animate),
		PAGE_TEST(a_clip_wipes),
		PAGE_TEST(a_marquee_moves_only_what_does_not_fit),
		PAGE_TEST(a_clock_wakes_for_its_text_and_follows_summer_time),
		PAGE_TEST(a_label_follows_its_anchor_in_the_same_frame),
		PAGE_TEST(an_image_keeps_its_shape_along_a_side_of_zero),
		PAGE_TEST(scrolling_places_only_what_shows),
		PAGE_TEST(an_edit_redraws_only_what_it_moves),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
