// The camera of a view that has none.
#pragma once

#include "scene/tree.h"

// Finds the space that each such view's content sweeps through in the whole of its animations,
// so that the camera can stand still.
void framing_measure(struct tree *tree);

// Looks from the front at the whole of the content. `aspect` is width over height.
struct raster_camera framing_camera(const struct volume *content, double aspect);
