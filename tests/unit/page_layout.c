// Where nodes land, and what their pixels are.
#include "page_fixture.h"

// The formatter would take JSON for C.
// clang-format off

enum { R = 0xff0000, G = 0x00ff00, B = 0x0000ff, WHITE = 0xffffff };

// The pixels of one colour fill this rectangle, and are nowhere else.
static void assert_block(uint32_t color, int left, int top, int width, int height) {
	for (int y = 0; y < screen.surface.height; y++) {
		for (int x = 0; x < screen.surface.width; x++) {
			bool is_inside = x >= left && x < left + width && y >= top && y < top + height;
			if (is_inside != (surface_pixel(screen.surface, x, y) == color)) {
				fail_msg("%06x at %d, %d: pixel %d, %d is %06x", color, left, top, x, y,
					surface_pixel(screen.surface, x, y));
			}
		}
	}
}

static void assert_pixel(int x, int y, uint32_t color) {
	for (int shift = 0; shift < 24; shift += 8) {
		if (abs((int)(surface_pixel(screen.surface, x, y) >> shift & 255) - (int)(color >> shift & 255)) > 1) {
			fail_msg("pixel %d, %d is %06x, not %06x", x, y, surface_pixel(screen.surface, x, y), color);
		}
	}
}

static void a_row_lines_up_its_visible_children(void **state) {
	show_nodes({"type": "row", "id": "row", "position": [10, 20], "gap": 4, "padding": [1, 2, 3, 5], "children": [
		{"type": "rect", "id": "r", "size": [10, 30], "fill": "red"},
		{"type": "rect", "size": [50, 50], "visible": false},
		{"type": "rect", "id": "g", "size": [20, 10], "fill": "lime"},
		{"type": "path", "d": "M100 100h6v6h-6z", "position": [0, 2], "fill": "blue"}]});
	assert_block(R, 15, 21, 10, 30);
	assert_block(G, 29, 21, 20, 10);
	assert_block(B, 53, 23, 6, 6);
	update("row": {"align": "center"});
	assert_block(G, 29, 31, 20, 10);
	update("row": {"align": "end"}, "r": {"size": [14, 40]});
	assert_block(G, 33, 51, 20, 10);
	update("r": {"visible": false});
	assert_block(G, 15, 21, 20, 10);
}

static void a_column_shares_out_its_spare_room(void **state) {
	show_nodes({"type": "column", "id": "c", "size": [50, 100], "align": "end", "justify": "center", "children": [
		{"type": "rect", "size": [10, 10], "fill": "red"},
		{"type": "row", "padding": 5, "children": [{"type": "rect", "size": [10, 10], "fill": "lime"}]},
		{"type": "rect", "size": [10, 10], "fill": "blue"}]});
	assert_block(R, 40, 30, 10, 10);
	assert_block(G, 35, 45, 10, 10);
	update("c": {"justify": "end"});
	assert_block(R, 40, 60, 10, 10);
	update("c": {"justify": "space-between"});
	assert_block(R, 40, 0, 10, 10);
	assert_block(G, 35, 45, 10, 10);
	assert_block(B, 40, 90, 10, 10);
}

static void a_long_row_shifts_from_the_child_that_grew(void **state) {
	json_t *children = json_array();
	for (int i = 0; i < 100; i++) {
		json_array_append_new(children, json_pack("{ss so s[ii] ss}", "type", "rect", "id", json_sprintf("%d", i),
			"size", 1, 5, "fill", i == 99 ? "red" : "white"));
	}
	show_json(json_pack("{s{s[{ss si so}]}}", "scene", "children", "type", "row", "gap", 1, "children", children));
	assert_block(R, 198, 0, 1, 5);
	update("70": {"size": [11, 5]});
	assert_block(R, 208, 0, 1, 5);
	assert_in_range(screen.stats.nodes_placed, 30, 31);
}

static void nodes_turn_and_scale_about_their_origin(void **state) {
	show_nodes({"type": "rect", "id": "r", "position": [100, 100], "size": [40, 20], "fill": "red", "rotation": 90});
	assert_block(R, 110, 90, 20, 40);
	update("r": {"origin": [0, 0]});
	assert_block(R, 80, 100, 20, 40);
	update("r": {"scale": [2, 1]});
	assert_block(R, 80, 100, 20, 80);
	update("r": {"origin": null, "rotation": 0, "transform": [1, 0, 0, 2, 10, 0]});
	assert_block(R, 90, 100, 80, 40);
	update("r": {"scale": 1, "transform": null, "origin": [0, 0], "shear": [45, 0]});
	assert_pixel(155, 118, R);
	assert_pixel(105, 118, 0);
}

static void the_centre_of_a_group_follows_its_content(void **state) {
	show_nodes({"type": "group", "rotation": 180, "children": [
		{"type": "rect", "position": [20, 20], "size": [10, 10], "fill": "red"},
		{"type": "rect", "id": "g", "position": [50, 40], "size": [10, 10], "fill": "lime"}]});
	assert_block(R, 50, 40, 10, 10);
	update("g": {"position": [150, 140]});
	assert_block(R, 150, 140, 10, 10);
	assert_block(G, 20, 20, 10, 10);
}

static void a_rect_with_no_size_wraps_its_children(void **state) {
	show_nodes({"type": "rect", "position": [5, 5], "fill": "red", "children": [
		{"type": "row", "padding": 4, "children": [{"type": "group", "id": "g", "size": [20, 10]}]}]});
	assert_block(R, 5, 5, 28, 18);
	update("g": {"size": [70, 10]});
	assert_block(R, 5, 5, 78, 18);
}

static void a_page_is_fitted_centred_and_clipped(void **state) {
	show({"scene": {"size": [32, 48], "background": "blue", "children": [
		{"type": "rect", "position": [-9, 1], "size": [99, 2], "fill": "red"},
		{"type": "rect", "position": [16, 24], "size": "page", "fill": "lime"}]}});
	assert_block(R, 64, 4, 128, 8);
	assert_block(G, 128, 96, 64, 96);
	assert_pixel(0, 0, B);
	resize(64, 192);
	draw_at(0);
	assert_block(R, 0, 50, 64, 4);
}

static void images_fit_their_boxes(void **state) {
	show_nodes({"type": "image", "id": "i", "src": "wide", "position": [50, 50], "filter": "nearest"});
	assert_block(B, 51, 50, 1, 1);
	update("i": {"size": [40, 40]});
	assert_block(B, 70, 60, 20, 20);
	update("i": {"fit": "cover", "size": [20, 40]});
	assert_block(B, 60, 50, 10, 40);
	update("i": {"fit": "none"});
	assert_block(B, 60, 69, 1, 1);
	update("i": {"fit": "fill", "size": [10, 7]});
	assert_block(B, 55, 50, 5, 7);
	update("i": {"fit": null, "size": [40, 40], "src": "plan", "fill": "blue"});
	assert_block(R, 50, 60, 20, 20);
	update("i/part": {"fill": "lime"});
	assert_block(G, 50, 60, 20, 20);
	assert_block(0x008000, 70, 70, 20, 10);
}

static void a_contained_image_paint_leaves_the_rest_of_its_shape_bare(void **state) {
	show_nodes({"type": "group", "fill": {"type": "image", "src": "wide", "fit": "contain", "filter": "nearest"},
		"children": [{"type": "rect", "id": "r", "size": [40, 40]}, {"type": "text", "id": "t", "visible": false,
			"text": "HHHHHH", "size": [400, 60], "font_size": 40}]});
	assert_block(B, 20, 10, 20, 20);
	update("r": {"position": [80, 80], "rotation": 45});
	assert_pixel(107, 107, B);
	assert_pixel(114, 93, 0);
	// The picture starts at 140, in the middle of the text's box.
	update("r": {"visible": false}, "t": {"visible": true});
	for (int i = 0; i < 140 * 60; i++) {
		assert_pixel(i % 140, i / 140, 0);
	}
}

static void paint_is_inherited_from_parents_and_uses(void **state) {
	show_nodes({"type": "group", "id": "g", "fill": "red", "children": [{"type": "rect", "id": "r", "size": [9, 9]}]},
		{"type": "use", "id": "u", "node": "r", "position": [100, 100], "fill": "lime"},
		{"type": "group", "visible": false, "children": [{"type": "rect", "id": "other", "size": [3, 3]}]});
	assert_block(R, 0, 0, 9, 9);
	assert_block(G, 100, 100, 9, 9);
	update("g": {"fill": "blue"}, "r": {"position": [1, 2]});
	assert_block(B, 1, 2, 9, 9);
	assert_block(G, 101, 102, 9, 9);
	update("u": {"node": "other"});
	assert_block(G, 100, 100, 3, 3);
}

static void a_shape_keeps_its_paint_to_itself(void **state) {
	show_nodes({"type": "group", "id": "g", "fill": "lime", "children": [
		{"type": "rect", "size": [40, 40], "fill": "red", "stroke": "blue", "stroke_width": 2, "children": [
			{"type": "rect", "id": "r", "position": [10, 10], "size": [9, 9]}]}]});
	assert_block(G, 10, 10, 9, 9);
	update("g": {"fill": null});
	assert_block(0xffffff, 10, 10, 9, 9);
	update("r": {"animate": {"fill": {"to": "black", "duration": 1, "easing": "step-end"}}});
	assert_block(0xffffff, 10, 10, 9, 9);
}

static void opacity_fades_as_one_picture_and_takes_a_group_only_if_it_must(void **state) {
	show_nodes({"type": "group", "opacity": 0.5, "children": [
		{"type": "rect", "id": "r", "position": [10, 10], "size": [20, 20], "fill": "red", "stroke_width": 4}]});
	assert_pixel(11, 11, 0x800000);
	assert_int_equal(screen.stats.items_drawn, 1);
	update("r": {"stroke": "blue"});
	assert_pixel(11, 11, 0x000080);
	assert_int_equal(screen.stats.items_drawn, 4);
}

static void clips_and_masks_cut_a_node_and_its_children(void **state) {
	show_nodes({"type": "group", "id": "g", "position": [10, 10], "size": [40, 40], "clip": true, "children": [
			{"type": "rect", "position": [-50, -50], "size": [200, 200], "fill": "red"}]},
		{"type": "group", "visible": false, "children": [{"type": "rect", "id": "m", "size": [5, 6]}]});
	assert_block(R, 10, 10, 40, 40);
	assert_int_equal(screen.stats.items_drawn, 1);
	update("g": {"clip": [0.5, 0, 9.5, 10]});
	assert_block(R, 11, 10, 9, 10);
	assert_pixel(10, 10, 0x800000);
	update("g": {"clip": "M0 0h20v20h-20zM0 0h20v5h-20z", "clip_rule": "evenodd"});
	assert_block(R, 10, 15, 20, 15);
	update("g": {"mask": "m"});
	assert_block(R, 10, 15, 5, 1);
	update("m": {"fill": "black"});
	assert_block(R, 0, 0, 0, 0);
	update("g": {"mask_mode": "alpha", "clip": null});
	assert_block(R, 10, 10, 5, 6);
}

static void a_soft_box_is_the_shadow_that_a_blur_would_give(void **state) {
	show_nodes({"type": "rect", "id": "r", "position": [60, 10], "size": [80, 50], "radius": 10, "fill": "black",
		"shadow": {"offset": [9, 90], "blur": 6, "color": "lime"}});
	assert_int_equal(screen.stats.items_drawn, 2);
	struct raster_surface soft = screen.surface;
	screen.surface = surface_create(soft.width, soft.height);
	// A mirror takes it off the short path.
	update("r": {"scale": [-1, 1], "shadow": {"offset": [-9, 90], "blur": 6, "color": "lime"}});
	assert_int_equal(screen.stats.items_drawn, 3);
	for (int i = 0; i < soft.width * soft.height; i++) {
		int expected = (int)(surface_pixel(screen.surface, i, 0) >> 8 & 255);
		assert_in_range((surface_pixel(soft, i, 0) >> 8 & 255) + 4 - expected, 0, 8);
	}
	assert_pixel(110, 125, G);
	free(soft.pixels);
}

static void a_child_that_is_turned_or_scaled_out_of_a_box_casts_its_shadow(void **state) {
	show_nodes({"type": "rect", "position": [40, 40], "size": [40, 20], "shadow": {"offset": [100, 0], "color": "lime"},
		"children": [{"type": "group", "id": "g", "children": [{"type": "rect", "id": "r", "size": [40, 10]}]}]});
	assert_block(G, 140, 40, 40, 20);
	update("r": {"rotation": 90});
	assert_pixel(160, 30, G);
	update("r": {"rotation": 0}, "g": {"scale": [1, 4]});
	assert_block(G, 140, 25, 40, 40);
	update("g": {"scale": 0.5});
	assert_block(G, 140, 40, 40, 20);
}

// A panel whose shadow is 100 to the right, in a group "top".
#define show_panel(...) \
	show_nodes({"type": "group", "id": "top", "children": [{"type": "rect", "position": [40, 40], "size": [40, 20], \
		"shadow": {"offset": [100, 0], "color": "lime"}, "children": [__VA_ARGS__]}]})

static void a_stroke_over_the_edge_of_a_box_casts_its_shadow(void **state) {
	show_panel({"type": "group", "children": [{"type": "rect", "id": "r", "size": [40, 20]}]});
	update("r": {"stroke": "red", "stroke_width": 4});
	assert_block(G, 138, 38, 44, 24);
	update("r": {"stroke": null, "stroke_width": null});
	assert_block(G, 140, 40, 40, 20);
	show_panel({"type": "group", "children": [{"type": "line", "from": [0, 19], "to": [40, 19]}]});
	update("top": {"stroke_width": 6});
	assert_block(G, 140, 40, 40, 22);
}

static void text_over_the_edge_of_a_box_casts_its_shadow(void **state) {
	show_panel({"type": "text", "id": "t", "size": [40, 20], "text": "H", "font_size": 16});
	update("t": {"text": "H\nH", "font_size": 32});
	int cast = 0;
	for (int x = 140; x < 180; x++) {
		cast += (surface_pixel(screen.surface, x, 110) & 0xffffff) == G;
	}
	assert_true(cast > 0);
}

static void a_child_deep_in_a_row_casts_its_shadow(void **state) {
	show_panel({"type": "row", "id": "row", "size": [40, 20], "align": "center", "children": [
		{"type": "rect", "size": [1, 1]}, {"type": "rect", "size": [1, 1]}, {"type": "rect", "size": [1, 1]},
		{"type": "rect", "size": [1, 1]}, {"type": "rect", "size": [1, 1]}, {"type": "rect", "size": [1, 1]},
		{"type": "rect", "size": [1, 1]}, {"type": "rect", "size": [1, 1]}, {"type": "rect", "size": [2, 1]},
		{"type": "rect", "size": [30, 10], "children": [{"type": "rect", "id": "r", "size": [30, 10]}]}]});
	update("r": {"rotation": 90});
	assert_pixel(165, 36, G);
	update("r": {"rotation": 0}, "row": {"gap": 1});
	assert_pixel(188, 50, G);
}

static void what_stays_inside_a_box_leaves_it_the_quick_shadow(void **state) {
	show_panel({"type": "line", "from": [0, 10], "to": [40, 10], "stroke_width": 4},
		{"type": "row", "padding": [5, 15, 5, 15], "children": [{"type": "rect", "size": [10, 10], "rotation": 45}]},
		{"type": "group", "size": [40, 20], "clip": [0, 0, 40, 20], "children": [{"type": "rect", "size": [90, 90]}]});
	assert_int_equal(screen.stats.items_drawn, 5);
}

static void a_view_turns_and_is_cut_like_any_node(void **state) {
	show({"scene": {"meshes": {"half": {"positions": [0,-9,0, 9,0,0, 0,9,0]}},
		"materials": {"red": {"diffuse": "red", "lighting": "none"}},
		"children": [{"type": "view3d", "id": "v", "position": [20, 20], "size": [80, 40], "children": [
			{"type": "camera", "position": [0, 0, 1]}, {"type": "mesh", "mesh": "half", "material": "red"}]}]}});
	assert_block(R, 60, 20, 40, 40);
	update("v": {"clip": [0, 0, 50, 10]});
	assert_block(R, 60, 20, 10, 10);
	update("v": {"clip": null, "rotation": 90});
	assert_block(R, 40, 40, 40, 40);
}

static void any_float_is_safe(void **state) {
	static const char *const properties[] = { "rotation", "scale", "blur", "stroke_width", "radius" };
	static const double values[] = { 0, 1e-38, 1e9, 3e38 };
	for (size_t i = 0; i < LENGTH(properties) * LENGTH(values); i++) {
		show_nodes({"type": "row", "id": "a", "stroke": "red", "clip": true, "align": "center", "children": [
			{"type": "rect", "id": "b", "size": [9, 9], "shadow": {"offset": [3e38, 0], "blur": 1}},
			{"type": "text", "text": "x"}, {"type": "view3d", "id": "c", "children": [{"type": "camera"}]}]},
			{"type": "rect", "position": [200, 150], "size": [9, 9], "fill": "blue"});
		json_t *change = json_pack("{sf}", properties[i / LENGTH(values)], values[i % LENGTH(values)]);
		show_json(json_pack("{s{sO sO so}}", "nodes", "a", change, "b", change, "c", change));
		update("b": {"size": [3e38, 3e38], "position": [-3e38, 3e38]});
		assert_block(B, 200, 150, 9, 9);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		PAGE_TEST(a_row_lines_up_its_visible_children),
		PAGE_TEST(a_column_shares_out_its_spare_room),
		PAGE_TEST(a_long_row_shifts_from_the_child_that_grew),
		PAGE_TEST(nodes_turn_and_scale_about_their_origin),
		PAGE_TEST(the_centre_of_a_group_follows_its_content),
		PAGE_TEST(a_rect_with_no_size_wraps_its_children),
		PAGE_TEST(a_page_is_fitted_centred_and_clipped),
		PAGE_TEST(images_fit_their_boxes),
		PAGE_TEST(a_contained_image_paint_leaves_the_rest_of_its_shape_bare),
		PAGE_TEST(paint_is_inherited_from_parents_and_uses),
		PAGE_TEST(a_shape_keeps_its_paint_to_itself),
		PAGE_TEST(opacity_fades_as_one_picture_and_takes_a_group_only_if_it_must),
		PAGE_TEST(clips_and_masks_cut_a_node_and_its_children),
		PAGE_TEST(a_soft_box_is_the_shadow_that_a_blur_would_give),
		PAGE_TEST(a_child_that_is_turned_or_scaled_out_of_a_box_casts_its_shadow),
		PAGE_TEST(a_stroke_over_the_edge_of_a_box_casts_its_shadow),
		PAGE_TEST(text_over_the_edge_of_a_box_casts_its_shadow),
		PAGE_TEST(a_child_deep_in_a_row_casts_its_shadow),
		PAGE_TEST(what_stays_inside_a_box_leaves_it_the_quick_shadow),
		PAGE_TEST(a_view_turns_and_is_cut_like_any_node),
		PAGE_TEST(any_float_is_safe),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
