#include "raster/mesh/kd_tree.h"

#include <stdlib.h>

#include "base/util.h"

// NOLINTNEXTLINE(misc-no-recursion): each level halves the count
static struct raster_box fit_node(struct kd_tree *tree, const struct raster_mesh *mesh, struct kd_node node) {
	if (node.count == 1) {
		return tree->boxes[node.index] = mesh->boxes[node.first];
	}
	struct raster_box box = fit_node(tree, mesh, kd_child(node, 0));
	struct raster_box other = fit_node(tree, mesh, kd_child(node, 1));
	for (int axis = 0; axis < 3; axis++) {
		box.min[axis] = MIN(box.min[axis], other.min[axis]);
		box.max[axis] = MAX(box.max[axis], other.max[axis]);
	}
	return tree->boxes[node.index] = box;
}

const struct kd_tree *kd_tree_of(const struct raster_mesh *mesh) {
	struct kd_tree *tree = mesh->kd_tree;
	if (tree && tree->version == mesh->version) {
		return tree;
	}
	tree = tree ? tree : malloc(sizeof(*tree) + 2 * (size_t)mesh->cluster_count * sizeof(*tree->boxes));
	if (tree) {
		fit_node(tree, mesh, kd_root(mesh));
		tree->version = mesh->version;
		((struct raster_mesh *)mesh)->kd_tree = tree;
	}
	return tree;
}
