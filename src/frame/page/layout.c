#include "frame/page/layout.h"

#include "frame/page/aspect.h"
#include "scene/world/transform.h"
#include "text/text.h"

enum { TOP, RIGHT, BOTTOM, LEFT };

static const float alignment_shares[] = { [ALIGN_CENTER] = 0.5F, [ALIGN_END] = 1, [ALIGN_SPACE_BETWEEN] = 0 };

static bool is_stack(const struct element *element) {
	return element->type == ELEMENT_ROW || element->type == ELEMENT_COLUMN;
}

static bool has_transform(const struct element *element) {
	static const float identity[6] = { 1, 0, 0, 1, 0, 0 };
	return !same_bytes(element->transform, identity, sizeof(identity));
}

static struct bounds transformed_box(const struct element *element, struct bounds box) {
	if (!has_transform(element)) {
		return box;
	}
	return matrix_apply_bounds(matrix_from_floats(element->transform), box);
}

// Children's boxes together. In a row or a column, `right` is their length and `bottom` their breadth.
struct extent {
	struct bounds box;
	uint32_t members;
};

// What a child or a bundle adds, once it has been measured.
static struct extent extent_of(const struct instance *child, int direction) {
	if (child->role == ROLE_BUNDLE) {
		return (struct extent){ child->box, child->members };
	}
	const struct element *element = child->element;
	if (child->role != ROLE_CHILD || !element->visible || element->anchor) {
		return (struct extent){ 0 };
	}
	struct bounds box = transformed_box(element, child->box);
	float width = box.right - box.left;
	float height = box.bottom - box.top;
	if (direction != FLOW_NONE) {
		bool is_row = direction == FLOW_ROW;
		return (struct extent){ { 0, 0, is_row ? width : height, is_row ? height : width }, 1 };
	}
	const float *at = element->position;
	return (struct extent){ { box.left + at[0], box.top + at[1], box.right + at[0], box.bottom + at[1] }, 1 };
}

static void measure(struct instance *instance, int direction, struct point page_size);

static struct extent measure_children(struct instance *instance, int direction, struct point page_size) {
	struct extent all = { 0 };
	FOR_EACH_CHILD(child, instance) {
		if (child->role == ROLE_BUNDLE || (child->role == ROLE_CHILD && child->element->visible)) {
			measure(child, direction, page_size);
		}
		struct extent one = extent_of(child, direction);
		if (direction != FLOW_NONE) {
			all.box.right += one.box.right;
			all.box.bottom = MAX(all.box.bottom, one.box.bottom);
		} else if (one.members > 0) {
			all.box = all.members > 0 ? bounds_union(all.box, one.box) : one.box;
		}
		all.members += one.members;
	}
	return all;
}

static int direction_of(const struct element *stack) {
	return stack->type == ELEMENT_ROW ? FLOW_ROW : FLOW_COLUMN;
}

static float gaps_between(const struct element *stack, struct extent children) {
	return children.members > 1 ? stack->stack.gap * (float)(children.members - 1) : 0;
}

static struct bounds stack_content(struct instance *instance, struct point page_size) {
	const struct element *element = instance->element;
	const float *padding = element->stack.padding;
	bool is_row = element->type == ELEMENT_ROW;
	struct extent children = measure_children(instance, direction_of(element), page_size);
	float length = children.box.right + gaps_between(element, children);
	return (struct bounds){
		.right = padding[LEFT] + (is_row ? length : children.box.bottom) + padding[RIGHT],
		.bottom = padding[TOP] + (is_row ? children.box.bottom : length) + padding[BOTTOM],
	};
}

static struct bounds bounds_of_points(const struct point *points, size_t count) {
	struct bounds all = count > 0 ? BOUNDS_EMPTY : (struct bounds){ 0 };
	for (size_t i = 0; i < count; i++) {
		all = bounds_include(all, points[i]);
	}
	return all;
}

static struct bounds content_of(struct instance *instance, struct point page_size) {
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

static bool has_pivot(const struct element *element) {
	return element->rotation != 0 || element->scale[0] != 1 || element->scale[1] != 1 ||
		element->shear[0] != 0 || element->shear[1] != 0;
}

// Scales, shears and then turns, about the origin.
static struct matrix pivot(const struct element *element, struct bounds box, struct matrix transform) {
	float4 sine;
	float4 cosine;
	sincos_degrees((float[]){ element->rotation, element->shear[0], element->shear[1] }, &sine, &cosine);
	const float4 tangent = sine / cosine;
	const float *scale = element->scale;
	const struct matrix stretch = { scale[0], tangent[2] * scale[0], tangent[1] * scale[1], scale[1], 0, 0 };
	struct matrix result =
		matrix_multiply((struct matrix){ cosine[0], sine[0], -sine[0], cosine[0], 0, 0 }, stretch);

	const float *origin = element->origin;
	struct point still = matrix_apply(transform,
		(struct point){ origin[0] + (box.left + box.right) / 2 * origin[2],
			origin[1] + (box.top + box.bottom) / 2 * origin[2] });
	result.e = still.x - (result.a * still.x + result.c * still.y);
	result.f = still.y - (result.b * still.x + result.d * still.y);
	return matrix_multiply(result, transform);
}

// Into its parent's coordinates, short of what a row or a column adds.
static struct matrix own_matrix(const struct element *element, struct bounds box) {
	struct matrix own = matrix_from_floats(element->transform);
	own = has_pivot(element) ? pivot(element, box, own) : own;
	own.e += element->position[0];
	own.f += element->position[1];
	return own;
}

// `direction` is that of the row or column that it is in.
static void measure(struct instance *instance, int direction, struct point page_size) {
	if (!(instance_marks(instance) & MARK_MEASURE)) {
		return;
	}
	instance_clear_marks(instance, MARK_MEASURE);
	if (instance->role == ROLE_BUNDLE) {
		struct extent members = measure_children(instance, direction, page_size);
		instance->box = members.box;
		instance->members = members.members;
		return;
	}
	const struct element *element = instance->element;
	const float *size = element->size;
	float share = fabsf(size[2]);
	struct bounds whole =
		size[2] > 0 ? content_of(instance, page_size) : (struct bounds){ 0, 0, page_size.x, page_size.y };
	instance->box = (struct bounds){ whole.left * share, whole.top * share, size[0] + whole.right * share,
		size[1] + whole.bottom * share };
	if (element->type == ELEMENT_IMAGE) {
		aspect_follow(element, &instance->box);
	}
}

static struct flow flow_of(struct instance *instance, struct point page_size) {
	const struct element *element = instance->element;
	const float *padding = element->stack.padding;
	const bool is_row = element->type == ELEMENT_ROW;
	struct extent children = measure_children(instance, direction_of(element), page_size);
	float width = instance->box.right - padding[LEFT] - padding[RIGHT];
	float height = instance->box.bottom - padding[TOP] - padding[BOTTOM];
	struct flow flow = {
		.direction = direction_of(element),
		.start = padding[is_row ? LEFT : TOP],
		.gap = element->stack.gap,
		.side = padding[is_row ? TOP : LEFT],
		.share = alignment_shares[element->stack.align],
	};
	if (flow.share > 0) {
		flow.room = is_row ? height : width;
	}
	if (element->size[2] == 1 || element->stack.justify == ALIGN_START) {
		return flow;
	}
	float spare = (is_row ? width : height) - children.box.right - gaps_between(element, children);
	flow.start += spare * alignment_shares[element->stack.justify];
	if (element->stack.justify == ALIGN_SPACE_BETWEEN && children.members > 1 && spare > 0) {
		flow.gap += spare / (float)(children.members - 1);
	}
	return flow;
}

static bool uses_box(const struct instance *instance) {
	const struct element *element = instance->element;
	return !element_is_container(element) || element->clip.kind == CLIP_BOX ||
		element->handling.scroll != SCROLL_NONE || element->handling.pan ||
		element->interaction.pointer_events == POINTER_EVENTS_BOX ||
		instance->from->flow.direction != FLOW_NONE || (element->origin[2] != 0 && has_pivot(element));
}

// A list that has become shorter does not stay scrolled past its end.
static struct point scroll_of(struct instance *instance, struct point page_size) {
	const struct element *element = instance->element;
	const struct point offset = { element->scroll_offset[0], element->scroll_offset[1] };
	if (element->handling.scroll == SCROLL_NONE || element->handling.is_stretched) {
		return offset;
	}
	const struct point most = layout_scroll_limit(instance, page_size);
	return (struct point){ CLAMP(offset.x, 0, most.x), CLAMP(offset.y, 0, most.y) };
}

struct layout layout_measure(struct instance *instance, struct point page_size) {
	const struct element *element = instance->element;
	struct layout layout = { 0 };
	if (uses_box(instance)) {
		measure(instance, FLOW_NONE, page_size);
		layout.box = instance->box;
	}
	if (is_stack(element)) {
		measure(instance, FLOW_NONE, page_size);
		layout.flow = flow_of(instance, page_size);
	}
	if (element_is_container(element)) {
		const float *offset = element->scroll_offset;
		layout.flow.scroll = scroll_of(instance, page_size);
		layout.flow.culls = element_is_clipped(element) || offset[0] != 0 || offset[1] != 0;
	}
	return layout;
}

bool layout_is_transformed(const struct element *element) {
	return has_pivot(element) || has_transform(element);
}

struct bounds layout_content(struct instance *instance, struct point page_size) {
	measure(instance, FLOW_NONE, page_size);
	struct bounds content = content_of(instance, page_size);
	if (element_is_container(instance->element)) {
		return content;
	}
	// What is in an image stays within its box.
	content = instance->element->type == ELEMENT_IMAGE ? instance->box : content;
	return bounds_union(content, measure_children(instance, FLOW_NONE, page_size).box);
}

struct point layout_scroll_limit(struct instance *instance, struct point page_size) {
	const struct bounds content = layout_content(instance, page_size);
	return (struct point){ MAX(content.right - instance->box.right, 0),
		MAX(content.bottom - instance->box.bottom, 0) };
}

struct bounds layout_bundle_bounds(struct instance *bundle, struct point page_size) {
	const struct flow *flow = &bundle->from->flow;
	measure(bundle, (int)flow->direction, page_size);
	struct bounds box = bundle->box;
	if (flow->direction != FLOW_NONE) {
		const float gaps = fabsf(flow->gap) * (float)bundle->members;
		const float start = bundle->cursor - (flow->gap < 0 ? gaps : 0);
		const float end = bundle->cursor + box.right + gaps;
		const float breadth = fabsf(flow->side) + fabsf(flow->room) + box.bottom;
		box = flow->direction == FLOW_ROW ? (struct bounds){ start, -breadth, end, breadth }
										  : (struct bounds){ -breadth, start, breadth, end };
	}
	const struct point by = flow->scroll;
	return (struct bounds){ box.left - by.x, box.top - by.y, box.right - by.x, box.bottom - by.y };
}

float layout_advance(const struct instance *child, const struct flow *flow) {
	const struct extent extent = extent_of(child, flow->direction);
	return extent.box.right + flow->gap * (float)extent.members;
}

void layout_line_up(struct instance *instance) {
	const bool is_bundle = instance->role == ROLE_BUNDLE;
	const struct flow *flow = is_bundle ? &instance->from->flow : &instance->brood->setting.flow;
	if (flow->direction == FLOW_NONE) {
		return;
	}
	float cursor = is_bundle ? instance->cursor : flow->start;
	FOR_EACH_CHILD(child, instance) {
		if (child->cursor != cursor && child->role != ROLE_MASK) {
			child->cursor = cursor;
			instance_add_marks(child, child->role == ROLE_BUNDLE ? MARK_VISIT : MARK_VISIT | MARK_PLACE);
		}
		cursor += layout_advance(child, flow);
	}
}

// How far its row or column moves it.
static struct point slot_of(
	const struct instance *instance, struct bounds box, const struct flow *flow, float cursor) {
	if (flow->direction == FLOW_NONE || instance->role != ROLE_CHILD) {
		return (struct point){ 0 };
	}
	box = transformed_box(instance->element, box);
	float across = flow->side + (flow->room - extent_of(instance, flow->direction).box.bottom) * flow->share;
	bool is_row = flow->direction == FLOW_ROW;
	return (struct point){ (is_row ? cursor : across) - box.left, (is_row ? across : cursor) - box.top };
}

struct matrix layout_matrix_in_flow(const struct instance *child, const struct flow *flow) {
	const struct point slot = slot_of(child, child->box, flow, 0);
	return matrix_multiply(matrix_translation(slot.x, slot.y), own_matrix(child->element, child->box));
}

struct matrix layout_matrix(const struct instance *instance, struct bounds box) {
	struct matrix own = own_matrix(instance->element, box);
	if (instance->role == ROLE_DRAWING) {
		const struct element *image = instance->parent->element;
		own = layout_fit(image->image.picture->size, image->image.fit, instance->parent->box);
	}
	if (instance->element->anchor) {
		struct matrix pinned = instance->from->space.matrix;
		pinned.e = instance->pin.x;
		pinned.f = instance->pin.y;
		return matrix_multiply(pinned, own);
	}
	struct point slot = slot_of(instance, box, &instance->from->flow, instance->cursor);
	struct point scroll = instance->role == ROLE_CHILD ? instance->from->flow.scroll : (struct point){ 0 };
	own.e += (double)slot.x - scroll.x;
	own.f += (double)slot.y - scroll.y;
	return matrix_multiply(instance->from->space.matrix, own);
}

struct matrix layout_fit(const float size[2], enum fit fit, struct bounds box) {
	const double width = (double)box.right - box.left;
	const double height = (double)box.bottom - box.top;
	double across = width / size[0];
	double down = height / size[1];
	if (fit != FIT_FILL) {
		across = down = fit == FIT_NONE ? 1 : fit == FIT_COVER ? MAX(across, down) : MIN(across, down);
	}
	double left = (width - size[0] * across) / 2;
	double top = (height - size[1] * down) / 2;
	// At its own size, half a pixel off centre is better than blurred.
	if (across == 1 && down == 1) {
		left = floor(left);
		top = floor(top);
	}
	return (struct matrix){ across, 0, 0, down, box.left + left, box.top + top };
}
