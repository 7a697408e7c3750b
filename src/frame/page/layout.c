#include "frame/page/layout.h"

#include "frame/page/measure.h"

static const float alignment_shares[] = { [ALIGN_CENTER] = 0.5F, [ALIGN_END] = 1, [ALIGN_SPACE_BETWEEN] = 0 };

static struct flow flow_of(struct instance *instance, struct point page_size) {
	const struct element *element = instance->element;
	const float *padding = element->stack.padding;
	const bool is_row = element->type == ELEMENT_ROW;
	struct extent children = measure_children(instance, stack_direction(element), page_size);
	float width = instance->box.right - padding[PADDING_LEFT] - padding[PADDING_RIGHT];
	float height = instance->box.bottom - padding[PADDING_TOP] - padding[PADDING_BOTTOM];
	struct flow flow = {
		.direction = stack_direction(element),
		.start = padding[is_row ? PADDING_LEFT : PADDING_TOP],
		.gap = element->stack.gap,
		.side = padding[is_row ? PADDING_TOP : PADDING_LEFT],
		.share = alignment_shares[element->stack.align],
	};
	if (flow.share > 0) {
		flow.room = is_row ? height : width;
	}
	if (element->size[2] == 1 || element->stack.justify == ALIGN_START) {
		return flow;
	}
	float spare = (is_row ? width : height) - (float)children.length - stack_gaps(element, children);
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
		measure_box(instance, FLOW_NONE, page_size);
		layout.box = instance->box;
	}
	if (element_is_stack(element)) {
		measure_box(instance, FLOW_NONE, page_size);
		layout.flow = flow_of(instance, page_size);
	}
	if (element_is_container(element)) {
		const float *offset = element->scroll_offset;
		layout.flow.scroll = scroll_of(instance, page_size);
		layout.flow.culls = element_is_clipped(element) || offset[0] != 0 || offset[1] != 0;
	}
	return layout;
}

struct bounds layout_content(struct instance *instance, struct point page_size) {
	measure_box(instance, FLOW_NONE, page_size);
	struct bounds content = measure_content(instance, page_size);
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
	measure_box(bundle, (int)flow->direction, page_size);
	struct bounds box = bundle->box;
	if (flow->direction != FLOW_NONE) {
		const float gaps = fabsf(flow->gap) * (float)bundle->members;
		const float start = (float)bundle->cursor - (flow->gap < 0 ? gaps : 0);
		const float end = (float)(bundle->cursor + bundle->length) + gaps;
		const float breadth = fabsf(flow->side) + fabsf(flow->room) + bundle->breadth;
		box = flow->direction == FLOW_ROW ? (struct bounds){ start, -breadth, end, breadth }
										  : (struct bounds){ -breadth, start, breadth, end };
	}
	const struct point by = flow->scroll;
	return (struct bounds){ box.left - by.x, box.top - by.y, box.right - by.x, box.bottom - by.y };
}

double layout_advance(const struct instance *child, const struct flow *flow) {
	const struct extent extent = extent_of(child, flow->direction);
	return extent.length + (double)flow->gap * extent.members;
}

void layout_line_up(struct instance *instance) {
	const bool is_bundle = instance->role == ROLE_BUNDLE;
	const struct flow *flow = is_bundle ? &instance->from->flow : &instance->brood->setting.flow;
	if (flow->direction == FLOW_NONE) {
		return;
	}
	double cursor = is_bundle ? instance->cursor : flow->start;
	FOR_EACH_CHILD(child, instance) {
		if (child->cursor != cursor && child->role != ROLE_MASK) {
			child->cursor = cursor;
			instance_add_marks(child, child->role == ROLE_BUNDLE ? MARK_VISIT : MARK_VISIT | MARK_PLACE);
		}
		cursor += layout_advance(child, flow);
	}
}
