// Random edits, drawn as damage, against a new scene of what they should have made of the document.
#include "page_fixture.h"
#include "scene/query/query.h"
#include "support/random.h"

enum { WIDTH = 200, HEIGHT = 140, MOST_NODES = 512, EDITS = 40 };

static uint64_t first_seed = 330, seed_count = 25;

// A document, with its nodes listed.
struct model {
	struct listed {
		json_t *node, *parent; // the page is the first
		bool is_3d;
	} nodes[MOST_NODES];
	size_t count;
};

static int ids_used;

static int roll(int sides) {
	return random_int(0, sides - 1);
}

static bool is_a(const json_t *node, const char *type) {
	return strcmp(json_string_value(json_object_get(node, "type")) ?: "", type) == 0;
}

static json_t *id_of(const json_t *node) {
	return json_object_get(node, "id") ?: json_null();
}

static json_t *children_of(const json_t *node) {
	return json_object_get(node, "children");
}

static bool holds_3d(const struct listed *listed) {
	return listed->is_3d || is_a(listed->node, "view3d");
}

// NOLINTBEGIN(misc-no-recursion)
static void list_nodes(struct model *model, struct listed listed) {
	assert_true(model->count < MOST_NODES);
	model->nodes[model->count++] = listed;
	for (size_t i = 0; i < json_array_size(children_of(listed.node)); i++) {
		list_nodes(model,
			(struct listed){ json_array_get(children_of(listed.node), i), listed.node, holds_3d(&listed) });
	}
}

static const struct listed *any_node(const struct model *model) {
	return &model->nodes[roll((int)model->count)];
}

static json_t *new_3d_node(void) {
	static const char *const kinds[] = { JSON({ "type" : "mesh", "mesh" : "tri" }),
		JSON({ "type" : "mesh", "mesh" : "tri", "material" : "red" }),
		JSON({ "type" : "group", "material" : "blue" }), JSON({ "type" : "light" }),
		JSON({ "type" : "camera", "fov" : 100 }) };
	json_t *node = parse_json(kinds[roll(LENGTH(kinds))]);
	json_object_set_new(
		node, "position", json_pack("[iii]", roll(3) - 1, roll(3) - 1, is_a(node, "camera") ? 4 : -roll(2)));
	return node;
}

static json_t *new_2d_node(void) {
	static const char *const kinds[] = { JSON({ "type" : "rect", "size" : [ 30, 20 ] }),
		JSON({ "type" : "ellipse", "size" : [ 25, 25 ], "fill" : "orange" }),
		JSON({ "type" : "group", "fill" : "teal" }),
		JSON({ "type" : "group", "font_size" : 24, "opacity" : 0.5 }), JSON({ "type" : "row", "gap" : 2 }),
		JSON({ "type" : "column", "font_size" : 9 }), JSON({ "type" : "text", "text" : "Hi" }),
		JSON({ "type" : "image", "src" : "plan", "parts" : { "part" : { "fill" : "lime" } } }),
		JSON({ "type" : "view3d", "size" : [ 60, 50 ], "samples" : 1 }) };
	json_t *node = parse_json(kinds[roll(LENGTH(kinds))]);
	json_object_set_new(node, "position", json_pack("[ii]", roll(70), roll(50)));
	return node;
}

static json_t *new_nodes(const struct model *model, bool is_3d, int most) {
	json_t *nodes = json_array();
	for (int count = roll(most + 1); count > 0; count--) {
		json_t *node = is_3d ? new_3d_node() : new_2d_node();
		const struct listed *other = any_node(model);
		if (other->parent && other->is_3d == is_3d && roll(4) == 0) {
			json_decref(node);
			node = is_3d || roll(2)
				? json_pack("{s:s, s:O}", "type", "use", "node", id_of(other->node))
				: json_pack("{s:s, s:[ii], s:O}", "type", "rect", "size", 90, 90, "mask", id_of(other->node));
		}
		json_object_set_new(node, "id", json_sprintf("n%d", ids_used++));
		json_object_set_new(node, "children", new_nodes(model, is_3d || is_a(node, "view3d"), most - 1));
		json_array_append_new(nodes, node);
	}
	return nodes;
}
// NOLINTEND(misc-no-recursion)

static void take_out(const struct listed *listed) {
	size_t index = 0;
	while (json_array_get(children_of(listed->parent), index) != listed->node) {
		index++;
	}
	json_array_remove(children_of(listed->parent), index);
}

// Adds one of the ways to name the place.
static void put_in(json_t *params, const json_t *parent, const json_t *nodes) {
	json_t *children = children_of(parent);
	const size_t count = json_array_size(children);
	size_t index = roll((int)count + 1);
	if (index < count && roll(2)) {
		json_object_set(params, "before", id_of(json_array_get(children, index)));
	} else if (index > 0 && roll(2)) {
		json_object_set(params, "after", id_of(json_array_get(children, index - 1)));
	} else {
		json_object_set(params, "parent", id_of(parent));
		json_object_set_new(params, "index", json_integer((json_int_t)index));
	}
	for (size_t i = 0; i < json_array_size(nodes); i++) {
		json_array_insert(children, index++, json_array_get(nodes, i));
	}
}

static bool is_within(const struct model *model, const struct listed *inner, const struct listed *outer) {
	for (const json_t *node = inner->node; inner >= outer && inner > model->nodes; inner--) {
		if (inner->node == node && inner == outer) {
			return true;
		}
		node = inner->node == node ? inner->parent : node;
	}
	return false;
}

// Edits the model, and returns the params that say the same.
static json_t *edit(struct model *model, enum scene_method *method) {
	const struct listed *one = any_node(model);
	const struct listed *other = any_node(model);
	const int kind = one->parent ? roll(8) : 7;
	if (kind == 0 || model->count > 60) {
		one = &model->nodes[1 + roll((int)model->count - 1)];
		*method = SCENE_NODE_REMOVE;
		json_t *params = json_pack("{s:O}", "id", id_of(one->node));
		take_out(one);
		return params;
	}
	if (kind < 5 && holds_3d(other) == one->is_3d && !is_within(model, other, one)) {
		*method = SCENE_NODE_MOVE;
		json_t *params = json_pack("{s:O}", "id", id_of(one->node));
		json_t *moved = json_pack("[O]", one->node);
		take_out(one);
		put_in(params, other->node, moved);
		json_decref(moved);
		return params;
	}
	if (kind == 5 && is_a(one->node, "use") && other->parent) {
		*method = SCENE_NODE_UPDATE;
		json_object_set(one->node, "node", id_of(other->node));
		return json_pack(
			"{s:{s:{s:O}}}", "nodes", json_string_value(id_of(one->node)), "node", id_of(other->node));
	}
	json_t *nodes = new_nodes(model, holds_3d(one), 2);
	json_t *params = json_pack("{s:o}", "nodes", json_deep_copy(nodes));
	*method = kind == 6 ? SCENE_NODE_SET_CHILDREN : SCENE_NODE_ADD;
	if (kind == 6) {
		json_object_set(params, "parent", id_of(one->node));
		json_object_set(one->node, "children", nodes);
	} else {
		put_in(params, one->node, nodes);
	}
	json_decref(nodes);
	return params;
}

static bool has_no_box(void *context, const struct element *element, float box[4]) {
	return false;
}

static json_t *read_back(struct stage *stage) {
	return scene_get_node(stage->scene, NULL, (struct box_finder){ .find = has_no_box }, &stage->error);
}

static bool set_scene(struct stage *stage, json_t *scene) {
	json_t *params = json_pack("{s:O}", "scene", scene);
	bool ok = stage_try(stage, 0, params);
	json_decref(params);
	return ok;
}

static void compare_with(struct stage *fresh, uint64_t seed, int step) {
	struct raster_surface expected = surface_create(WIDTH, HEIGHT);
	assert_int_equal(frame_draw(fresh->frame, &(struct frame_job){ .surface = expected }), 0);
	assert_int_equal(try_draw(1), 0);
	json_t *edited = read_back(&screen.stage);
	json_t *built = read_back(fresh);
	if (!json_equal(edited, built)) {
		fail_msg("seed %d reads back otherwise after edit %d", (int)seed, step);
	}
	if (memcmp(expected.pixels, screen.surface.pixels, expected.pitch * HEIGHT) != 0) {
		fail_msg("seed %d draws otherwise after edit %d", (int)seed, step);
	}
	assert_int_equal(scene_totals(fresh->scene).nodes, scene_totals(screen.stage.scene).nodes);
	json_decref(edited);
	json_decref(built);
	free(expected.pixels);
}

// Sends a batch of edits, which must be refused just if a document on the way is. Returns the new document.
static json_t *try_batch(struct stage *fresh, json_t *scene, int *refusals) {
	static struct model model;
	json_t *edited = json_deep_copy(scene);
	json_t *kept = json_array();
	struct scene_transaction *batch = scene_transaction_create(screen.stage.scene);
	bool is_valid = true;
	for (int count = 1 + roll(3); is_valid && count > 0; count--) {
		model.count = 0;
		list_nodes(&model, (struct listed){ .node = edited });
		enum scene_method method;
		json_t *params = edit(&model, &method);
		json_array_append_new(kept, params);
		assert_true(scene_transaction_add(batch, method, params));
		is_valid = set_scene(fresh, edited);
	}
	assert_int_equal(stage_commit(&screen.stage, 0, batch), is_valid);
	*refusals += !is_valid;
	json_decref(kept);
	json_decref(is_valid ? scene : edited);
	assert_true(is_valid || set_scene(fresh, scene));
	return is_valid ? edited : scene;
}

// clang-format off
static const char start[] = JSON({"meshes": {"tri": {"positions": [-1,-1,0, 1,-1,0, 0,1,0]}},
	"materials": {"red": {"diffuse": "red"}, "blue": {"emission": "blue"}}, "children": []});
// clang-format on

static void edits_match_a_new_scene(void **state) {
	resize(WIDTH, HEIGHT);
	struct stage fresh = stage_create();
	int refusals = 0;
	for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
		random_seed(seed);
		json_t *scene = parse_json(start);
		assert_true(set_scene(&screen.stage, scene));
		for (int step = 0; step < EDITS; step++) {
			scene = try_batch(&fresh, scene, &refusals);
			// Some commits are delivered with no draw between them.
			if (roll(4) > 0) {
				compare_with(&fresh, seed, step);
			}
		}
		json_decref(scene);
	}
	assert_in_range(refusals, seed_count / 2, seed_count * EDITS / 2);
	stage_destroy(&fresh);
}

// Usage: page_edits [FIRST-SEED COUNT]
int main(int argc, char **argv) {
	if (argc == 3) {
		first_seed = strtoull(argv[1], NULL, 10);
		seed_count = strtoull(argv[2], NULL, 10);
	}
	const struct CMUnitTest tests[] = { PAGE_TEST(edits_match_a_new_scene) };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
