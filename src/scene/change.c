#include "scene/change.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void derive_material(const struct tree *tree, struct tree_material *material) {
	struct raster_material *raster = &material->raster;
	memcpy(raster->ambient, material->ambient[3] < 0 ? raster->diffuse : material->ambient,
		sizeof(raster->ambient));
	memcpy(raster->specular, material->specular, sizeof(raster->specular));
	memcpy(raster->emission, material->emission, sizeof(raster->emission));
	raster->texture = tree->textures[material->texture];
}

static void change_node(struct change *change, int64_t time_ns) {
	struct tree *tree = change->tree;
	struct node *node = tree_node(tree, change->index);
	animations_change(&node->animations, node, change, time_ns);
	if (change->kind == CHANGE_NODE) {
		property_store(change->property, &change->value, node);
		tree->is_framed &= !(change->property->flags & PROPERTY_REFRAMES);
	}
	while (node->type != NODE_VIEW) {
		node = tree_node(tree, node->parent);
		animations_refresh(node->animations, node, tree, time_ns);
	}
	element_refresh(tree, node->view.element, time_ns);
	element_touch(tree, node->view.element, 0);
}

void change_apply(struct change *change, uint64_t time_ns) {
	struct tree *tree = change->tree;
	switch (change->kind) {
	case CHANGE_NODE:
	case CHANGE_ELEMENT:
	case CHANGE_ANIMATION:
		(change->element ? element_change : change_node)(change, tree_time(tree, time_ns));
		return;
	case CHANGE_MATERIAL:
		property_store(change->property, &change->value, &tree->materials[change->index]);
		derive_material(tree, &tree->materials[change->index]);
		break;
	case CHANGE_MESH:
		tree->meshes[change->index] = change->mesh;
		tree->is_framed = false;
		break;
	case CHANGE_TEXTURE:
		tree->textures[change->index] = change->texture;
		tree->textures_changed = true;
		break;
	}
	tree->resources_changed = true;
}

void change_finish(struct change *change) {
	if (change->kind == CHANGE_ANIMATION) {
		animations_free(change->animation);
	} else if (change->kind == CHANGE_ELEMENT && (change->property->flags & PROPERTY_SHARED)) {
		shared_unref(change->value.shared);
	}
}

void tree_settle(struct tree *tree) {
	for (size_t i = 0; tree->textures_changed && i < tree->material_count; i++) {
		derive_material(tree, &tree->materials[i]);
	}
	for (size_t i = 0; tree->resources_changed && i < tree->views.count; i++) {
		element_touch(tree, ((struct tree_view *)tree->views.items)[i].element, 0);
	}
	tree->textures_changed = tree->resources_changed = false;
}

void tree_finish(struct tree *tree) {
	for (size_t i = 0; i < tree->nodes.count; i++) {
		animations_free(tree_node(tree, i)->animations);
	}
	shared_unref(tree->page);
	array_finish(&tree->nodes);
	array_finish(&tree->views);
	array_finish(&tree->lights);
	free(tree->order);
	free(tree->meshes);
	free((void *)tree->textures);
	free(tree->materials);
}
