// A node, 2D or 3D, in one of the places where it shows. It is good until the frame next takes in commits.
#pragma once

#include "frame/painting.h"

// Zeroed is none.
struct spot {
	struct page *page;
	struct instance *instance; // for a 3D node, that of its view
	uint32_t place; // among the roster's placements, or 0 for a 2D node
};

static inline bool spot_equals(struct spot a, struct spot b) {
	return a.instance == b.instance && a.place == b.place;
}

// Of the page at this position; none if that is fading out.
struct spot spot_root(struct painting *painting, size_t position);
struct spot spot_parent(struct spot spot);

typedef bool spot_visitor(struct spot child, void *context);

// Goes through those that show until a visit returns true, and returns whether one did.
bool spot_visit_children(struct spot parent, spot_visitor *visit, void *context);
// Whether it is `outer`, or below it.
bool spot_is_within(struct spot spot, struct spot outer);

// NULL for a 2D one.
struct node *spot_node(struct spot spot);
// Its element or its node.
void *spot_object(struct spot spot);
const struct interaction *spot_interaction(struct spot spot);

enum { SPOT_MAX_ID = 2 * (SCENE_MAX_NAME_LENGTH + 1) };

// Writes its whole id, as in `image/part`. Returns false if it has none.
bool spot_id(struct spot spot, char id[SPOT_MAX_ID]);

// For a view, the camera in use if that orbits, else the view if it does. For anything else, none.
struct spot spot_orbiter(struct spot spot);

// The properties that gestures move, which are floats.

const float *spot_get(struct spot spot, const char *property, size_t *count);
// Ends the property's animation, as an update does, but starts no transition.
void spot_set(struct spot spot, const char *property, const float *values);
bool spot_animates(struct spot spot, const char *property);
