// What all nodes have in common, and the reading of 3D ones.
#pragma once

#include "scene/page/edit.h"

// The members that every node has, 2D or 3D.
extern const struct property_table node_table;
// By enum node_type.
extern const struct property_table node_tables[];
extern const struct property node_type_property;

// Gives an enum node_type inside a view, and an enum element_type outside.
bool node_read_type(
	struct reader *reader, const struct place *place, const json_t *json, bool is_in_view, uint32_t *type);

#define IDENTITY_MATRIX .initial.floats = { [0] = 1, [5] = 1, [10] = 1, [15] = 1 }

bool matrix_check_affine(struct reader *reader, const struct place *place, const float matrix[16]);

// Each takes the id of a 3D node, and gives a reference.
property_reader read_node_id, read_camera;
property_reader read_aim; // the same, or a point

bool view_create_root(struct reader *reader, struct element *view);
// Comes after the view's own properties. Checks that its camera, if `json` names one, is inside it.
bool view_check_camera(
	struct reader *reader, const struct place *place, const json_t *json, const struct element *view);

// Fills in a new node, or updates a committed one, as the edit has no transaction or has one.
// `id` may be NULL.
bool node_read_properties(
	const struct edit *edit, const struct place *place, json_t *json, const char *id, struct node *node);
// For whoever writes to a node's field.
void node_notice(struct node *node, const struct property *property);

// Reads a node's `animate` and `expires`, and a new node's `transition`, into changes of the element or the
// 3D node that `change` names. `id` may be NULL.
bool animate_read(const struct edit *edit, const struct place *node_place, const json_t *node_json,
	const char *id, struct change change);
// The same for the `transition` of an update, which has to come before its values.
bool transition_read(const struct edit *edit, const struct place *node_place, const json_t *node_json,
	const char *id, struct change change);
