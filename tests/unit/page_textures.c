// What a change to a texture, or to a node that is one, draws again.
#include "page_fixture.h"

// The formatter would take JSON for C.
// clang-format off
static void show_monitor(void) {
	show({"scene": {
		"textures": {"feed": {"node": "studio"}},
		"materials": {"screen": {"texture": "feed", "lighting": "none"}, "prop": {"lighting": "none"}, "other": {}},
		"children": [
			{"type": "view3d", "size": [64, 64], "children": [
				{"type": "mesh", "id": "monitor", "mesh": "box", "material": "screen"}]},
			{"type": "view3d", "position": [128, 0], "size": [64, 64], "children": [
				{"type": "mesh", "mesh": "box", "material": "other"}]},
			{"type": "group", "visible": false, "children": [
				{"type": "view3d", "id": "studio", "size": [512, 512], "children": [
					{"type": "mesh", "id": "prop", "mesh": "box", "material": "prop"}]}]}]}});
}

static bool drew_the_texture(void) {
	return screen.stats.raster.counters[RASTER_FRAGMENTS_SHADED] > 512 * 512 / 2;
}

static void a_node_is_drawn_again_only_when_it_changes(void **state) {
	show_monitor();
	assert_true(drew_the_texture());
	update("monitor": {"rotation": [0, 9, 0]});
	assert_int_equal(screen.damage.tiles_drawn, 1);
	assert_false(drew_the_texture());
	show({"materials": {"other": {"diffuse": "red"}}});
	assert_int_equal(screen.damage.tiles_drawn, 1);
	assert_false(drew_the_texture());
	show({"materials": {"prop": {"diffuse": "blue"}}});
	assert_int_equal(screen.damage.tiles_drawn, 1);
	assert_int_equal(surface_pixel(screen.surface, 32, 32), 0x0000ff);
}

static void frames_are_drawn_just_while_a_texture_moves(void **state) {
	show_monitor();
	draw_at(1);
	assert_false(frame_is_animating(screen.stage.frame));
	update("prop": {"animate": {"position": {"to": [9, 0, 0], "duration": 1, "delay": 2}}});
	assert_false(frame_is_animating(screen.stage.frame));
	assert_int_equal(frame_next_change_ns(screen.stage.frame), MILLISECONDS(2001));
	draw_at(2001);
	assert_true(frame_is_animating(screen.stage.frame));
	draw_at(3001);
	assert_int_equal(surface_pixel(screen.surface, 32, 32), 0);
	assert_false(frame_is_animating(screen.stage.frame));
	assert_int_equal(frame_next_change_ns(screen.stage.frame), UINT64_MAX);
}
// clang-format on

int main(void) {
	const struct CMUnitTest tests[] = {
		PAGE_TEST(a_node_is_drawn_again_only_when_it_changes),
		PAGE_TEST(frames_are_drawn_just_while_a_texture_moves),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
