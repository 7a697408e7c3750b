// Cuts a concave polygon into triangles, by clipping ears.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vector/vec.h"

// `points` go round counter-clockwise, with y up, and there are at least 3. Writes count - 2 triangles, as
// indices of points, even for a polygon that crosses itself. Returns false when out of memory.
bool clip_ears(const vec *points, uint32_t count, uint32_t (*triangles)[3]);
