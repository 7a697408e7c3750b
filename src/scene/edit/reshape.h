// Reads node.add, node.remove, node.move and node.set_children into edits of the lineage, and changes.
#pragma once

#include "scene/edit/edit.h"

bool nodes_add(const struct edit *edit, json_t *params);
bool nodes_remove(const struct edit *edit, json_t *params);
bool nodes_move(const struct edit *edit, json_t *params);
bool nodes_set_children(const struct edit *edit, json_t *params);
