// Reads node.update into changes and claims.
#pragma once

#include "scene/edit/edit.h"

bool update_nodes(const struct edit *edit, json_t *params);

// Updates one node of the layer.
bool update_node(const struct edit *edit, const struct place *place, json_t *json, struct entry *entry);
// The same for any node, leaving it to the caller to count what that brings in.
bool update_in_place(const struct edit *edit, const struct place *place, json_t *json, struct entry *entry);
// Adds a change like `change` for each property that `json` names.
bool update_properties(const struct edit *edit, const struct place *place, json_t *json,
	const struct property_table *table, struct change change);
// Whether an update may change what the node brings in.
bool update_relinks(json_t *json, const struct entry *entry);
