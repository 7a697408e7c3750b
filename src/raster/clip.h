// Clipping in homogeneous space, for the few primitives that cross the near plane or leave the guard band.
#pragma once

enum { CLIP_PLANES = 5, CLIP_MAX_VERTICES = 3 + CLIP_PLANES };

// A point (x, y, z, w) is inside a plane where their dot product is not negative.
extern const float clip_planes[CLIP_PLANES][4];

// Cuts a line (2 vertices) or a triangle (3) in place, and returns how many vertices are left.
// Primitives that share an edge get the same new vertices on it.
int clip_primitive(float vertices[CLIP_MAX_VERTICES][4], int count);
