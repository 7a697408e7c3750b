// A BSP tree of a static mesh's faces, which orders them from the back for any viewer.
//
// Faces that cross, or overlap in a cycle, are split. A curved mesh would be cut to shreds, so it gets no
// tree, and is put in order sample by sample instead.
#pragma once

#include "raster/raster.h"

struct bsp_node {
	float plane[4];
	uint32_t first, count; // in `numbers`: the triangles that lie in the plane, in the mesh's order
	uint32_t children[2], sizes[2]; // behind the plane and in front of it; the sizes count triangles
};

struct bsp {
	struct raster_mesh *pieces; // to draw instead of the mesh, or NULL if nothing was split
	uint32_t *numbers;
	size_t node_count; // 0 if the mesh is no case for a tree
	struct bsp_node *nodes; // parents come before their children
};

// Builds it on the first call, from any thread. Returns NULL when out of memory.
const struct bsp *bsp_of(const struct raster_mesh *mesh);
void bsp_destroy(struct bsp *bsp);

// Gives each triangle, by number, its place in the order of painting. The viewer is homogeneous.
void bsp_rank(const struct bsp *bsp, const float viewer[4], uint32_t *ranks);
