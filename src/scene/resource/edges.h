#pragma once

#include "scene/reading/reader.h"
#include "scene/tree.h"

// Works out the edges or points of the meshes that a new tree draws so, to spare its first frame that.
bool edges_prepare(struct reader *reader, const struct tree *tree);
