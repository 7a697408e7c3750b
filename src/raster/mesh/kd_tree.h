// A k-d tree over a mesh's clusters, for casting rays.
//
// Clustering has already halved the mesh again and again across its longest side, and stores the clusters in
// that order. So the tree adds only a box for each node, which a mesh that deforms can renew.
#pragma once

#include "raster/mesh/mesh.h"

struct kd_node {
	uint32_t index; // of its box
	uint32_t first, count; // clusters; a leaf has one
};

struct kd_tree {
	uint64_t version; // of the mesh
	struct raster_box boxes[];
};

// Builds or renews it if need be, for one thread at a time. The mesh has clusters. NULL when out of memory.
const struct kd_tree *kd_tree_of(const struct raster_mesh *mesh);

static inline struct kd_node kd_root(const struct raster_mesh *mesh) {
	return (struct kd_node){ 0, 0, mesh->cluster_count };
}

static inline struct kd_node kd_child(struct kd_node node, int side) {
	uint32_t half = node.count / 2;
	return side ? (struct kd_node){ node.index + 2 * half, node.first + half, node.count - half }
				: (struct kd_node){ node.index + 1, node.first, half };
}
