// The 2D nodes of a tree, which are called elements to tell them from its 3D ones.
//
// An element never moves, and its type never changes. Only delivery and the
// frame write to it once it is committed.
#pragma once

#include <jansson.h>
#include <sys/queue.h>

#include "scene/edit/names.h"
#include "scene/interaction.h"
#include "scene/motion/animation.h"
#include "scene/page/content.h"
#include "scene/world/view.h"

enum element_type {
	ELEMENT_GROUP,
	ELEMENT_ROW,
	ELEMENT_COLUMN,
	ELEMENT_USE,
	ELEMENT_RECT,
	ELEMENT_ELLIPSE,
	ELEMENT_ARC,
	ELEMENT_LINE,
	ELEMENT_POLYLINE,
	ELEMENT_POLYGON,
	ELEMENT_PATH,
	ELEMENT_TEXT,
	ELEMENT_IMAGE,
	ELEMENT_VIEW,
};

enum fill_rule { RULE_NONZERO, RULE_EVENODD };
enum mask_mode { MASK_LUMINANCE, MASK_ALPHA };
enum alignment { ALIGN_START, ALIGN_CENTER, ALIGN_END, ALIGN_SPACE_BETWEEN };

// A fill or a stroke.
struct ink {
	struct paint *paint; // or NULL
	float color[4]; // opaque with a paint, and clear for none
	bool is_none;
	bool is_tint; // in a drawing: black, unless its image has a fill
};

// The properties that are inherited.
struct style {
	struct ink fill, stroke;
	struct dash_list *dash; // or NULL
	float fill_opacity, stroke_opacity, stroke_width, miter_limit, dash_offset;
	enum fill_rule fill_rule;
	enum line_cap line_cap;
	enum line_join line_join;
	bool antialias;
};

struct clip {
	struct shared_path *path;
	float rect[4]; // x, y, width and height
	enum { CLIP_NONE, CLIP_BOX, CLIP_RECT, CLIP_PATH } kind;
};

static inline struct bounds clip_rectangle(const struct clip *clip) {
	const float *rect = clip->rect;
	return (struct bounds){ rect[0], rect[1], rect[0] + rect[2], rect[1] + rect[3] };
}

// There is none if its alpha is 0.
struct shadow {
	float offset[2], blur, color[4];
};

// Why an element is on its tree's list of touched ones.
enum touch {
	TOUCH_SELF = 1 << 0, // any change; for a view, also one to its 3D nodes or to a resource
	TOUCH_STYLE = 1 << 1, // one that its descendants may inherit
	TOUCH_STRUCTURE = 1 << 2, // it has another `node` or `mask`, or a `src` that is or was a drawing
	TOUCH_CHILDREN = 1 << 3, // it has gained or lost some, or they are in another order
};

struct element {
	enum element_type type;
	struct element *parent, *first_child, *last_child, *previous_sibling, *next_sibling;
	struct drawing *drawing; // that it is part of
	uint64_t index; // on a page, it rises in document order
	struct entry *entry; // which owns it
	const char *id; // or NULL

	bool visible;
	float opacity;
	float position[2], rotation, scale[2], shear[2];
	// Pixels across and down, plus a share of the default, so that the default can animate: [0, 0, 1] is the
	// content's size, or the box's centre. A text's size is always that, since its layout has the box.
	// In a size, a negative share is one of the page's size.
	float size[3], origin[3];
	float transform[6];
	float radius[4];
	float scroll_offset[2]; // of a group, a row or a column: how far its children are moved left and up
	struct clip clip;
	enum fill_rule clip_rule;
	struct element *mask; // in the same drawing, or NULL
	enum mask_mode mask_mode;
	float grayscale, blur;
	const struct entry *anchor; // a 3D node or a view, or NULL
	float anchor_point[3];
	bool has_anchor_occlusion;
	struct shadow shadow;
	struct style style; // defaults where it sets nothing; see style_cascade()
	uint32_t own_style; // a bit for each property of the style that it sets
	struct interaction interaction;
	struct handling handling;

	union {
		struct {
			float gap, padding[4];
			enum alignment align, justify;
		} stack; // a row or a column
		struct slides {
			float duration, fade; // there are none if the first is 0
		} slides; // of a group
		struct element *used; // in the same drawing
		struct {
			float start, sweep;
			enum arc_closure closure;
		} arc;
		struct {
			float from[2], to[2];
		} line;
		struct {
			struct point_list *list; // never NULL
			uint32_t sides; // if not 0, a polygon is regular and the list does not count
		} points;
		struct shared_path *path; // never NULL, like the text and the picture
		struct shared_text *text;
		struct {
			struct picture *picture;
			enum fit fit;
			enum filter filter;
			int64_t start_ns; // of its first play, on the tree's clock
		} image;
		struct view_settings view;
	};

	struct animation *animations; // for animation_run(), with the element as the node
	LIST_ENTRY(element) animated_link;
	LIST_ENTRY(element) touched_link;
	bool is_animated; // whether it is on that list, or on the rested one
	uint8_t touches; // of enum touch; not 0 while it is on that list

	struct instance *instances; // the frame's own; it starts as NULL
	void *committed; // a slot for transactions: what the next update of it builds on
};

// The elements of a page, or of an imported file. Like a used element, one may be shown in several places.
struct drawing {
	struct shared shared;
	struct element *root; // a group with all defaults
	struct names names; // owns its elements; those of a page are its layer's
	struct bulk bulk; // as it was built
	bool has_parts; // it is one image's alone, so updates may reach it
};

// One that scrolls is cut to its box unless it says otherwise.
static inline bool element_is_clipped(const struct element *element) {
	return element->clip.kind != CLIP_NONE || element->handling.scroll != SCROLL_NONE;
}

// Any other keeps its style to itself, and its children inherit from further up.
static inline bool element_is_container(const struct element *element) {
	return element->type == ELEMENT_GROUP || element->type == ELEMENT_ROW ||
		element->type == ELEMENT_COLUMN || element->type == ELEMENT_USE;
}

static inline bool element_has_slides(const struct element *element) {
	return element->type == ELEMENT_GROUP && element->slides.duration > 0;
}

// Tells the frame, whose function this is, that an element may be freed before the next draw.
void element_orphan_instances(struct element *element);

// Returns NULL if it sets none.
const struct ink *element_own_fill(const struct element *element);
// The style of an element whose parent, or `use`, has `inherited`. The result borrows from both.
struct style style_cascade(const struct style *inherited, const struct element *element);
