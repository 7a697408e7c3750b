// Reads the properties of 3D nodes, new and committed alike.
#include <stdlib.h>

#include "scene/edit/update.h"
#include "scene/model/model.h"
#include "scene/world/instances.h"
#include "scene/world/node.h"

// A camera's committed lens, against which an update of a part of it is checked.
struct committed_lens {
	struct shared shared;
	struct lens lens;
};

static const char *const checked[] = { "near", "far", "projection" };

static bool names_checked(const json_t *json) {
	return json_object_get(json, checked[0]) || json_object_get(json, checked[1]) ||
		json_object_get(json, checked[2]);
}

static bool read_lens(struct reader *reader, const struct place *place, json_t *json, struct lens *lens) {
	struct node camera = { .camera = *lens };
	for (size_t i = 0; i < LENGTH(checked); i++) {
		const struct property *property = property_named(&node_tables[NODE_CAMERA], checked[i]);
		const json_t *member = json_object_get(json, checked[i]);
		union value value;
		if (member && !property_read(reader, PLACE_KEY(place, checked[i]), member, property, &value)) {
			return false;
		}
		if (member) {
			property_store(property, &value, &camera);
		}
	}
	*lens = camera.camera;
	if (!lens_is_parallel(lens) && lens->near <= 0) {
		const json_t *near = json_object_get(json, "near");
		return reader_invalid(reader, PLACE_KEY(place, "near"), "must be above 0, not %g",
			near ? json_number_value(near) : lens->near);
	}
	return lens->near < lens->far ||
		reader_invalid(reader, place, "near (%g) must be less than far (%g)", lens->near, lens->far);
}

static bool check_camera(
	const struct edit *edit, const struct place *place, json_t *json, struct node *camera) {
	if (edit->transaction && !names_checked(json)) {
		return true;
	}
	void **latest = edit_slot(edit, &camera->committed);
	struct committed_lens *next = latest ? reader_allocate(edit->reader, sizeof(*next), free) : NULL;
	if (!next) {
		return false;
	}
	struct committed_lens *old = *latest;
	next->lens = old ? old->lens : camera->camera;
	*latest = next;
	shared_unref(old);
	return read_lens(edit->reader, place, json, &next->lens);
}

static bool store_properties(
	struct reader *reader, const struct place *place, json_t *json, struct node *node) {
	const struct property_table *table = &node_tables[node->type];
	const char *key;
	json_t *member;
	json_object_foreach(json, key, member) {
		const struct property *property = property_set(reader, PLACE_KEY(place, key), member, table, node);
		if (!property) {
			return false;
		}
		node_notice(node, property);
	}
	return properties_check_required(reader, place, json, table);
}

bool node_read_properties(
	const struct edit *edit, const struct place *place, json_t *json, const char *id, struct node *node) {
	const struct change change = { .kind = CHANGE_NODE, .node = node };
	if (node->type == NODE_MODEL && !edit->transaction && !model_read(edit, place, json, node)) {
		return false;
	}
	if (node->type == NODE_MESH && json_is_null(json_object_get(json, "instances"))) {
		instances_count(edit->reader, 0);
	}
	// Animations come last, so that one starts from a value that is set beside it.
	return (edit->transaction ? transition_read(edit, place, json, id, change) &&
					   update_properties(edit, place, json, &node_tables[node->type], change)
							  : store_properties(edit->reader, place, json, node)) &&
		(node->type != NODE_CAMERA || check_camera(edit, place, json, node)) &&
		animate_read(edit, place, json, id, change);
}
