// Reads node.update and resource.update into changes and claims.
#include "scene/node.h"
#include "scene/transaction.h"

struct update {
	struct scene_transaction *transaction;
	struct reader *reader;
	struct layer *layer;
};

typedef bool entry_reader(
	const struct update *update, const struct place *place, json_t *json, uint32_t index);

// Adds a change like `change` for each property that `json` names.
static bool add_changes(const struct update *update, const struct place *place, json_t *json,
	const struct property_table *table, struct change change) {
	struct reader *reader = update->reader;
	if (!reader_expect_object(reader, place, json)) {
		return false;
	}
	change.tree = &update->layer->tree;
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct place *here = PLACE_KEY(place, key);
		change.property = property_find(reader, here, table);
		if (!change.property) {
			return false;
		}
		if (change.property->flags & PROPERTY_FIXED) {
			return reader_invalid(reader, here, "cannot be updated; use scene.set");
		}
		if (change.property->read &&
			(!property_read(reader, here, member, change.property, &change.value) ||
				!transaction_add_change(reader, &change, update->transaction))) {
			return false;
		}
	}
	return true;
}

static bool check_view(const struct update *update, const struct place *place, json_t *json, uint32_t index) {
	struct node view;
	return !member_of(json, "camera") ||
		(properties_update(update->reader, place, json, &node_tables[NODE_VIEW], &view) &&
			view_check_camera(update->reader, PLACE_KEY(place, "camera"), index, view.view.camera));
}

static bool check_camera(
	const struct update *update, const struct place *place, json_t *json, uint32_t index) {
	if (!json_object_get(json, "near") && !json_object_get(json, "far")) {
		return true;
	}
	void **slot =
		layer_slot(&update->layer->depth_ranges, tree_node(&update->layer->tree, index)->camera.number);
	struct claim *claim = transaction_claim(update->transaction, update->reader, slot);
	if (!claim) {
		return false;
	}
	struct depth_range *old = claim->latest;
	struct node camera = { .camera = { .near = old->near, .far = old->far } };
	if (!properties_update(update->reader, place, json, &node_tables[NODE_CAMERA], &camera)) {
		return false;
	}
	claim->latest = depth_range_create(update->reader, place, camera.camera.near, camera.camera.far);
	shared_unref(old);
	return claim->latest;
}

static bool update_node(
	const struct update *update, const struct place *place, json_t *json, uint32_t index) {
	struct tree *tree = &update->layer->tree;
	enum node_type type = tree_node(tree, index)->type;
	// Animations come last, so that one starts from a value that is set beside it.
	return add_changes(update, place, json, &node_tables[type],
			   (struct change){ .kind = CHANGE_NODE, .index = index }) &&
		(type != NODE_VIEW || check_view(update, place, json, index)) &&
		(type != NODE_CAMERA || check_camera(update, place, json, index)) &&
		animate_read(update->reader, place, json, tree, index, transaction_add_change, update->transaction);
}

static bool update_material(
	const struct update *update, const struct place *place, json_t *json, uint32_t index) {
	return add_changes(
		update, place, json, &material_table, (struct change){ .kind = CHANGE_MATERIAL, .index = index });
}

static bool replace_resource(const struct update *update, const struct place *place, json_t *json,
	uint32_t index, const struct resource_type *type, const struct array *slots) {
	struct claim *claim = transaction_claim(update->transaction, update->reader, layer_slot(slots, index));
	if (!claim) {
		return false;
	}
	// An earlier change may still point at the old one, but this one overwrites it before any frame.
	void *old = claim->latest;
	claim->latest = type->read(update->reader, place, json, old);
	shared_unref(old);
	if (!claim->latest) {
		return false;
	}
	struct change change = { .tree = &update->layer->tree, .index = index };
	type->describe(claim->latest, &change);
	return transaction_add_change(update->reader, &change, update->transaction);
}

static bool update_mesh(
	const struct update *update, const struct place *place, json_t *json, uint32_t index) {
	return replace_resource(update, place, json, index, &mesh_type, &update->layer->meshes);
}

static bool update_texture(
	const struct update *update, const struct place *place, json_t *json, uint32_t index) {
	return replace_resource(update, place, json, index, &texture_type, &update->layer->textures);
}

static bool update_each(const struct update *update, const json_t *params, const char *key,
	enum name_space space, entry_reader *read) {
	struct reader *reader = update->reader;
	const struct place *place = PLACE_KEY(NULL, key);
	json_t *table = member_of(params, key);
	if (table && !reader_expect_object(reader, place, table)) {
		return false;
	}
	const char *name;
	json_t *entry;
	json_object_foreach(table, name, entry) {
		const struct place *here = PLACE_KEY(place, name);
		uint32_t index;
		if (!reader_proceed(reader) ||
			!reader_look_up(
				reader, here, update->layer->names[space], name_space_nouns[space], name, &index) ||
			!read(update, here, entry, index)) {
			return false;
		}
	}
	return true;
}

bool update_nodes(
	struct scene_transaction *transaction, struct reader *reader, struct layer *layer, json_t *params) {
	return update_each(
		&(struct update){ transaction, reader, layer }, params, "nodes", NAMES_NODE, update_node);
}

bool update_resources(
	struct scene_transaction *transaction, struct reader *reader, struct layer *layer, json_t *params) {
	const struct update update = { transaction, reader, layer };
	return update_each(&update, params, "materials", NAMES_MATERIAL, update_material) &&
		update_each(&update, params, "textures", NAMES_TEXTURE, update_texture) &&
		update_each(&update, params, "meshes", NAMES_MESH, update_mesh);
}
