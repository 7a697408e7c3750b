// The files that the built-in scenes name, made on demand.
#pragma once

#include "scene/resolver.h"

// A `src` is "tiles.png", or "SHAPE/COLUMNS/ROWS/ARRAY": one array of a mesh that is a grid over a shape.
// The shapes are plane, sphere, ring, knot, terrain and flow. The arrays are positions, normals, uvs and
// colors, and indices for triangles or lines.
extern const struct scene_resolver suite_assets;
