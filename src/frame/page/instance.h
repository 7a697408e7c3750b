// An element in one of the places where it is shown, with all that was worked out for it last time.
//
// Instances form a tree in paint order. Siblings are gathered into bundles, so that none has many children,
// and a walk to one instance is short however flat the page is.
#pragma once

#include "frame/damage.h"
#include "scene/page/element.h"

struct scenery;

enum role {
	ROLE_CHILD,
	ROLE_BUNDLE, // has no element
	ROLE_DRAWING, // the root of its parent's imported file
	ROLE_MASK, // the last of its parent's children
};

// What is to be done to an instance.
enum mark {
	MARK_VISIT = 1 << 0, // it, or one below it, has a mark
	MARK_MEASURE = 1 << 1, // its box is out of date, which can stay so while nothing asks for it
	MARK_PLACE = 1 << 2,
	MARK_RESTYLE = 1 << 3, // place all below it too
	MARK_GROW = 1 << 4, // it, or one below it, lacks its children
	MARK_REWRAPPED = 1 << 5, // its groups have changed, so all its area has, once that is known
	MARK_SPILL = 1 << 6, // like MARK_MEASURE, for its spill
	MARK_SWEEP = 1 << 7, // and for its swept bounds
};

// Where and how things are drawn.
struct space {
	struct matrix matrix;
	struct area clip;
	int reach; // how far the blurs and shadows around it carry a pixel
	int groups; // that it is inside
	double alpha; // opacity that no group has applied
};

// How a row or column lines up its children, and how far those or a group scroll them.
struct flow {
	enum { FLOW_NONE, FLOW_ROW, FLOW_COLUMN } direction;
	float start, gap; // along it
	float side, room, share; // across: a child goes this share of its spare room from the side
	struct point scroll;
	int culls; // it may well have children that are out of sight
};

// The children that a group with slides shows. The next is NULL unless it is fading in.
struct showing {
	const struct element *current, *next;
};

// What an instance hands down.
struct setting {
	struct space space;
	struct flow flow;
	struct showing showing; // all show if it is zeroed
	struct style style;
	const struct ink *tint; // the own fill of the image whose drawing it is in, or NULL
};

// All that an instance takes from those below it.
struct layout {
	struct bounds box; // zeros where it makes no difference
	struct flow flow;
	int has_overhang; // its children draw outside its box; only known if it is a panel with a shadow
};

// On the tree's clock: from <= time < until.
struct period {
	int64_t from, until;
};

#define PERIOD_ALWAYS ((struct period){ INT64_MIN, INT64_MAX })

static inline bool period_holds(struct period period, int64_t time_ns) {
	return period.from <= time_ns && time_ns < period.until;
}

// For what changes all the time.
static inline struct period period_moment(int64_t time_ns) {
	return (struct period){ time_ns, time_ns + 1 };
}

static inline struct period period_intersect(struct period a, struct period b) {
	return (struct period){ MAX(a.from, b.from), MIN(a.until, b.until) };
}

// What it draws itself. The items point into the rest, each of which is made when first needed.
struct artwork {
	struct array items; // of struct raster_item
	struct area area;
	struct period period; // in which its images show the same frames
	struct figure *figure;
	struct raster_paint *paints;
	struct text_placement *text;
	struct viewport *viewport;
};

struct instance {
	// These five take in all below it.
	struct footprint footprint; // of the tiles that it can change
	struct area area; // that it draws on
	struct period period;
	bool is_animating, has_anchor;

	atomic_uchar marks;
	uint8_t role;
	uint8_t height; // of a bundle: more than that of any bundle in it
	bool is_broken; // a bundle whose members may no longer be neighbours
	bool is_shown, is_grown, is_wrapped;
	bool is_running; // its element has an animation that is moving
	bool is_at_home; // where its element is in the page, rather than where something brings it
	bool is_under_view; // painted no later than the page's first view
	bool is_pinned; // its anchor shows, at `pin` on the surface
	int reach; // of its own space
	uint32_t weight; // the work of placing it and all below it

	int64_t still_until; // when the first of its element's other animations moves

	struct element *element; // NULL too once that has been removed
	struct instance *parent;
	const struct setting *from; // that of the nearest parent that is no bundle
	struct brood *brood; // or NULL
	struct instance *next_twin, **twin_link; // among those of its element

	struct bounds box; // of a bundle, that of its members together
	struct bounds swept; // all that it draws, in its parent's coordinates; see overhang.h
	double length; // with the next two, the rest of a bundle's extent; see measure.h
	float breadth;
	uint32_t members;
	struct point pin;
	float spill; // how far outside its box it may draw; see culling.h
	double cursor; // where it starts along a row or column

	struct artwork artwork;
	struct wrapping *wrapping;
};

// All that the swept bounds of children take from above.
struct sweep_terms {
	uint32_t is_unstroked, cap, join;
	float stroke_width, miter_limit, gap, side, room, share;
};

struct brood {
	struct setting setting;
	struct layout layout;
	struct sweep_terms sweep_terms;
	struct drawing *drawing; // kept alive, since instances are linked to its elements
	float fade; // of its next slide
	uint32_t count, capacity;
	struct instance children[];
};

#define FOR_EACH_CHILD(child, owner) \
	for (struct instance *child = (owner)->brood ? (owner)->brood->children : NULL, \
						 *end_ = child ? child + (owner)->brood->count : NULL; \
		 child != end_; child++)

#define FOR_EACH_INSTANCE(twin, element) \
	for (struct instance *twin = (element)->instances; twin; twin = twin->next_twin)

static inline unsigned instance_marks(const struct instance *instance) {
	return atomic_load_explicit(&instance->marks, memory_order_relaxed);
}

// These two are only for the thread that has the instance to itself.

static inline void instance_add_marks(struct instance *instance, unsigned marks) {
	atomic_store_explicit(&instance->marks, instance_marks(instance) | marks, memory_order_relaxed);
}

static inline void instance_clear_marks(struct instance *instance, unsigned marks) {
	atomic_store_explicit(&instance->marks, instance_marks(instance) & ~marks, memory_order_relaxed);
}

// These mark the way to it too. Any number of threads may do so at once.
void instance_mark(struct instance *instance, unsigned marks);
void element_mark(const struct element *element, unsigned marks);

// It has to be zeroed.
void instance_init(struct instance *instance, enum role role, struct element *element);
void instance_init_root(struct instance *root, struct element *element, const struct setting *from);
// Leaves a zeroed one behind.
void instance_move(struct instance *to, struct instance *from);
// Makes the children that MARK_GROW asks for. `first_view` may be NULL. Returns false when out of memory.
bool instance_grow(struct instance *instance, const struct element *first_view);
// Drops all below it, to be grown again.
void instance_prune(struct instance *instance);
// `has_elements` is false once the tree has been freed.
void instance_finish(struct instance *instance, bool has_elements);
