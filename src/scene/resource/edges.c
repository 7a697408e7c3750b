#include "scene/resource/edges.h"

#include "scene/resource/material.h"
#include "scene/resource/mesh.h"
#include "scene/resource/resources.h"

// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_DEPTH bounds it.
static bool prepare(struct reader *reader, const struct node *node, const struct material *inherited) {
	const struct material *material = node->material ?: inherited;
	if (node->type == NODE_MESH && material) {
		struct mesh *mesh = node->mesh->mesh;
		if (!reader_proceed(reader)) {
			return false;
		}
		if (!mesh_form(mesh, mesh_form_for(mesh, material))) {
			return reader_out_of_memory(reader);
		}
	}
	bool ok = node->type != NODE_USE || prepare(reader, node->used, material);
	for (const struct node *child = node->first_child; ok && child; child = child->next_sibling) {
		ok = prepare(reader, child, material);
	}
	return ok;
}

bool edges_prepare(struct reader *reader, const struct tree *tree) {
	bool ok = true;
	for (size_t i = 0; ok && i < tree->view_count; i++) {
		ok = prepare(reader, tree->views[i]->view.root, NULL);
	}
	return ok;
}
