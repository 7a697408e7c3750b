// Long lists that are edited row by row: how they look, and how much work that is.
#include "page_fixture.h"
#include "scene/page/element.h"
#include "scene/query/query.h"
#include "support/random.h"

static int rows_made;

static json_t *new_row(void) {
	const int row = rows_made++;
	return json_pack("{s:s, s:o, s:[if], s:[fff]}", "type", "rect", "id", json_sprintf("r%d", row), "size",
		9 + row % 50, 0.3 + row % 3 * 0.1, "fill", row % 2 * 1.0, row % 5 / 4.0, 1.0);
}

static json_t *new_rows(int count) {
	json_t *rows = json_array();
	while (count-- > 0) {
		json_array_append_new(rows, new_row());
	}
	return rows;
}

static void set_list(struct stage *stage, const char *list, json_t *rows) {
	json_t *params = parse_json(list);
	json_t *children = json_object_get(json_object_get(params, "scene"), "children");
	json_object_set(json_array_get(children, 0), "children", rows);
	stage_send(stage, 0, params);
	json_decref(params);
}

// Takes over `params`.
static void edit(enum scene_method method, json_t *params) {
	struct scene_transaction *transaction = scene_transaction_create(screen.stage.scene);
	assert_true(scene_transaction_add(transaction, method, params));
	assert_true(stage_commit(&screen.stage, 0, transaction));
	json_decref(params);
}

static void add_row(json_t *rows, size_t index) {
	json_t *row = new_row();
	json_array_insert(rows, index, row);
	edit(SCENE_NODE_ADD, json_pack("{s:s, s:i, s:o}", "parent", "list", "index", (int)index, "node", row));
}

static void remove_row(json_t *rows, size_t index) {
	edit(SCENE_NODE_REMOVE, json_pack("{s:O}", "id", json_object_get(json_array_get(rows, index), "id")));
	json_array_remove(rows, index);
}

static void move_row(json_t *rows, size_t from, size_t to) {
	json_t *row = json_incref(json_array_get(rows, from));
	edit(SCENE_NODE_MOVE, json_pack("{s:O, s:i}", "id", json_object_get(row, "id"), "index", (int)to));
	json_array_remove(rows, from);
	json_array_insert_new(rows, to, row);
}

// A run of rows comes or goes at one place, or one moves.
static void edit_at_random(json_t *rows, bool may_add) {
	const int count = (int)json_array_size(rows);
	const int index = random_int(0, count);
	const int run = random_int(0, 3) ? 1 : random_int(1, 30);
	const int kind = random_int(may_add ? 0 : 2, 3);
	for (int i = 0; kind < 2 && i < run; i++) {
		add_row(rows, index);
	}
	for (int i = 0; kind == 2 && i < MIN(run, count - index); i++) {
		remove_row(rows, index);
	}
	if (kind == 3 && index < count) {
		move_row(rows, index, random_int(0, count - 1));
	}
}

// clang-format off
static const char *const lists[] = {
	JSON({"scene": {"children": [{"type": "column", "id": "list", "gap": 0.1, "align": "center"}]}}),
	JSON({"scene": {"children": [{"type": "column", "id": "list", "size": [60, 30], "clip": true, "scroll_offset": [0, 9]}]}}),
	JSON({"scene": {"children": [{"type": "group", "id": "list", "opacity": 0.5, "scale": 9, "origin": [0, 0]},
		{"type": "use", "node": "list", "position": [0, 30]}]}}),
};
// clang-format on

static void an_edited_list_looks_like_a_new_one(void **state) {
	enum { SIDE = 64, STEPS = 200 };
	resize(SIDE, SIDE);
	struct stage fresh = stage_create();
	struct raster_surface expected = surface_create(SIDE, SIDE);
	for (size_t i = 0; i < LENGTH(lists); i++) {
		random_seed(i + 1);
		json_t *rows = new_rows(70);
		set_list(&screen.stage, lists[i], rows);
		for (int step = 0; step < STEPS; step++) {
			for (int edits = random_int(1, 3); edits > 0; edits--) {
				edit_at_random(rows, step < STEPS / 4 || json_array_size(rows) < 2);
			}
			set_list(&fresh, lists[i], rows);
			assert_int_equal(frame_draw(fresh.frame, &(struct frame_job){ .surface = expected }), 0);
			assert_int_equal(try_draw(1), 0);
			if (memcmp(expected.pixels, screen.surface.pixels, expected.pitch * SIDE) != 0) {
				fail_msg("list %zu draws otherwise after step %d", i, step);
			}
		}
		json_decref(rows);
	}
	free(expected.pixels);
	stage_destroy(&fresh);
}

static void assert_little_work(void) {
	assert_int_equal(try_draw(1), 0);
	assert_in_range(screen.stats.nodes_visited, 1, 200);
}

static void a_frame_goes_over_few_of_an_edited_rows_siblings(void **state) {
	enum { ROWS = 4000 };
	json_t *rows = new_rows(ROWS);
	set_list(&screen.stage, lists[1], rows);
	assert_int_equal(try_draw(1), 0);
	for (int i = 0; i < 300; i++) {
		add_row(rows, ROWS);
		assert_little_work();
		move_row(rows, ROWS - i, ROWS - 1);
		assert_little_work();
		remove_row(rows, ROWS - 9);
		assert_little_work();
	}
	json_decref(rows);
}

static bool keep_element(void *kept, const struct element *element, float box[4]) {
	*(const struct element **)kept = element;
	return false;
}

static void rows_crowded_into_one_place_renumber_only_their_neighbours(void **state) {
	json_t *rows = new_rows(100);
	set_list(&screen.stage, lists[0], rows);
	const struct element *list;
	json_t *params = json_pack("{s:s, s:b}", "id", "list", "children", false);
	json_decref(scene_get_node(
		screen.stage.scene, params, (struct box_finder){ keep_element, (void *)&list }, &screen.stage.error));
	const uint64_t last_index = list->last_child->index;
	for (int i = 0; i < 1000; i++) {
		add_row(rows, 1);
	}
	assert_int_equal(list->last_child->index, last_index);
	for (const struct element *row = list->first_child; row->next_sibling; row = row->next_sibling) {
		assert_true(row->index < row->next_sibling->index);
	}
	json_decref(params);
	json_decref(rows);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		PAGE_TEST(an_edited_list_looks_like_a_new_one),
		PAGE_TEST(a_frame_goes_over_few_of_an_edited_rows_siblings),
		PAGE_TEST(rows_crowded_into_one_place_renumber_only_their_neighbours),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
