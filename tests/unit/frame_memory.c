// A steady frame allocates nothing, and running out of memory fails only the transaction.
#include "allocators.h"
#include "scene_fixture.h"

// The formatter would take JSON for C.
// clang-format off
static const char spinning[] = VIEW_OF({"type": "light"}, {"type": "camera", "id": "eye", "position": [0, 0, 4]},
	{"type": "mesh", "id": "piece", "mesh": "tri", "animate": {"rotation": {"to": [0, 0, 9], "duration": 1}}});
static const char move[] = JSON({"nodes": {"eye": {"far": 9},
	"piece": {"animate": {"scale": {"to": 2, "duration": 1}}}}});
static const char reshape[] = JSON({"materials": {"gold": {"diffuse": "gold"}},
	"meshes": {"tri": {"positions": {"src": "b"}}}});
static const char page[] = JSON({"scene": {"children": [{"type": "row", "id": "all", "font_size": 9, "children": [
	{"type": "path", "id": "sign", "d": "M0 0H9V9", "dash": [1], "fill": {"type": "linear", "stops": ["red"]}},
	{"type": "use", "id": "copy", "node": "sign", "clip": "M0 0H9V9"},
	{"type": "polyline", "id": "trend", "points": [0, 0]},
	{"type": "text", "id": "label", "text": ["a", {"text": "b"}]}]}]}});
static const char edit[] = JSON({"nodes": {"all": {"font_size": 12}, "copy": {"node": "trend"},
	"sign": {"d": "M1 1", "animate": {"fill": {"to": "red", "duration": 1}}},
	"trend": {"append": [1, 1]}, "label": {"text": "c"}}});
static const char workshop[] = JSON({"scene": {
	"meshes": {"cone": {"shape": "cone", "segments": 3, "normals": "smooth"},
		"ell": {"positions": [0,0,0, 2,0,0, 1,0.5,0, 0,2,0], "faces": [[0, 1, 2, 3]], "face_colors": [1, 0, 0, 1]}},
	"textures": {"dots": {"size": [2], "format": "alpha", "pixels": [1, 2], "mipmaps": [[3]]}, "sign": {"node": "sign"}},
	"materials": {"inked": {"edge_color": "red", "texture": "dots", "back": "dotted"},
		"dotted": {"polygon_mode": "point", "back": "inked", "animate": {"diffuse": {"to": "red", "duration": 9}}},
		"signed": {"texture": "sign"}},
	"children": [{"type": "rect", "id": "sign", "size": [9, 9]}, {"type": "view3d", "children": [
		{"type": "mesh", "id": "crowd", "mesh": "cone", "material": "inked", "instances": {"positions": [1, 2, 3]},
			"animate": {"angle": {"to": 9, "duration": 9}}},
		{"type": "mesh", "mesh": "ell", "material": "dotted", "look_at": "crowd"},
		{"type": "mesh", "mesh": "ell", "material": "signed"}, {"type": "use", "node": "crowd"}]}]}});
static const char patch[] = JSON({"meshes": {"cone": {"first": 1, "positions": [1, 1, 1]}},
	"textures": {"dots": {"at": [1], "size": [1], "pixels": [9]}}});
static const struct {
	enum scene_method method;
	const char *params;
} edits[] = {
	{ SCENE_RESOURCE_SET, JSON({"materials": {"new": {"back": "gold"}, "gold": {"diffuse": "red"}}}) },
	{ SCENE_NODE_ADD, JSON({"nodes": [{"type": "group", "id": "list", "font_size": 9, "expires": 9},
		{"type": "use", "node": "text"}, {"type": "text", "id": "text", "text": "a"}, {"type": "view3d", "id": "other"}]}) },
	{ SCENE_NODE_MOVE, JSON({"id": "text", "parent": "list"}) },
	{ SCENE_NODE_MOVE, JSON({"id": "piece", "parent": "other"}) },
	{ SCENE_NODE_BIND, JSON({"name": "b", "ids": ["piece"], "properties": ["position"]}) },
	{ SCENE_NODE_UPDATE_PACKED, JSON({"binding": "b", "src": "a"}) },
	{ SCENE_NODE_SET_CHILDREN, JSON({"parent": "view", "nodes": [{"type": "mesh", "mesh": "tri", "material": "new"}]}) },
	{ SCENE_NODE_REMOVE, JSON({"id": "other"}) },
	{ SCENE_RESOURCE_DROP, JSON({"bindings": ["b"]}) },
	{ SCENE_LAYER_SET, JSON({"layer": "top"}) },
};
// clang-format on

static void a_steady_frame_allocates_nothing(void **state) {
	send(0, SCENE_SET, spinning);
	paint(0);
	allocations = 0;
	for (int frame = 1; frame < 100; frame++) {
		paint(frame / 60.0);
	}
	assert_int_equal(allocations, 0);
}

// Commits the batch if it makes no more allocations than `successes`, and else checks that it fails.
static bool commit_within(struct scene_transaction *batch, long successes) {
	until_failure = successes;
	bool ok = scene_transaction_prepare(batch, &resolver, NULL, &fixture.error);
	bool has_failed = until_failure < 0;
	until_failure = -1;
	if (!has_failed) {
		assert_true(ok && successes > 20);
		commit(batch);
		return true;
	}
	assert_false(ok);
	assert_int_equal(fixture.error.code, SCENE_ERROR_OUT_OF_MEMORY);
	scene_transaction_destroy(batch);
	return false;
}

static void any_allocation_of_a_transaction_may_fail(void **state) {
	static const float positions[] = { 0, 0, 0, 3, 0, 0, 0, 1, 0 };
	fixture.blob = (struct scene_bytes){ .data = positions, .size = sizeof(positions) };
	send(0, SCENE_SET, spinning);
	const struct raster_mesh *before = view_at(0)->draws[2].mesh;
	for (long successes = 0;; successes++) {
		struct scene_transaction *batch = and_then(begin(SCENE_NODE_UPDATE, move), SCENE_SET, spinning);
		and_then(and_then(batch, SCENE_NODE_UPDATE, move), SCENE_RESOURCE_UPDATE, reshape);
		if (commit_within(batch, successes)) {
			break;
		}
		assert_ptr_equal(view_at(0)->draws[2].mesh, before);
		assert_exact(view_at(0)->camera.far, 1000);
	}
	assert_exact(view_at(0)->camera.far, 9);
}

static void any_allocation_of_a_page_may_fail(void **state) {
	send(0, SCENE_SET, page);
	send(0, SCENE_NODE_UPDATE, edit);
	long successes = 0;
	while (!commit_within(and_then(begin(SCENE_SET, page), SCENE_NODE_UPDATE, edit), successes)) {
		successes++;
	}
	allocations = 0;
	scene_deliver(fixture.scene, &fixture.stack, 0);
	assert_int_equal(allocations, 0);
	assert_int_equal(fixture.stack.revision, 3);
}

static void any_allocation_of_a_world_may_fail_and_its_frames_make_none(void **state) {
	long successes = 0;
	while (!commit_within(and_then(begin(SCENE_SET, workshop), SCENE_RESOURCE_UPDATE, patch), successes)) {
		successes++;
	}
	paint(0);
	allocations = 0;
	for (int frame = 1; frame < 9; frame++) {
		paint(frame);
	}
	assert_int_equal(allocations, 0);
}

static void any_allocation_of_an_edit_may_fail(void **state) {
	fixture.blob = (struct scene_bytes){ .data = (float[3]){ 0 }, .size = 3 * sizeof(float) };
	send(0, SCENE_SET, spinning);
	const size_t nodes = scene_totals(fixture.scene).nodes;
	for (long successes = 0;; successes++) {
		struct scene_transaction *batch = scene_transaction_create(fixture.scene);
		for (size_t i = 0; i < LENGTH(edits); i++) {
			and_then(batch, edits[i].method, edits[i].params);
		}
		if (commit_within(batch, successes)) {
			break;
		}
		assert_int_equal(scene_totals(fixture.scene).nodes, nodes);
	}
	allocations = 0;
	scene_deliver(fixture.scene, &fixture.stack, 0);
	assert_int_equal(allocations, 0);
	assert_int_equal(scene_totals(fixture.scene).nodes, 5);
}

// Returns the number of allocations that it takes to replace a row of a list beside so many other nodes.
static long replace_row(size_t others) {
	json_t *nodes = json_pack("[{s:s, s:s}]", "type", "rect", "id", "icon");
	for (size_t i = 0; i < others; i++) {
		json_array_append_new(nodes, json_pack("{s:s, s:o}", "type", "rect", "id", json_sprintf("%zu", i)));
	}
	struct scene_transaction *batch = scene_transaction_create(fixture.scene);
	assert_true(
		scene_transaction_add(batch, SCENE_SET, keep(json_pack("{s:{s:o}}", "scene", "children", nodes))));
	commit(prepared(batch));
	batch = and_then(begin(SCENE_NODE_REMOVE, "{\"id\": \"7\"}"), SCENE_NODE_ADD,
		"{\"after\": \"3\", \"node\": {\"type\": \"use\", \"node\": \"icon\"}}");
	allocations = 0;
	commit(prepared(batch));
	return allocations;
}

static void an_edit_looks_at_no_more_in_a_large_scene(void **state) {
	assert_int_equal(replace_row(5000), replace_row(10));
}

int main(void) {
	json_set_alloc_funcs(__wrap_malloc, free);
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(a_steady_frame_allocates_nothing),
		FIXTURE_TEST(any_allocation_of_a_transaction_may_fail),
		FIXTURE_TEST(any_allocation_of_a_page_may_fail),
		FIXTURE_TEST(any_allocation_of_a_world_may_fail_and_its_frames_make_none),
		FIXTURE_TEST(any_allocation_of_an_edit_may_fail),
		FIXTURE_TEST(an_edit_looks_at_no_more_in_a_large_scene),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
