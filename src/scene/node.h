// What all nodes have in common, and the reading of 3D ones.
#pragma once

#include "scene/edit.h"

// The members that every node has, 2D or 3D.
extern const struct property_table node_table;
// By enum node_type.
extern const struct property_table node_tables[];
extern const struct property node_type_property;

// Gives an enum node_type inside a view, and an enum element_type outside.
bool node_read_type(
	struct reader *reader, const struct place *place, const json_t *json, bool is_in_view, uint32_t *type);
// Makes the node's id, if it has one, stand for `number`.
bool node_read_id(
	struct reader *reader, const struct place *node_place, const json_t *json, json_t *ids, uint32_t number);
// `children` may be NULL.
bool node_check_children(struct reader *reader, const struct place *place, const json_t *children);

// Adds a view and its 3D nodes to the tree.
bool view_read(const struct edit *edit, const struct place *place, const json_t *json, struct element *view);
// Checks that what `json` names as the view's camera, if anything, is a camera inside it.
bool view_check_camera(
	struct reader *reader, const struct place *view_place, const json_t *json, const struct element *view);
// Comes after the last view.
bool nodes_sort_into_levels(struct reader *reader, struct tree *tree);

// Reads a node's `animate` and `expires`, and a new node's `transition`, into changes of the element or the 3D node that `change` names.
// `id` may be NULL.
bool animate_read(const struct edit *edit, const struct place *node_place, const json_t *node_json,
	const char *id, struct change change);
// The same for the `transition` of an update, which has to come before its values.
bool transition_read(const struct edit *edit, const struct place *node_place, const json_t *node_json,
	const char *id, struct change change);
