#include "scene/node.h"

bool node_read_type(
	struct reader *reader, const struct place *place, const json_t *json, bool is_in_view, uint32_t *type) {
	const struct property *here = is_in_view ? &node_type_property : &element_type_property;
	const struct property *elsewhere = is_in_view ? &element_type_property : &node_type_property;
	union value value;
	if (read_type(reader, place, json, "a node", here, &value)) {
		*type = value.index;
		return true;
	}
	const char *name = json_string_value(json_object_get(json, "type"));
	if (name && choice_find(elsewhere, name, &value.index)) {
		reader_report(reader, PLACE_KEY(place, "type"), SCENE_ERROR_INVALID_VALUE, "%s %s be inside a view3d",
			(is_in_view ? element_tables : node_tables)[value.index].noun, is_in_view ? "cannot" : "must");
	}
	return false;
}
