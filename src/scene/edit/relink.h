// Adds, removes and moves nodes in a tree itself, as their changes are delivered. It allocates nothing.
#pragma once

#include "scene/edit/change.h"
#include "scene/edit/entry.h"

// Links a node under its parent, and tells nobody. `before` is NULL for the last place.
void relink_attach(struct entry *entry, struct entry *parent, struct entry *before);
// Numbers the elements of a new tree, and lists its views.
void relink_begin(struct tree *tree);

void relink_change(struct change *change, int64_t time_ns);
// Takes a drawing that is no longer shown off the tree's lists.
void relink_forget_drawing(const struct drawing *drawing);
