// Reads 3D nodes, and the views that hold them.
#pragma once

#include "scene/node.h"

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
