// The committed layers of a scene, from the bottom up. The scene's lock guards them.
#pragma once

#include "scene/layer.h"

struct layer_settings {
	double order;
	double expires; // 0 is never
	bool is_visible, is_transient;
	char output[LAYER_OUTPUT_SIZE]; // empty for the page that outputs share
};

extern const struct property_table layer_settings_table;

struct berth {
	struct layer *layer;
	struct layer_settings settings;
	uint64_t owner; // who last said whether it is transient
	uint64_t first_use;
	uint64_t refreshed_ns;
};

STAILQ_HEAD(layer_queue, layer);

struct rack {
	struct berth items[SCENE_MAX_LAYERS];
	size_t count;
	uint64_t uses;
	bool is_changed; // in their layers, order or settings, since the frame took them
	struct layer_queue removed; // which the frame may still show
};

// Returns NULL if there is none of that name.
struct berth *rack_find(struct rack *rack, const char *name);
// It has default settings, and no layer yet.
struct berth *rack_add(struct rack *rack);
void rack_remove(struct rack *rack, struct berth *berth);
// Comes after any change.
void rack_sort(struct rack *rack);
