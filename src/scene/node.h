// What 2D and 3D nodes have in common: their types, and the reading of what all of them may have.
#pragma once

#include "scene/edit/edit.h"

// The members that every node has, 2D or 3D.
extern const struct property_table node_table;
// By enum element_type.
extern const struct property_table element_tables[];
extern const struct property element_type_property;
// By enum node_type.
extern const struct property_table node_tables[];
extern const struct property node_type_property;

// Gives an enum node_type inside a view, and an enum element_type outside.
bool node_read_type(
	struct reader *reader, const struct place *place, const json_t *json, bool is_in_view, uint32_t *type);

// Reads a node's `animate` and `expires`, and a new node's `transition`, into changes of the element or the
// 3D node that `change` names. `id` may be NULL.
bool animate_read(const struct edit *edit, const struct place *node_place, const json_t *node_json,
	const char *id, struct change change);
// The same for the `transition` of an update, which has to come before its values.
bool transition_read(const struct edit *edit, const struct place *node_place, const json_t *node_json,
	const char *id, struct change change);
