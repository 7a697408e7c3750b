// Edits that are prepared at the same time, and edits without end.
#include <malloc.h>
#include <pthread.h>
#include <sched.h>

#include "scene/edit/transaction.h"
#include "scene_fixture.h"

// clang-format off
static const char board[] = JSON({"scene": {"materials": {"spare": {}}, "children": [
	{"type": "group", "id": "a", "children": [{"type": "rect", "id": "a1"}]},
	{"type": "group", "id": "b", "children": [{"type": "text", "id": "b1"}]},
	{"type": "view3d", "children": [{"type": "group", "id": "piece"}]}]}});

static const struct race {
	struct {
		enum scene_method method;
		const char *params;
	} edits[2];
	enum { NO_CLASH, SECOND_TRIES_AGAIN, SECOND_FAILS } outcome;
} races[] = {
	{ { { SCENE_NODE_ADD, JSON({"parent": "a", "node": {"type": "rect"}}) },
		{ SCENE_NODE_ADD, JSON({"parent": "b", "node": {"type": "rect"}}) } }, NO_CLASH },
	{ { { SCENE_NODE_REMOVE, JSON({"id": "a1"}) },
		{ SCENE_NODE_UPDATE, JSON({"nodes": {"b1": {"text": "x"}}}) } }, NO_CLASH },
	{ { { SCENE_NODE_ADD, JSON({"parent": "a", "node": {"type": "rect"}}) },
		{ SCENE_NODE_ADD, JSON({"parent": "a", "node": {"type": "rect"}}) } }, SECOND_TRIES_AGAIN },
	{ { { SCENE_NODE_ADD, JSON({"parent": "a", "node": {"type": "text"}}) },
		{ SCENE_NODE_UPDATE, JSON({"nodes": {"a": {"font_size": 9}}}) } }, SECOND_TRIES_AGAIN },
	{ { { SCENE_NODE_ADD, JSON({"parent": "a", "node": {"type": "rect", "id": "c"}}) },
		{ SCENE_NODE_ADD, JSON({"parent": "b", "node": {"type": "rect", "id": "c"}}) } }, SECOND_FAILS },
	{ { { SCENE_NODE_MOVE, JSON({"id": "a", "parent": "b1"}) },
		{ SCENE_NODE_MOVE, JSON({"id": "b", "parent": "a1"}) } }, SECOND_FAILS },
	{ { { SCENE_NODE_ADD, JSON({"parent": "a1", "node": {"type": "use", "node": "b"}}) },
		{ SCENE_NODE_ADD, JSON({"parent": "b1", "node": {"type": "use", "node": "a"}}) } }, SECOND_FAILS },
	{ { { SCENE_NODE_REMOVE, JSON({"id": "a1"}) },
		{ SCENE_NODE_UPDATE, JSON({"nodes": {"b1": {"mask": "a1"}}}) } }, SECOND_FAILS },
	{ { { SCENE_RESOURCE_DROP, JSON({"materials": ["spare"]}) },
		{ SCENE_NODE_UPDATE, JSON({"nodes": {"piece": {"material": "spare"}}}) } }, SECOND_FAILS },
};
// clang-format on

static void run_race(const struct race *race, int first) {
	send(0, SCENE_SET, board);
	struct scene_transaction *winner = prepared(begin(race->edits[first].method, race->edits[first].params));
	struct scene_transaction *other = prepared(begin(race->edits[!first].method, race->edits[!first].params));
	commit(winner);
	scene_deliver(fixture.scene, &fixture.stack, 0);
	assert_int_equal(
		scene_transaction_commit(other), race->outcome == NO_CLASH ? SCENE_COMMITTED : SCENE_OVERTAKEN);
	if (race->outcome == SECOND_TRIES_AGAIN) {
		commit(prepared(other));
	} else if (race->outcome == SECOND_FAILS) {
		assert_false(scene_transaction_prepare(other, &resolver, NULL, &fixture.error));
		scene_transaction_destroy(other);
	}
	paint(0);
}

static void only_edits_that_clash_overtake_each_other(void **state) {
	for (size_t i = 0; i < LENGTH(races); i++) {
		run_race(&races[i], 0);
		run_race(&races[i], 1);
	}
}

enum { WRITERS = 3, ROWS = 8 };

// Adds a row at the top of the list "a", and takes off the one that is ROWS older.
static bool churn(int writer, int round) {
	json_t *add = json_pack("{s:s, s:i, s:{s:s, s:o, s:[{s:s, s:s}]}}", "parent", "a", "index", 0, "node",
		"type", "rect", "id", json_sprintf("%d.%d", writer, round), "children", "type", "use", "node", "b");
	json_t *remove = json_pack("{s:o}", "id", json_sprintf("%d.%d", writer, round - ROWS));
	struct scene_transaction *batch = scene_transaction_create(fixture.scene);
	struct scene_error error;
	bool ok = scene_transaction_add(batch, SCENE_NODE_ADD, add) &&
		(round < ROWS || scene_transaction_add(batch, SCENE_NODE_REMOVE, remove));
	do {
		ok = ok && scene_transaction_prepare(batch, NULL, NULL, &error);
		sched_yield();
	} while (ok && scene_transaction_commit(batch) == SCENE_OVERTAKEN);
	json_decref(add);
	json_decref(remove);
	return ok;
}

static atomic_int writers_begun, writers_done;

static void *write_rows(void *has_failed) {
	const int writer = writers_begun++;
	for (int round = 0; round < 100; round++) {
		*(bool *)has_failed |= !churn(writer, round);
	}
	writers_done++;
	return NULL;
}

static size_t count_rows(void) {
	size_t count = 0;
	for (const struct element *row = fixture.stack.trees[0]->page->root->first_child->first_child; row;
		 row = row->next_sibling) {
		assert_true(!row->next_sibling || row->next_sibling->index > row->last_child->index);
		count++;
	}
	return count;
}

static void threads_may_edit_one_list_while_it_is_drawn(void **state) {
	send(0, SCENE_SET, board);
	pthread_t threads[WRITERS];
	bool has_failed[WRITERS] = { 0 };
	for (int i = 0; i < WRITERS; i++) {
		assert_int_equal(pthread_create(&threads[i], NULL, write_rows, &has_failed[i]), 0);
	}
	while (writers_done < WRITERS) {
		paint(0);
		sched_yield();
	}
	for (int i = 0; i < WRITERS; i++) {
		pthread_join(threads[i], NULL);
		assert_false(has_failed[i]);
	}
	paint(0);
	assert_int_equal(count_rows(), WRITERS * ROWS + 1);
}

// Once the sweeper has caught up, but for what it may have in hand.
static size_t bytes_in_use(void) {
	for (bool is_swept = false; !is_swept; sched_yield()) {
		pthread_mutex_lock(&fixture.scene->lock);
		is_swept = STAILQ_EMPTY(&fixture.scene->garbage);
		pthread_mutex_unlock(&fixture.scene->lock);
	}
	return mallinfo2().uordblks;
}

static void a_list_churns_with_level_memory_even_with_no_display(void **state) {
	enum { WARM = 200, ROUNDS = 3000, SLACK = 64 << 10 };
	send(0, SCENE_SET, board);
	size_t before = 0;
	for (int round = 0; round < ROUNDS; round++) {
		assert_true(churn(0, round));
		scene_deliver(fixture.scene, &fixture.stack, 0);
		if (round < ROUNDS / 2) {
			paint(0);
		}
		before = round == WARM ? bytes_in_use() : before;
	}
	assert_in_range(bytes_in_use(), 0, before + SLACK);
	assert_int_equal(count_rows(), ROWS + 1);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(only_edits_that_clash_overtake_each_other),
		FIXTURE_TEST(threads_may_edit_one_list_while_it_is_drawn),
		FIXTURE_TEST(a_list_churns_with_level_memory_even_with_no_display),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
