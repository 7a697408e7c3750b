// How much work a change causes, and when the next draw is due.
#include "page_fixture.h"

// The formatter would take JSON for C.
// clang-format off

#define WORLD(id) "\"children\": [{\"type\": \"light\"}, {\"type\": \"mesh\", \"mesh\": \"m\", \"id\": \"" id "\"}]"
#define MESHES "\"meshes\": {\"m\": {\"positions\": [-1,-1,0, 1,-1,0, 0,1,0]}}"

enum arrangement { FLAT, SHUFFLED, IN_ROWS };

// A table of 40 columns, whose first 2,000 cells fill the screen. One of those is a label.
static json_t *table_of(int count, enum arrangement arrangement) {
	json_t *children = json_array();
	json_t *row = children;
	for (int i = 0; i < count; i++) {
		int cell = arrangement == SHUFFLED ? i * 7919 % count : i;
		json_t *node = parse_json(cell == 1020 ? JSON({"type": "text", "id": "label", "text": "12", "size": [48, 21]})
			: JSON({"type": "rect", "size": [48, 21], "animate": {"radius": {"to": 4, "duration": 0}}}));
		if (arrangement != IN_ROWS) {
			json_object_set_new(node, "position", json_pack("[ii]", cell % 40 * 48, cell / 40 * 21));
		} else if (i % 40 == 0) {
			row = json_array();
			json_array_append_new(children, json_pack("{ss so}", "type", "row", "children", row));
		}
		json_array_append_new(row, node);
	}
	return json_pack("{s{s[{ss sf so}]}}", "scene", "children", "type", arrangement == IN_ROWS ? "column" : "group",
		"opacity", 0.9, "children", children);
}

static void one_label_costs_no_more_on_a_larger_page(void **state) {
	resize(1920, 1080);
	for (enum arrangement arrangement = FLAT; arrangement <= IN_ROWS; arrangement++) {
		for (int count = 2000; count <= 20000; count *= 10) {
			show_json(table_of(count, arrangement));
			assert_in_range(screen.stats.items_drawn, 2000, 2100);
			update("label": {"text": "345"});
			assert_int_equal(screen.stats.nodes_placed, 1);
			assert_int_equal(screen.damage.tiles_drawn, 1);
			assert_in_range(screen.stats.items_drawn, 1, 12);
			assert_in_range(screen.stats.nodes_visited, 1, arrangement == SHUFFLED ? 300 : 120);
		}
	}
}

static void a_buffer_gets_the_changes_that_its_age_lacks(void **state) {
	show_nodes({"type": "rect", "id": "a", "size": [9, 9]},
		{"type": "rect", "id": "b", "position": [130, 70], "size": [70, 70]});
	update("a": {"fill": "red"});
	update("b": {"fill": "red"});
	assert_int_equal(screen.damage.count, 1);
	assert_memory_equal(screen.damage.rects, (&(struct raster_rect){ 128, 64, 128, 128 }), sizeof(struct raster_rect));
	static const unsigned tiles_by_age[][2] = { { 1, 0 }, { 3, 4 }, { 5, 5 }, { 7, 12 }, { FRAME_AGE_UNKNOWN, 12 } };
	for (size_t i = 0; i < LENGTH(tiles_by_age); i++) {
		assert_int_equal(try_draw(tiles_by_age[i][0]), 0);
		assert_int_equal(screen.damage.tiles_drawn, tiles_by_age[i][1]);
		assert_int_equal(screen.damage.count, 0);
	}
}

static void assert_views_drawn(uint64_t count) {
	assert_int_equal(screen.stats.views_drawn, count);
	assert_int_equal(screen.stats.raster.counters[RASTER_CLUSTERS], count);
}

static void still_views_are_not_drawn_again_for_what_is_above(void **state) {
	show_json(parse_json("{\"scene\": {" MESHES ", \"children\": [{\"type\": \"group\", \"id\": \"all\", \"children\": ["
		"{\"type\": \"view3d\", " WORLD("first") "}, {\"type\": \"text\", \"id\": \"between\", \"text\": \"a\"},"
		"{\"type\": \"view3d\", \"size\": [60, 60], " WORLD("second") "},"
		"{\"type\": \"view3d\", \"size\": [50, 50], \"rotation\": 9, " WORLD("turned") "},"
		"{\"type\": \"group\", \"opacity\": 0.5, \"children\": [{\"type\": \"view3d\", " WORLD("faded") "},"
		"{\"type\": \"image\", \"id\": \"top\", \"src\": \"plan\"}]}]}]}}"));
	assert_views_drawn(4);
	update("between": {"text": "b"});
	assert_views_drawn(0);
	update("top": {"src": "badge"}, "all": {"fill": "red"});
	assert_views_drawn(0);
	show({"layer": "above", "scene": {"background": "#0008", "children": [{"type": "text", "text": "c"}]}});
	assert_views_drawn(0);
	show({"layer": "above", "scene": {}});
	assert_views_drawn(0);
	update("second": {"scale": 0.5});
	assert_views_drawn(1);
	assert_int_equal(screen.damage.tiles_drawn, 1);
	assert_int_equal(try_draw(0), 0);
	assert_views_drawn(4);
	update("between": {"text": "d"});
	assert_views_drawn(0);
}

static void a_view_is_kept_from_the_frame_in_which_it_stops(void **state) {
	show_json(parse_json("{\"scene\": {" MESHES ", \"children\": [{\"type\": \"view3d\", \"size\": [100, 100], "
		WORLD("m") "}, {\"type\": \"text\", \"id\": \"label\", \"text\": \"a\"}]}}"));
	update("m": {"animate": {"scale": {"to": 0.5, "duration": 1}}});
	draw_at(500);
	assert_views_drawn(1);
	assert_int_equal(screen.damage.tiles_drawn, 4);
	draw_at(1000);
	assert_false(frame_is_animating(screen.stage.frame));
	update("label": {"text": "b"});
	assert_views_drawn(0);
}

static void assert_due(bool is_animating, uint64_t next_change_ns) {
	assert_int_equal(frame_is_animating(screen.stage.frame), is_animating);
	assert_int_equal(frame_next_change_ns(screen.stage.frame), next_change_ns);
}

static void an_animated_image_asks_only_for_its_frames(void **state) {
	screen.time_ns = MILLISECONDS(1000);
	show_nodes({"type": "image", "id": "i", "src": "loop"}, {"type": "image", "src": "twice", "position": [-9, 0]});
	static const struct {
		int time, next;
		uint32_t color;
	} frames[] = { { 1099, 1100, 0xff0000 }, { 1100, 1300, 0xff00 }, { 1599, 1600, 0xff }, { 7000, 7100, 0xff0000 },
		{ 1200, 1300, 0xff00 } };
	for (size_t i = 0; i < LENGTH(frames); i++) {
		draw_at(frames[i].time);
		assert_int_equal(surface_pixel(screen.surface, 0, 0), frames[i].color);
		assert_due(false, MILLISECONDS(frames[i].next));
	}
	update("i": {"src": "twice"});
	draw_at(1450);
	assert_due(false, MILLISECONDS(1500));
	draw_at(9000);
	assert_int_equal(surface_pixel(screen.surface, 0, 0), 0xff00);
	assert_due(false, UINT64_MAX);
}

static void only_what_can_show_asks_for_frames(void **state) {
	show_nodes({"type": "group", "id": "g", "visible": false, "children": [{"type": "rect", "id": "r", "size": [9, 9],
		"animate": {"rotation": {"to": 360, "duration": 1, "repeat": "forever"}}}]});
	assert_due(false, UINT64_MAX);
	update("g": {"visible": true});
	assert_due(true, UINT64_MAX);
	update("r": {"opacity": 0});
	assert_due(false, UINT64_MAX);
	update("r": {"animate": {"opacity": {"to": 1, "duration": 1}}});
	assert_due(true, MILLISECONDS(1000));
	update("r": {"animate": null});
	assert_due(false, UINT64_MAX);
}

static void assert_ending(const char *expected) {
	size_t count;
	const struct frame_ending *ending = frame_endings(screen.stage.frame, &count);
	char actual[100] = "";
	if (count > 0) {
		snprintf(actual, sizeof(actual), "%zu: %s %s %s", count, ending->layer, ending->id, ending->property);
	}
	assert_string_equal(actual, expected);
}

static void a_counted_draw_reports_each_ending_once(void **state) {
	show({"layer": "low", "scene": {"children": [
		{"type": "rect", "id": "r", "visible": false, "animate": {"scale": {"to": 2, "duration": 0.5, "repeat": 2}}},
		{"type": "rect", "animate": {"scale": {"to": 2, "duration": 0.1}}},
		{"type": "view3d", "children": [
			{"type": "camera", "id": "eye", "animate": {"fov": {"to": 9, "duration": 2}}}]}]}});
	show({"layer": "cover", "scene": {"background": "black"}});
	draw_at(999);
	assert_ending("");
	assert_due(false, MILLISECONDS(1000));
	screen.time_ns = MILLISECONDS(1000);
	assert_int_equal(try_draw(0), 0);
	assert_ending("");
	draw_at(1000);
	assert_ending("1: low r scale");
	assert_due(false, MILLISECONDS(2000));
	draw_at(2500);
	assert_ending("1: low eye fov");
	draw_at(2600);
	assert_ending("");
	assert_due(false, UINT64_MAX);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		PAGE_TEST(one_label_costs_no_more_on_a_larger_page),
		PAGE_TEST(a_buffer_gets_the_changes_that_its_age_lacks),
		PAGE_TEST(still_views_are_not_drawn_again_for_what_is_above),
		PAGE_TEST(a_view_is_kept_from_the_frame_in_which_it_stops),
		PAGE_TEST(an_animated_image_asks_only_for_its_frames),
		PAGE_TEST(only_what_can_show_asks_for_frames),
		PAGE_TEST(a_counted_draw_reports_each_ending_once),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
