#include "frame/page/measure.h"

#include "frame/page/aspect.h"
#include "text/text.h"

// NOLINTBEGIN(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds them.

struct extent measure_children(struct instance *instance, int direction, struct point page_size) {
	struct extent all = { 0 };
	FOR_EACH_CHILD(child, instance) {
		if (child->role == ROLE_BUNDLE || (child->role == ROLE_CHILD && child->element->visible)) {
			measure_box(child, direction, page_size);
		}
		const struct extent one = extent_of(child, direction);
		if (direction != FLOW_NONE) {
			all.length += one.length;
			all.breadth = MAX(all.breadth, one.breadth);
		} else if (one.members > 0) {
			all.box = all.members > 0 ? bounds_union(all.box, one.box) : one.box;
		}
		all.members += one.members;
	}
	return all;
}

static struct bounds stack_content(struct instance *instance, struct point page_size) {
	const struct element *element = instance->element;
	const float *padding = element->stack.padding;
	bool is_row = element->type == ELEMENT_ROW;
	struct extent children = measure_children(instance, stack_direction(element), page_size);
	float length = (float)children.length + stack_gaps(element, children);
	return (struct bounds){
		.right = padding[PADDING_LEFT] + (is_row ? length : children.breadth) + padding[PADDING_RIGHT],
		.bottom = padding[PADDING_TOP] + (is_row ? children.breadth : length) + padding[PADDING_BOTTOM],
	};
}

static struct bounds bounds_of_points(const struct point *points, size_t count) {
	struct bounds all = count > 0 ? BOUNDS_EMPTY : (struct bounds){ 0 };
	for (size_t i = 0; i < count; i++) {
		all = bounds_include(all, points[i]);
	}
	return all;
}

struct bounds measure_content(struct instance *instance, struct point page_size) {
	const struct element *element = instance->element;
	switch (element->type) {
	case ELEMENT_GROUP:
	case ELEMENT_USE:
		return measure_children(instance, FLOW_NONE, page_size).box;
	case ELEMENT_ROW:
	case ELEMENT_COLUMN:
		return stack_content(instance, page_size);
	case ELEMENT_LINE: {
		const float *from = element->line.from;
		const float *to = element->line.to;
		return bounds_of_points((struct point[]){ { from[0], from[1] }, { to[0], to[1] } }, 2);
	}
	case ELEMENT_POLYLINE:
	case ELEMENT_POLYGON:
		if (element->points.sides == 0) {
			return bounds_of_points(element->points.list->points, element->points.list->count);
		}
		break;
	case ELEMENT_PATH:
		return bounds_is_empty(element->path->bounds) ? (struct bounds){ 0 } : element->path->bounds;
	case ELEMENT_TEXT:
		return text_layout_box(element->text->layout);
	case ELEMENT_IMAGE:
		return (struct bounds){ 0, 0, element->image.picture->size[0], element->image.picture->size[1] };
	case ELEMENT_VIEW:
		return (struct bounds){ 0, 0, page_size.x, page_size.y };
	case ELEMENT_RECT:
	case ELEMENT_ELLIPSE:
	case ELEMENT_ARC:
		break;
	}
	struct bounds children = measure_children(instance, FLOW_NONE, page_size).box;
	return (struct bounds){ 0, 0, MAX(children.right, 0), MAX(children.bottom, 0) };
}

void measure_box(struct instance *instance, int direction, struct point page_size) {
	if (!(instance_marks(instance) & MARK_MEASURE)) {
		return;
	}
	instance_clear_marks(instance, MARK_MEASURE);
	if (instance->role == ROLE_BUNDLE) {
		struct extent members = measure_children(instance, direction, page_size);
		instance->box = members.box;
		instance->length = members.length;
		instance->breadth = members.breadth;
		instance->members = members.members;
		return;
	}
	const struct element *element = instance->element;
	const float *size = element->size;
	float share = fabsf(size[2]);
	struct bounds whole = size[2] > 0 ? measure_content(instance, page_size)
									  : (struct bounds){ 0, 0, page_size.x, page_size.y };
	instance->box = (struct bounds){ whole.left * share, whole.top * share, size[0] + whole.right * share,
		size[1] + whole.bottom * share };
	if (element->type == ELEMENT_IMAGE) {
		aspect_follow(element, &instance->box);
	}
}

// NOLINTEND(misc-no-recursion)
