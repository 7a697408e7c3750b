// 2D nodes that follow a point in a 3D world.
#pragma once

#include "frame/page/draft.h"

// Finds where those under `root` belong, now that their views have been placed, and marks those that move.
// Returns whether any does.
bool anchors_follow(const struct scenery *scenery, struct instance *root);
