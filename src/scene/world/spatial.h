// The 3D nodes of a view. Like an element, one never moves, and once it is committed only delivery and the
// frame write to it.
#pragma once

#include "base/shared.h"
#include "raster/raster.h"
#include "scene/interaction.h"
#include "scene/motion/animation.h"

enum node_type { NODE_GROUP, NODE_MESH, NODE_CAMERA, NODE_LIGHT, NODE_MODEL, NODE_USE, NODE_VIEW };
enum projection { PROJECTION_PERSPECTIVE, PROJECTION_FRUSTUM, PROJECTION_ORTHOGRAPHIC, PROJECTION_OBLIQUE };

// What a node looks at.
struct aim {
	struct node *target; // shared, or NULL for the point
	float point[3]; // in its parent's space
	float is_set; // above 0 if so: a float, so that an animation sets it too
};

struct lens {
	enum projection projection;
	float near, far, fov, height;
	float window[4]; // left, right, bottom and top, or zeros
	float oblique_angle, oblique_scale, oblique_distance;
	struct orbit orbit;
};

static inline bool lens_is_parallel(const struct lens *lens) {
	return lens->projection >= PROJECTION_ORTHOGRAPHIC;
}

struct lamp {
	enum raster_light_kind kind;
	float color[4], ambient[4];
	float diffuse[4], specular[4]; // see color_or()
	float intensity, direction[3], attenuation[3], cone, penumbra, exponent;
	bool casts_shadows;
	uint32_t shadow_size; // 0 follows the view's
	float shadow_distance; // 0 is no limit
};

// Pointers to resources and to other nodes hold references.
struct node {
	struct shared shared;
	// What a frame reads of a plain node comes first, and together.
	struct animation *animations;
	float position[3], rotation[3], scale[3];
	float opacity;
	uint8_t type;
	bool visible;
	bool is_elaborate; // one of the next few may have left its default
	bool is_repeated; // the frame's own, like the three after the links: something uses it

	float quaternion[4], axis[3], angle, up[3];
	float matrix[16]; // by columns
	struct aim aim;

	struct node *parent, *first_child, *last_child, *previous_sibling, *next_sibling;
	uint64_t roster_serial; // of the last roster that had it at home
	uint32_t home; // its placement there
	int64_t holds_until; // if it is repeated, as its animations last said

	struct material *material; // or NULL
	struct entry *entry; // which owns it; NULL for the root of a view
	const char *id; // or NULL
	struct interaction interaction;
	void *committed; // a slot for transactions: what the next update of it is checked against
	union {
		struct {
			struct resource *mesh;
			struct material *default_material; // for when no `material` reaches it, or NULL
			struct instances *instances; // or NULL
		};
		struct lens camera;
		struct lamp light;
		struct {
			struct player *player;
			uint32_t clip; // an index; any past the last is none
			float speed, time;
		} model;
		struct node *used;
		struct element *view; // has all the properties of this root
	};
};

// A colour that follows another until it is set has this alpha, of which an animation takes away its share.
#define FOLLOWING_ALPHA (-1e6F)
#define FOLLOWS_ANOTHER .initial.floats = { 0, 0, 0, FOLLOWING_ALPHA }

static inline void color_or(const float color[4], const float followed[3], float result[3]) {
	float share = color[3] < 0 ? color[3] / FOLLOWING_ALPHA : 0;
	for (int i = 0; i < 3; i++) {
		result[i] = color[i] + share * followed[i];
	}
}

// With all its defaults, and no parent. Returns NULL when out of memory.
struct node *node_create(enum node_type type);
// Lets go of one node, for its owner. It takes NULL.
void node_release(struct node *node);

// These two allocate nothing. `before` is NULL for the last place.
void node_link(struct node *parent, struct node *node, struct node *before);
void node_unlink(struct node *node);
