// One scene document, built: its tree, and what later transactions need in order to update it.
#pragma once

#include "scene/resources.h"

enum name_space { NAMES_MESH, NAMES_TEXTURE, NAMES_MATERIAL, NAMES_NODE, NAME_SPACE_COUNT };

extern const char *const name_space_nouns[NAME_SPACE_COUNT];

// A camera's committed near and far, against which an update of only one of them is checked.
struct depth_range {
	struct shared shared;
	float near, far;
};

struct layer {
	struct shared shared;
	json_t *names[NAME_SPACE_COUNT];
	// Slots that hold what was last committed, as shared pointers. The scene's lock guards them.
	struct array meshes, textures, depth_ranges;
	struct text_fonts *fonts; // or NULL
	struct tree tree;
};

struct layer *layer_read(struct reader *reader, json_t *document);

static inline void **layer_slot(const struct array *slots, size_t index) {
	return (void **)slots->items + index;
}

// Takes over the reference, even when out of memory.
bool layer_add_slot(struct reader *reader, struct array *slots, void *object);

// The name of a mesh, texture, material or camera in the reader's layer, as the property's name says.
property_reader read_reference;

struct depth_range *depth_range_create(
	struct reader *reader, const struct place *place, float near, float far);
