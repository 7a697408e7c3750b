// A scene with no rasterizer behind it: tests change it, and look at what would be drawn.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "base/util.h"
#include "frame/painting.h"
#include "scene/scene.h"
#include "support/check.h"

#define JSON(...) #__VA_ARGS__
#define SECONDS(count) ((uint64_t)llround((count)*1e9))
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_start, fixture_stop)

// A scene.set of one view, in which "tri" is a mesh and "gold" a material.
#define VIEW_OF(...) \
	"{\"scene\": {\"meshes\": {\"tri\": {\"positions\": [-1,-1,0, 1,-1,0, 0,1,0]}}, \"materials\": {\"gold\": {}}," \
	"\"children\": [{\"type\": \"view3d\", \"id\": \"view\", \"children\": [" #__VA_ARGS__ "]}]}}"

static struct fixture {
	struct scene *scene;
	struct pool *pool;
	struct tree_stack stack;
	struct painting painting;
	struct scene_error error;
	json_t *requests; // keeps what transactions borrow
	struct scene_bytes blob; // what every `src` names
	int opened, closed;
} fixture;

static inline bool open_blob(void *context, const char *src, struct scene_bytes *bytes, struct error *error) {
	*bytes = fixture.blob;
	fixture.opened++;
	return true;
}

static inline void close_blob(void *context, struct scene_bytes *bytes) {
	fixture.closed++;
}

static const struct scene_resolver resolver = { open_blob, close_blob, NULL, NULL };

static inline int fixture_start(void **state) {
	fixture = (struct fixture){ .scene = scene_create(), .pool = pool_create(3), .requests = json_array() };
	return !fixture.scene || !fixture.pool;
}

static inline int fixture_stop(void **state) {
	painting_finish(&fixture.painting);
	scene_destroy(fixture.scene);
	pool_destroy(fixture.pool);
	json_decref(fixture.requests);
	return fixture.opened != fixture.closed;
}

static inline json_t *keep(json_t *json) {
	assert_int_equal(json_array_append_new(fixture.requests, json), 0);
	return json;
}

static inline json_t *parse(const char *text) {
	return keep(json_loads(text, JSON_REJECT_DUPLICATES, NULL));
}

static inline struct scene_transaction *and_then(
	struct scene_transaction *transaction, enum scene_method method, const char *params) {
	assert_true(scene_transaction_add(transaction, method, parse(params)));
	return transaction;
}

static inline struct scene_transaction *begin(enum scene_method method, const char *params) {
	return and_then(scene_transaction_create(fixture.scene), method, params);
}

static inline struct scene_transaction *prepared(struct scene_transaction *transaction) {
	if (!scene_transaction_prepare(transaction, &resolver, NULL, &fixture.error)) {
		fail_msg("%s", fixture.error.text.message);
	}
	return transaction;
}

static inline void commit(struct scene_transaction *transaction) {
	assert_int_equal(scene_transaction_commit(transaction), SCENE_COMMITTED);
}

static inline void assert_refused(
	struct scene_transaction *transaction, const char *code, const char *message) {
	assert_false(scene_transaction_prepare(transaction, &resolver, NULL, &fixture.error));
	scene_transaction_destroy(transaction);
	assert_string_equal(fixture.error.text.message, message);
	assert_string_equal(scene_error_name(fixture.error.code), code);
	assert_memory_equal(fixture.error.path, message, strlen(fixture.error.path));
}

// Commits one operation, which the frame takes in at that time.
static inline void send(double seconds, enum scene_method method, const char *params) {
	commit(prepared(begin(method, params)));
	scene_deliver(fixture.scene, &fixture.stack, SECONDS(seconds));
}

// The items of a 200 by 100 page.
static inline const struct raster_item *paint(double seconds) {
	struct frame_job job = { .time_ns = SECONDS(seconds), .surface = { .width = 200, .height = 100 } };
	scene_deliver(fixture.scene, &fixture.stack, job.time_ns);
	assert_true(painting_update(&fixture.painting, fixture.pool, &fixture.stack, &job));
	struct tile_choice all = damage_choose(&fixture.painting.damage, 0, TILES_OUTSIDE, (struct area){ 0 });
	assert_true(painting_list(&fixture.painting, &all));
	return fixture.painting.listing.items.items;
}

static inline const struct raster_view *view_at(double seconds) {
	const struct raster_item *items = paint(seconds);
	assert_int_equal(fixture.painting.listing.items.count, 1);
	return items->view;
}

// Of the view's first node.
static inline float x_at(double seconds) {
	return view_at(seconds)->draws->to_world.rows[0][3];
}

#define assert_near(actual, expected, tolerance) \
	do { \
		double got = (actual); \
		if (!(fabs(got - (expected)) <= (tolerance))) { \
			fail_msg("%s is %.9g, not %.9g", #actual, got, (double)(expected)); \
		} \
	} while (0)
#define assert_exact(actual, expected) assert_near(actual, expected, 0)
