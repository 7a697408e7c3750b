#include "scene/change.h"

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

// Ends the animation of a property, or all with NULL, leaving the value that it has at `time_ns`.
static void end_animations(struct node *node, const struct property *property, int64_t time_ns) {
	for (struct animation **link = &node->animations; *link;) {
		struct animation *animation = *link;
		if (property && animation->offset != property->offset) {
			link = &animation->next;
			continue;
		}
		animation_apply(animation, time_ns, node);
		*link = animation->next;
		free(animation);
	}
}

static void change_node(struct change *change, int64_t time_ns) {
	struct node *node = tree_node(change->tree, change->index);
	end_animations(node, change->property, time_ns);
	if (change->kind == CHANGE_NODE) {
		property_store(change->property, &change->value, node);
		change->tree->is_framed &= !(change->property->flags & PROPERTY_REFRAMES);
		return;
	}
	struct animation *animation = change->animation;
	if (animation) {
		memcpy(animation->from, (char *)node + animation->offset, animation->count * sizeof(float));
		animation->start_ns = time_ns;
		animation->next = node->animations;
		node->animations = animation;
		change->animation = NULL;
	}
}

void change_apply(struct change *change, uint64_t time_ns) {
	struct tree *tree = change->tree;
	switch (change->kind) {
	case CHANGE_NODE:
	case CHANGE_ANIMATION:
		change_node(change, tree_time(tree, time_ns));
		break;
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
}

void change_finish(struct change *change) {
	if (change->kind == CHANGE_ANIMATION) {
		free(change->animation);
	}
}

void tree_settle(struct tree *tree) {
	for (size_t i = 0; tree->textures_changed && i < tree->material_count; i++) {
		derive_material(tree, &tree->materials[i]);
	}
	tree->textures_changed = false;
}

void tree_finish(struct tree *tree) {
	for (size_t i = 0; i < tree->nodes.count; i++) {
		end_animations(tree_node(tree, i), NULL, 0);
	}
	array_finish(&tree->nodes);
	array_finish(&tree->views);
	array_finish(&tree->lights);
	free(tree->order);
	free(tree->meshes);
	free((void *)tree->textures);
	free(tree->materials);
}
