// The render tree of one layer: flat arrays that a transaction builds and the frame then takes over.
//
// Once committed, a tree is written only by the frame's threads, so a commit never waits for a frame.
// Later transactions read only its shape, which never changes, and send their changes through the queue.
#pragma once

#include "base/array.h"
#include "raster/raster.h"
#include "scene/element.h"
#include "scene/limits.h"

enum node_type { NODE_GROUP, NODE_MESH, NODE_CAMERA, NODE_LIGHT, NODE_VIEW };

// A 3D node. Zero refers to nothing, or to the default material.
struct node {
	float position[3], rotation[3], scale[3];
	float opacity;
	struct animation *animations;
	uint32_t parent; // a view has none
	uint8_t type;
	bool visible;
	bool carries_camera; // it is one, or has one below it
	union {
		struct {
			uint32_t mesh, material;
		};
		struct {
			float fov, near, far;
			uint32_t number; // among the layer's cameras
		} camera;
		struct {
			enum raster_light_kind kind;
			float color[4], direction[3], attenuation[3];
		} light;
		struct {
			struct element *element; // has all its properties
			uint32_t end; // its descendants are the nodes between it and this
		} view;
	};
};

// Content that lies within both a box and a sphere. With none, the radius is negative.
struct volume {
	double min[3], max[3];
	double center[3], radius;
};

struct tree_view {
	struct element *element; // has all its properties
	uint32_t node; // the parent of its 3D nodes
	uint32_t first_camera;
	uint32_t first_light, light_count; // in the tree's lights
	struct volume content; // kept by the frame, if there is no camera
};

struct tree_mesh {
	const struct raster_mesh *raster;
	const struct volume *volume;
};

struct tree_material {
	float ambient[4]; // a negative alpha follows the diffuse colour
	float specular[4], emission[4];
	uint32_t texture;
	struct raster_material raster; // its fields of the same names are derived from those above
};

struct tree {
	float background[4];
	float size[2]; // that the page was designed for, or zeros
	struct drawing *page;
	// Elements that have animations. The frame may move one whose animations have all ended to the second
	// list; a change of it moves it back.
	LIST_HEAD(, element) animated, rested;
	// The finite animations of nodes that have an id. The frame takes off those whose end it has reported.
	LIST_HEAD(, animation) awaited;
	const char *layer; // its name
	// Elements that have changed since the frame took them off. What they held before may be freed already.
	SLIST_HEAD(, element) touched;
	uint64_t serial; // from 1, and never the same for two trees of a scene, as their addresses may be
	struct array nodes; // of struct node, in document order
	struct array views; // of struct tree_view
	struct array lights; // of uint32_t, the indices of nodes
	// Level n of the tree is order[level_starts[n]] up to order[level_starts[n + 1]]. Views are level 0.
	uint32_t *order;
	uint32_t level_starts[SCENE_MAX_DEPTH + 1];
	size_t level_count;
	struct tree_mesh *meshes;
	const struct raster_texture **textures;
	struct tree_material *materials;
	size_t material_count;
	uint64_t epoch_ns; // when its clock read zero
	struct tree *fading; // that it replaced, until the frame has faded it out and sets this to NULL
	int64_t fade_ns; // when that ends, on its clock, like the next
	int64_t expires_ns; // from then on it is not shown; 0 is never, like INT64_MAX
	bool is_hidden;
	bool resources_changed; // since the views were touched
	bool textures_changed; // since the materials were derived
	bool is_framed; // whether the views' content is up to date
};

static inline struct node *tree_node(const struct tree *tree, size_t index) {
	return (struct node *)tree->nodes.items + index;
}

static inline int64_t tree_time(const struct tree *tree, uint64_t time_ns) {
	return (int64_t)(time_ns - tree->epoch_ns);
}

// Returns NULL once there are no more.
static inline struct element *tree_take_touched(struct tree *tree, unsigned *touches) {
	struct element *element = SLIST_FIRST(&tree->touched);
	if (element) {
		SLIST_REMOVE_HEAD(&tree->touched, touched_link);
		*touches = element->touches;
		element->touches = 0;
	}
	return element;
}

static inline void tree_unlist_animated(struct element *element) {
	if (element->is_animated) {
		LIST_REMOVE(element, animated_link);
		element->is_animated = false;
	}
}

// The trees of all layers, from the bottom up.
struct tree_stack {
	struct tree *trees[SCENE_MAX_LAYERS];
	size_t count;
	uint64_t revision;
};

struct scene;

// Applies what has been committed since the last call. It allocates nothing, so it cannot fail.
void scene_deliver(struct scene *scene, struct tree_stack *stack, uint64_t time_ns);
