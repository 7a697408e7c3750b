// One scene document, built: its tree, and what later transactions need in order to change it.
#pragma once

#include "scene/edit/names.h"
#include "scene/resource/resources.h"

enum { LAYER_OUTPUT_SIZE = 32 };

struct layer {
	struct shared shared;
	char name[SCENE_MAX_NAME_LENGTH + 1];
	bool is_built; // so its tree may be on display, and only changes may reach that
	atomic_bool has_node_textures; // or may have had
	struct array with_parts; // see parts_note()

	// The scene's lock guards these three.
	struct names names; // all its nodes and resources
	struct bulk bulk;
	void *fonts; // a slot for its struct font_set, which may be NULL

	// The rest is the frame's.
	struct tree tree;
	struct layer *faded; // a reference, while its tree is fading out
	char output[LAYER_OUTPUT_SIZE]; // as in its settings
	int64_t lifetime_ns; // from each refresh, or 0
	STAILQ_ENTRY(layer) link; // on its way to being freed
};

extern const struct property_table page_table;

struct layer *layer_read(struct reader *reader, json_t *document);

static inline struct layer *layer_of(const struct tree *tree) {
	return (struct layer *)((char *)tree - offsetof(struct layer, tree));
}

// The page's root is no node.
static inline size_t layer_count_nodes(const struct layer *layer) {
	return layer->names.kinds[ENTRY_ELEMENT] - 1 + layer->names.kinds[ENTRY_NODE];
}
