// One scene document, built: its tree, and what later transactions need in order to update it.
#pragma once

#include "scene/resources.h"

struct layer {
	struct shared shared;
	json_t *ids;
	struct array nodes; // of pointers to the 3D ones, by what their ids stand for
	struct library library;
	struct text_fonts *fonts; // or NULL
	struct tree tree;
};

struct layer *layer_read(struct reader *reader, json_t *document);

static inline struct node *layer_node(const struct layer *layer, size_t number) {
	return ((struct node **)layer->nodes.items)[number];
}
