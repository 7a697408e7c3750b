// The matrices that follow from an instance's box, and from its place in a row or a column.
#include "frame/page/measure.h"
#include "scene/world/transform.h"

bool layout_is_transformed(const struct element *element) {
	return has_pivot(element) || has_transform(element);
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

// How far its row or column moves it.
static struct point slot_of(
	const struct instance *instance, struct bounds box, const struct flow *flow, float cursor) {
	if (flow->direction == FLOW_NONE || instance->role != ROLE_CHILD) {
		return (struct point){ 0 };
	}
	box = transformed_box(instance->element, box);
	float across = flow->side + (flow->room - extent_of(instance, flow->direction).breadth) * flow->share;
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
	struct point slot = slot_of(instance, box, &instance->from->flow, (float)instance->cursor);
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
