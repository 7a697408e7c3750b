// How large instances are: the part of layout that works from the bottom up.
#pragma once

#include "frame/page/layout.h"

enum { PADDING_TOP, PADDING_RIGHT, PADDING_BOTTOM, PADDING_LEFT };

// The room that some children take together.
struct extent {
	struct bounds box; // where nothing lines them up
	// In a row or a column. Floats add up exactly in a double, so it does not matter how they are bundled.
	double length;
	float breadth;
	uint32_t members;
};

// Brings its box, or a bundle's extent, up to date. `direction` is that of the row or column that it is in.
void measure_box(struct instance *instance, int direction, struct point page_size);
struct extent measure_children(struct instance *instance, int direction, struct point page_size);
// The box that it has if it is given no size.
struct bounds measure_content(struct instance *instance, struct point page_size);

static inline bool element_is_stack(const struct element *element) {
	return element->type == ELEMENT_ROW || element->type == ELEMENT_COLUMN;
}

static inline int stack_direction(const struct element *stack) {
	return stack->type == ELEMENT_ROW ? FLOW_ROW : FLOW_COLUMN;
}

static inline float stack_gaps(const struct element *stack, struct extent children) {
	return children.members > 1 ? stack->stack.gap * (float)(children.members - 1) : 0;
}

static inline bool has_pivot(const struct element *element) {
	return element->rotation != 0 || element->scale[0] != 1 || element->scale[1] != 1 ||
		element->shear[0] != 0 || element->shear[1] != 0;
}

static inline bool has_transform(const struct element *element) {
	static const float identity[6] = { 1, 0, 0, 1, 0, 0 };
	return !same_bytes(element->transform, identity, sizeof(identity));
}

static inline struct bounds transformed_box(const struct element *element, struct bounds box) {
	return has_transform(element) ? matrix_apply_bounds(matrix_from_floats(element->transform), box) : box;
}

// What a child or a bundle adds, once it has been measured.
static inline struct extent extent_of(const struct instance *child, int direction) {
	if (child->role == ROLE_BUNDLE) {
		return (struct extent){ child->box, child->length, child->breadth, child->members };
	}
	const struct element *element = child->element;
	if (child->role != ROLE_CHILD || !element->visible || element->anchor) {
		return (struct extent){ 0 };
	}
	const struct bounds box = transformed_box(element, child->box);
	if (direction != FLOW_NONE) {
		const float width = box.right - box.left;
		const float height = box.bottom - box.top;
		const bool is_row = direction == FLOW_ROW;
		return (struct extent){
			.length = is_row ? width : height, .breadth = is_row ? height : width, .members = 1
		};
	}
	const float *at = element->position;
	return (struct extent){ { box.left + at[0], box.top + at[1], box.right + at[0], box.bottom + at[1] },
		.members = 1 };
}
