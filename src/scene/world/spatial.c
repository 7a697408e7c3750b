// The life of a 3D node: its defaults, its links, and the changes that reach it.
#include <stdlib.h>

#include "scene/world/node.h"

struct node *node_create(enum node_type type) {
	struct node *node = calloc(1, sizeof(*node));
	if (node) {
		node->shared.destroy = free;
		node->type = type;
		properties_reset(&node_tables[type], node);
	}
	return node;
}

// A node may look at its own ancestor, so counting alone would never free them.
void node_release(struct node *node) {
	if (!node) {
		return;
	}
	animations_free(node->animations);
	shared_unref(node->committed);
	shared_unref(node->type == NODE_MODEL ? node->model.player : NULL);
	properties_release(&node_tables[node->type], node);
	shared_unref(node);
}

void node_link(struct node *parent, struct node *node, struct node *before) {
	struct node **after = before ? &before->previous_sibling : &parent->last_child;
	node->parent = parent;
	node->previous_sibling = *after;
	node->next_sibling = before;
	*(*after ? &(*after)->next_sibling : &parent->first_child) = node;
	*after = node;
}

void node_unlink(struct node *node) {
	struct node *previous = node->previous_sibling;
	struct node *next = node->next_sibling;
	*(previous ? &previous->next_sibling : &node->parent->first_child) = next;
	*(next ? &next->previous_sibling : &node->parent->last_child) = previous;
	node->parent = node->previous_sibling = node->next_sibling = NULL;
}

// NULL if it is in none.
static struct element *node_view(const struct node *node) {
	while (node->parent) {
		node = node->parent;
	}
	return node->type == NODE_VIEW ? node->view : NULL;
}

void node_notice(struct node *node, const struct property *property) {
	node->is_elaborate |= property->offset >= offsetof(struct node, quaternion) &&
		property->offset <= offsetof(struct node, aim);
}

void node_touch(struct tree *tree, const struct node *node, bool is_restructured) {
	struct element *view = node_view(node);
	if (view) {
		element_touch(tree, view, 0);
		tree->is_restructured |= is_restructured;
		tree->is_framed &= !is_restructured;
	}
}

void node_change(struct change *change, int64_t time_ns) {
	struct tree *tree = change->tree;
	struct node *node = change->node;
	const struct property *property = change->property;
	// The point is where the node was last seen, so an animation goes on from there.
	if (change->kind == CHANGE_ANIMATION && change->animation && property->read == read_aim) {
		shared_unref(node->aim.target);
		node->aim.target = NULL;
	}
	animations_change(&node->animations, node, change, time_ns);
	if (change->kind == CHANGE_NODE) {
		tree->is_restructured |= property_swap(property, &change->value, node);
		tree->is_framed &= !(property->flags & PROPERTY_REFRAMES);
	}
	if (property) {
		node_notice(node, property);
	}
	while (node->parent) {
		node = node->parent;
		animations_refresh(node->animations, node, tree, time_ns);
	}
	if (node->type == NODE_VIEW) {
		element_refresh(tree, node->view, time_ns);
		element_touch(tree, node->view, 0);
	}
}
