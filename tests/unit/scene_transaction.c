// Transactions are whole or nothing, in whatever order they are prepared and committed.
#include <pthread.h>

#include "scene/file/file.h"
#include "scene_fixture.h"

// The formatter would take JSON for C.
// clang-format off

static const char simple[] = VIEW_OF({"type": "mesh", "id": "piece", "mesh": "tri", "material": "gold"},
	{"type": "camera", "id": "eye"});
static const char move[] = JSON({"nodes": {"piece": {"position": [5, 0, 0]}}});
static const char widen[] = JSON({"meshes": {"tri": {"positions": [-7, 0, 0, 7, 0, 0, 0, 1, 0]}}});

static float mesh_right(void) {
	return raster_mesh_bounds(view_at(0)->draws->mesh).max[0];
}

static void a_failed_batch_changes_nothing(void **state) {
	send(0, SCENE_SET, simple);
	struct scene_transaction *batch = and_then(begin(SCENE_NODE_UPDATE, move), SCENE_RESOURCE_UPDATE, widen);
	and_then(batch, SCENE_SET, JSON({"layer": "top", "scene": {"background": "red"}}));
	and_then(batch, SCENE_NODE_UPDATE, JSON({"nodes": {"piece": {"material": "glod"}}}));
	assert_refused(batch, "not_found", "nodes.piece.material: no material \"glod\"; did you mean \"gold\"?");
	assert_int_equal(fixture.error.operation, 3);
	assert_string_equal(fixture.error.path, "nodes.piece.material");
	assert_exact(x_at(0), 0);
	assert_exact(mesh_right(), 1);
	assert_int_equal(scene_revision(fixture.scene), 1);
	assert_int_equal(scene_totals(fixture.scene).layers, 1);
}

static void later_members_see_earlier_ones(void **state) {
	struct scene_transaction *batch = and_then(begin(SCENE_SET, VIEW_OF()), SCENE_SET, simple);
	and_then(and_then(batch, SCENE_NODE_UPDATE, move), SCENE_RESOURCE_UPDATE, widen);
	and_then(batch, SCENE_RESOURCE_UPDATE,
		JSON({"meshes": {"tri": {"primitive": "lines", "indices": [0, 1]}}}));
	and_then(batch, SCENE_NODE_UPDATE, JSON({"nodes": {"eye": {"far": 5000}}}));
	and_then(batch, SCENE_NODE_UPDATE, JSON({"nodes": {"eye": {"near": 2000}}}));
	commit(prepared(batch));
	assert_exact(x_at(0), 5);
	assert_exact(mesh_right(), 7);
	assert_exact(view_at(0)->camera.near, 2000);
	assert_int_equal(fixture.stack.revision, 1);
}

static void updates_that_overtake_each_other_both_hold(void **state) {
	send(0, SCENE_SET, simple);
	struct scene_transaction *slow = prepared(and_then(begin(SCENE_NODE_UPDATE, move), SCENE_RESOURCE_UPDATE,
		widen));
	send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"piece": {"opacity": 0.5}}}));
	assert_exact(x_at(0), 0);
	commit(slow);
	assert_exact(x_at(0), 5);
	assert_exact(view_at(0)->draws->opacity, 0.5);
}

static void an_update_of_a_replaced_scene_is_prepared_again(void **state) {
	send(0, SCENE_SET, simple);
	struct scene_transaction *slow = prepared(begin(SCENE_NODE_UPDATE, move));
	send(0, SCENE_SET, VIEW_OF({"type": "camera"}, {"type": "group", "id": "piece"}));
	assert_int_equal(scene_transaction_commit(slow), SCENE_OVERTAKEN);
	commit(prepared(slow));
	assert_exact(x_at(0), 0);
	assert_exact(view_at(0)->draws[1].to_world.rows[0][3], 5);
}

static void rivals_cannot_add_up_to_something_invalid(void **state) {
	send(0, SCENE_SET, simple);
	struct scene_transaction *slow = prepared(begin(SCENE_RESOURCE_UPDATE,
		JSON({"meshes": {"tri": {"indices": [0, 1, 2]}}})));
	send(0, SCENE_RESOURCE_UPDATE,
		JSON({"meshes": {"tri": {"primitive": "points", "positions": [0, 0, 0]}}}));
	assert_int_equal(scene_transaction_commit(slow), SCENE_OVERTAKEN);
	assert_refused(slow, "invalid_value", "meshes.tri.indices[1]: index 1 is out of range for 1 vertices");

	slow = prepared(begin(SCENE_NODE_UPDATE, JSON({"nodes": {"eye": {"near": 50}}})));
	send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"eye": {"far": 10}}}));
	assert_int_equal(scene_transaction_commit(slow), SCENE_OVERTAKEN);
	assert_refused(slow, "invalid_value", "nodes.eye: near (50) must be less than far (10)");
}

static void layers_stay_in_the_order_of_first_use(void **state) {
	struct scene_transaction *slow = prepared(begin(SCENE_SET,
		JSON({"layer": "b", "scene": {"background": [0, 1, 0, 0.5]}})));
	send(0, SCENE_SET, JSON({"layer": "a", "scene": {}}));
	commit(slow);
	send(0, SCENE_SET, JSON({"layer": "a", "scene": {"background": [1, 0, 0, 0.5]}}));
	const struct raster_item *items = paint(0);
	assert_int_equal(fixture.painting.listing.items.count, 2);
	assert_exact(items[0].color[0], 1);
	assert_exact(items[1].color[1], 1);
}

static void the_last_layer_goes_to_one_rival(void **state) {
	struct scene_transaction *slow = prepared(begin(SCENE_SET, simple));
	for (int i = 0; i < SCENE_MAX_LAYERS; i++) {
		char params[64];
		snprintf(params, sizeof(params), JSON({"layer": "%d", "scene": {}}), i);
		send(0, SCENE_SET, params);
	}
	assert_int_equal(scene_transaction_commit(slow), SCENE_OVERTAKEN);
	assert_refused(slow, "limit_exceeded", "layer: there may be at most 256 layers");
	send(0, SCENE_SET, JSON({"layer": "7", "scene": {}}));
}

static void ambient_follows_diffuse_until_it_is_set(void **state) {
	send(0, SCENE_SET, simple);
	send(0, SCENE_RESOURCE_UPDATE, JSON({"materials": {"gold": {"diffuse": [0.5, 0, 0]}}}));
	assert_exact(view_at(0)->draws->material->ambient[0], 0.5);
	send(0, SCENE_RESOURCE_UPDATE, JSON({"materials": {"gold": {"ambient": "black"}}}));
	assert_exact(view_at(0)->draws->material->ambient[0], 0);
	send(0, SCENE_RESOURCE_UPDATE, JSON({"materials": {"gold": {"ambient": null}}}));
	assert_exact(view_at(0)->draws->material->ambient[0], 0.5);
	send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"piece": {"material": null}}}));
	assert_exact(view_at(0)->draws->material->diffuse[1], 1);
}

static void a_source_is_opened_once_and_not_kept(void **state) {
	float numbers[] = { 0, 0, 0, 3, 0, 0, 0, 1, 0 };
	fixture.blob = (struct scene_bytes){ .data = numbers, .size = sizeof(numbers) };
	struct scene_transaction *batch = begin(SCENE_SET, simple);
	and_then(batch, SCENE_RESOURCE_UPDATE, JSON({"meshes": {"tri": {"positions": {"src": "b"}}}}));
	and_then(batch, SCENE_RESOURCE_UPDATE, JSON({"meshes": {"tri": {"normals": {"src": "b"}}}}));
	prepared(batch);
	assert_int_equal(fixture.opened, 1);
	assert_int_equal(fixture.closed, 1);
	memset(numbers, 0, sizeof(numbers));
	commit(batch);
	send(0, SCENE_RESOURCE_UPDATE, JSON({"meshes": {"tri": {"normals": null}}}));
	assert_exact(mesh_right(), 3);
}

static void only_small_updates_are_quick(void **state) {
	struct scene_transaction *transactions[] = { begin(SCENE_NODE_UPDATE, move),
		begin(SCENE_NODE_UPDATE, move),
		begin(SCENE_SET, simple), begin(SCENE_RESOURCE_UPDATE, widen) };
	for (int i = 0; i < 1000; i++) {
		and_then(transactions[1], SCENE_NODE_UPDATE, move);
	}
	for (size_t i = 0; i < LENGTH(transactions); i++) {
		assert_int_equal(scene_transaction_is_quick(transactions[i]), i == 0);
		scene_transaction_destroy(transactions[i]);
	}
}

static void preparing_can_be_cancelled(void **state) {
	atomic_bool cancel = true;
	struct scene_transaction *transaction = begin(SCENE_SET, simple);
	assert_false(scene_transaction_prepare(transaction, &resolver, &cancel, &fixture.error));
	assert_int_equal(fixture.error.code, SCENE_ERROR_CANCELLED);
	scene_transaction_destroy(transaction);
}

static void updates_are_refused_with_place_and_cause(void **state) {
	assert_refused(begin(SCENE_NODE_UPDATE, move), "not_found",
		"layer: no layer \"main\"; scene.set makes one");
	send(0, SCENE_SET, simple);
	static const struct {
		enum scene_method method;
		const char *params, *code, *message;
	} cases[] = {
		{ SCENE_SET, "[]", "invalid_value", "scene.set needs an object as its params" },
		{ SCENE_SET, "{}", "missing_property", "scene: scene.set needs \"scene\"" },
		{ SCENE_SET, JSON({"scene": {}, "layer": 1}), "invalid_value", "layer: must be a name, not 1" },
		{ SCENE_NODE_UPDATE, JSON({"node": {}}), "unknown_property",
			"node: node.update has no property \"node\"; did you mean \"nodes\"?" },
		{ SCENE_NODE_UPDATE, JSON({"layer": "mian", "nodes": {}}), "not_found",
			"layer: no layer \"mian\"; did you mean \"main\"?" },
		{ SCENE_NODE_UPDATE, JSON({"nodes": {"peice": {}}}), "not_found",
			"nodes.peice: no node \"peice\"; did you mean \"piece\"?" },
		{ SCENE_NODE_UPDATE, JSON({"nodes": {"eye": null}}), "invalid_value",
			"nodes.eye: must be an object, not null" },
		{ SCENE_NODE_UPDATE, JSON({"nodes": {"eye": {"id": "x"}}}), "invalid_value",
			"nodes.eye.id: cannot be updated; use node.remove and node.add" },
		{ SCENE_NODE_UPDATE, JSON({"nodes": {"piece": {"mesh": null}}}), "invalid_value",
			"nodes.piece.mesh: has no default, so it cannot be null" },
		{ SCENE_NODE_UPDATE, JSON({"nodes": {"view": {"camera": "piece"}}}), "invalid_value",
			"nodes.view.camera: must be the id of a camera, not of a mesh node" },
		{ SCENE_RESOURCE_UPDATE, JSON({"textures": {"t": {}}}), "not_found", "textures.t: no texture \"t\"" },
		{ SCENE_RESOURCE_UPDATE, JSON({"meshes": {"tri": {"uvs": [0, 0]}}}), "invalid_value",
			"meshes.tri.uvs: has 1 vertices, but positions has 3" },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		assert_refused(begin(cases[i].method, cases[i].params), cases[i].code, cases[i].message);
	}
}

enum { RIVALS = 3, ROUNDS = 400 };

// Each round leaves the piece as far along x as its mesh is wide.
static void *compete(void *context) {
	json_t *const *params = context;
	for (int round = 0; round < ROUNDS; round++) {
		struct scene_transaction *batch = scene_transaction_create(fixture.scene);
		struct scene_error error;
		bool ok = (round % 8 || scene_transaction_add(batch, SCENE_SET, params[0])) &&
			scene_transaction_add(batch, SCENE_NODE_UPDATE, params[1]) &&
			scene_transaction_add(batch, SCENE_RESOURCE_UPDATE, params[2]);
		do {
			if (!ok || !scene_transaction_prepare(batch, NULL, NULL, &error)) {
				abort();
			}
		} while (scene_transaction_commit(batch) == SCENE_OVERTAKEN);
	}
	return NULL;
}

static void no_frame_shows_half_a_transaction(void **state) {
	pthread_t threads[RIVALS];
	json_t *params[RIVALS][3];
	for (int i = 0; i < RIVALS; i++) {
		params[i][0] = parse(simple);
		params[i][1] = keep(json_pack("{s{s{s[iii]}}}", "nodes", "piece", "position", i + 2, 0, 0));
		params[i][2] = keep(json_pack("{s{s{s[iii iii iii]}}}", "meshes", "tri", "positions", 0, 0, 0, i + 2,
			0, 0, 0, 1, 0));
		assert_int_equal(pthread_create(&threads[i], NULL, compete, params[i]), 0);
	}
	while (fixture.stack.revision < RIVALS * ROUNDS) {
		const struct raster_item *item = paint(0);
		if (fixture.stack.revision > 0) {
			assert_exact(item->view->draws->to_world.rows[0][3],
				raster_mesh_bounds(item->view->draws->mesh).max[0]);
		}
	}
	for (int i = 0; i < RIVALS; i++) {
		pthread_join(threads[i], NULL);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(a_failed_batch_changes_nothing),
		FIXTURE_TEST(later_members_see_earlier_ones),
		FIXTURE_TEST(updates_that_overtake_each_other_both_hold),
		FIXTURE_TEST(an_update_of_a_replaced_scene_is_prepared_again),
		FIXTURE_TEST(rivals_cannot_add_up_to_something_invalid),
		FIXTURE_TEST(layers_stay_in_the_order_of_first_use),
		FIXTURE_TEST(the_last_layer_goes_to_one_rival),
		FIXTURE_TEST(ambient_follows_diffuse_until_it_is_set),
		FIXTURE_TEST(a_source_is_opened_once_and_not_kept),
		FIXTURE_TEST(only_small_updates_are_quick),
		FIXTURE_TEST(preparing_can_be_cancelled),
		FIXTURE_TEST(updates_are_refused_with_place_and_cause),
		FIXTURE_TEST(no_frame_shows_half_a_transaction),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
