// What is being read into a tree: a new node or resource, or an update of a committed one.
#pragma once

#include "scene/layer.h"

struct edit {
	struct reader *reader;
	struct tree *tree;
	struct scene_transaction *transaction; // NULL for what is new, which is written to at once
};

// What a slot holds, as far as this edit has come. Whoever replaces that releases it. Returns NULL when out
// of memory.
void **edit_slot(const struct edit *edit, void **slot);
// Takes over the change, even when it fails.
bool edit_change(const struct edit *edit, struct change *change);
// Puts off the expiry of a node, and of all around it.
bool edit_refresh(const struct edit *edit, const struct entry *entry);
