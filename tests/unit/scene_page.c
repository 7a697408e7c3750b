// What updates of 2D nodes cost, and what they tell the frame.
#include <pthread.h>
#include <unistd.h>

#include "scene_fixture.h"

// The formatter would take JSON for C.
// clang-format off
static const char page[] = JSON({"scene": {"children": [
	{"type": "group", "id": "all", "children": [
		{"type": "rect", "id": "bar"},
		{"type": "text", "id": "clock"},
		{"type": "polyline", "id": "trend", "max_points": 1000}]},
	{"type": "view3d", "children": [{"type": "group", "id": "arm"}]}]}});
static const char tick[] = JSON({"nodes": {"clock": {"text": "12:00"}}});
static const char enlarge[] = JSON({"nodes": {"all": {"font_size": 30}}});
static const char append_one[] = JSON({"nodes": {"trend": {"append": [1, 1]}}});
static const char append_two[] = JSON({"nodes": {"trend": {"append": [2, 2]}}});

static const struct {
	const char *params;
	bool is_quick;
	size_t touched; // the one element's index
	unsigned touches;
} updates[] = {
	{ JSON({"nodes": {"bar": {"size": [1, 2], "radius": 3}}}), true, 2, 0 },
	{ JSON({"nodes": {"all": {"fill": "red"}}}), true, 1, TOUCH_STYLE },
	{ JSON({"nodes": {"arm": {"scale": 2}}}), true, 5, 0 },
	{ append_one, true, 4, 0 },
	{ tick, false, 3, 0 },
	{ enlarge, false, 3, 0 },
	{ JSON({"nodes": {"clock": {"size": [1, 2]}}}), false, 3, 0 },
	{ JSON({"nodes": {"bar": {"mask": "clock"}}}), false, 2, TOUCH_STRUCTURE },
};
static const char image_paint[] = JSON({"nodes": {"bar": {"fill": {"type": "image", "src": "a"}}}});
static const char part_src[] = JSON({"nodes": {"plant/logo": {"src": "a"}}});
// clang-format on

static const struct element *element_at(size_t index) {
	const struct element *element = fixture.stack.trees[0]->page->root;
	while (index-- > 0) {
		const struct element *next = element->first_child;
		for (; !next; element = element->parent) {
			next = element->next_sibling;
		}
		element = next;
	}
	return element;
}

static bool is_quick(const char *params) {
	struct scene_transaction *transaction = begin(SCENE_NODE_UPDATE, params);
	bool answer = scene_transaction_is_quick(transaction);
	scene_transaction_destroy(transaction);
	return answer;
}

static void files_fonts_and_links_are_not_quick(void **state) {
	send(0, SCENE_SET, page);
	for (size_t i = 0; i < LENGTH(updates); i++) {
		assert_int_equal(is_quick(updates[i].params), updates[i].is_quick);
	}
	assert_false(is_quick(image_paint));
	assert_false(is_quick(part_src));
}

static void an_update_touches_only_what_it_changes(void **state) {
	send(0, SCENE_SET, page);
	assert_int_equal(scene_totals(fixture.scene).nodes, 6);
	for (size_t i = 0; i < LENGTH(updates); i++) {
		unsigned touches = 0;
		send(0, SCENE_NODE_UPDATE, updates[i].params);
		assert_ptr_equal(tree_take_touched(fixture.stack.trees[0], &touches), element_at(updates[i].touched));
		assert_int_equal(touches, TOUCH_SELF | updates[i].touches);
		assert_null(tree_take_touched(fixture.stack.trees[0], &touches));
	}
}

static void appending_seldom_copies(void **state) {
	enum { APPENDS = 4000 };
	send(0, SCENE_SET, page);
	size_t copied = 0;
	for (int i = 0; i < APPENDS; i++) {
		const struct point_block *block = element_at(4)->points.list->block;
		size_t count = element_at(4)->points.list->count;
		send(0, SCENE_NODE_UPDATE, append_one);
		copied += element_at(4)->points.list->block != block ? count : 0;
	}
	assert_int_equal(element_at(4)->points.list->count, 1000);
	assert_in_range(copied, 1, 2 * APPENDS);
}

static void rival_appends_both_arrive(void **state) {
	send(0, SCENE_SET, page);
	for (int i = 0; i < 5; i++) {
		send(0, SCENE_NODE_UPDATE, append_one);
	}
	struct scene_transaction *first = prepared(begin(SCENE_NODE_UPDATE, append_one));
	struct scene_transaction *second = prepared(begin(SCENE_NODE_UPDATE, append_two));
	commit(first);
	assert_int_equal(scene_transaction_commit(second), SCENE_OVERTAKEN);
	commit(prepared(second));
	scene_deliver(fixture.scene, &fixture.stack, 0);
	const struct point_list *list = element_at(4)->points.list;
	assert_int_equal(list->count, 7);
	assert_exact(list->points[5].x, 1);
	assert_exact(list->points[6].x, 2);
}

static void *prepare_apart(void *transaction) {
	struct scene_error error;
	return scene_transaction_prepare(transaction, NULL, NULL, &error) ? transaction : NULL;
}

static void a_ticking_clock_lets_a_new_font_through(void **state) {
	send(0, SCENE_SET, page);
	struct scene_transaction *slow = begin(SCENE_NODE_UPDATE, enlarge);
	for (int i = 0; i < 2; i++) {
		prepared(slow);
		send(0, SCENE_NODE_UPDATE, tick);
		assert_int_equal(scene_transaction_commit(slow), SCENE_OVERTAKEN);
	}
	prepared(slow);
	pthread_t thread;
	assert_int_equal(pthread_create(&thread, NULL, prepare_apart, begin(SCENE_NODE_UPDATE, tick)), 0);
	usleep(20000);
	commit(slow);
	void *next_tick;
	pthread_join(thread, &next_tick);
	// It would be overtaken now, had it not waited.
	commit(next_tick);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(files_fonts_and_links_are_not_quick),
		FIXTURE_TEST(an_update_touches_only_what_it_changes),
		FIXTURE_TEST(appending_seldom_copies),
		FIXTURE_TEST(rival_appends_both_arrive),
		FIXTURE_TEST(a_ticking_clock_lets_a_new_font_through),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
