// Boxes, rows and columns, and the matrices that follow from them.
#pragma once

#include "frame/page/instance.h"

// Measures no more below the instance than it must. A view has `page_size` by default.
struct layout layout_measure(struct instance *instance, struct point page_size);
// From its own coordinates to the surface.
struct matrix layout_matrix(const struct instance *instance, struct bounds box);
// Gives each child of a row, a column or one of their bundles its cursor, and marks those that shift.
void layout_line_up(struct instance *instance);
// For a child that has been measured: how far it moves the cursor on, and its matrix with the cursor at 0.
double layout_advance(const struct instance *child, const struct flow *flow);
struct matrix layout_matrix_in_flow(const struct instance *child, const struct flow *flow);

// All that it holds, in its own coordinates, whatever its size. This measures it, like the next two.
struct bounds layout_content(struct instance *instance, struct point page_size);
// The scroll_offset at which its content ends where its box does.
struct point layout_scroll_limit(struct instance *instance, struct point page_size);
// Around the boxes of its members, in their parent's coordinates.
struct bounds layout_bundle_bounds(struct instance *bundle, struct point page_size);
// Whether it does more than move.
bool layout_is_transformed(const struct element *element);

// From something of this size, at the origin, into a box.
struct matrix layout_fit(const float size[2], enum fit fit, struct bounds box);

static inline struct matrix matrix_from_floats(const float m[6]) {
	return (struct matrix){ m[0], m[1], m[2], m[3], m[4], m[5] };
}
