// Gives an instance its children, in bundles, and keeps them in step with its element's.
//
// Bundles form a B-tree. An edit breaks those around it, and only these are made again.
#pragma once

#include "frame/page/instance.h"

// Children that stay keep their places, and do no damage. `first_view` may be NULL, and so may
// `scenery` if there are no children yet. Returns false when out of memory, and then it has to be pruned.
bool brood_arrange(struct instance *owner, const struct element *first_view, const struct scenery *scenery);
