#include "gesture/kind.h"

#include "frame/hit/hit_shape.h"
#include "frame/page/layout.h"
#include "frame/world/orbit.h"

#define GIVE 0.5 // of the room that the content moves in
#define DEGREES_PER_VIEW 180.0 // for a drag across its shorter side

// The factor that is left of a zoom, where it stops at the end of a range. One that is outside may come back.
static double limit_zoom(double factor, double zoom, const float range[2]) {
	return zoom > 0 ? CLAMP(zoom * factor, MIN(range[0], zoom), MAX(range[1], zoom)) / zoom : 1;
}

// Scrolling

static struct spot scroll_holder(struct spot node) {
	return !node.place && node.instance->element->handling.scroll != SCROLL_NONE ? node : (struct spot){ 0 };
}

static void scroll_limit(struct spot node, struct axis axes[2]) {
	const struct point most = layout_scroll_limit(node.instance, node.page->scenery.page_size);
	const struct bounds box = node.instance->box;
	for (int i = 0; i < 2; i++) {
		const bool moves = node.instance->element->handling.scroll & (SCROLL_X << i);
		const double end = i == 0 ? most.x : most.y;
		axes[i].min = moves ? 0 : axes[i].value;
		axes[i].max = moves ? end : axes[i].value;
		axes[i].give = moves && end > 0 ? GIVE * (i == 0 ? box.right - box.left : box.bottom - box.top) : 0;
	}
}

static struct matrix scroll_gearing(struct spot node) {
	return gearing_against(matrix_multiply(hit_matrix(node.instance), matrix_scaling(-1, -1)));
}

const struct gesture_kind scroll_gesture = {
	.name = "scroll",
	.moves = "scroll_offset",
	.holder = scroll_holder,
	.limit = scroll_limit,
	.gearing = scroll_gearing,
	.is_clamped = true,
};

// Pan and pinch

static struct spot pan_holder(struct spot node) {
	return !node.place && node.instance->element->handling.pan ? node : (struct spot){ 0 };
}

static struct matrix to_parent(struct spot node) {
	struct matrix inverse = { 0 };
	matrix_invert(node.instance->from->space.matrix, &inverse);
	return inverse;
}

static struct bounds pan_bounds(struct spot node) {
	const float *own = node.instance->element->handling.pan_bounds;
	const struct instance *parent = spot_parent(node).instance;
	if (own[2] > 0 || own[3] > 0) {
		return (struct bounds){ own[0], own[1], own[0] + own[2], own[1] + own[3] };
	}
	if (parent->element->size[2] == 0) {
		return (struct bounds){ 0, 0, parent->element->size[0], parent->element->size[1] };
	}
	const struct area page = node.instance->from->space.clip;
	return matrix_apply_bounds(
		to_parent(node), (struct bounds){ page.left, page.top, page.right, page.bottom });
}

static void limit_shift(struct axis *axis, double to_near_edge, double to_far_edge, double room) {
	axis->min = axis->value + MIN(to_near_edge, to_far_edge);
	axis->max = axis->value + MAX(to_near_edge, to_far_edge);
	axis->give = GIVE * room;
}

static void pan_limit(struct spot node, struct axis axes[2]) {
	const struct bounds room = pan_bounds(node);
	const struct bounds content =
		matrix_apply_bounds(matrix_multiply(to_parent(node), hit_matrix(node.instance)), node.instance->box);
	limit_shift(&axes[0], room.left - content.left, room.right - content.right, room.right - room.left);
	limit_shift(&axes[1], room.top - content.top, room.bottom - content.bottom, room.bottom - room.top);
}

static struct matrix pan_gearing(struct spot node) {
	return gearing_against(node.instance->from->space.matrix);
}

// What is under the focus stays there.
static void pan_zoom(struct spot node, double factor, struct point focus) {
	const struct element *element = node.instance->element;
	struct matrix to_own;
	if (!matrix_invert(hit_matrix(node.instance), &to_own)) {
		return;
	}
	factor = limit_zoom(factor, fabsf(element->scale[0]), element->handling.zoom_range);
	spot_set(
		node, "scale", (float[]){ (float)(element->scale[0] * factor), (float)(element->scale[1] * factor) });
	const struct point moved = matrix_apply(hit_matrix(node.instance), matrix_apply(to_own, focus));
	const struct point back =
		matrix_apply(pan_gearing(node), (struct point){ focus.x - moved.x, focus.y - moved.y });
	spot_set(node, "position", (float[]){ element->position[0] + back.x, element->position[1] + back.y });
}

const struct gesture_kind pan_gesture = {
	.name = "pan",
	.moves = "position",
	.zooms = "scale",
	.holder = pan_holder,
	.limit = pan_limit,
	.gearing = pan_gearing,
	.zoom = pan_zoom,
};

// Orbit

static const float *orbit_property(struct spot node, const char *name) {
	return spot_get(spot_orbiter(node), name, NULL);
}

static void orbit_limit(struct spot node, struct axis axes[2]) {
	const float *yaw = orbit_property(node, "yaw_range");
	const float *pitch = orbit_property(node, "pitch_range");
	const struct bounds box = node.instance->box;
	const double elevation =
		orbit_elevation(&node.page->worlds, node.instance->element, box.right / box.bottom);
	axes[0].min = yaw[0];
	axes[0].max = yaw[1];
	axes[0].is_angle = yaw[0] == -FLT_MAX && yaw[1] == FLT_MAX;
	axes[1].min = pitch[0] - elevation;
	axes[1].max = pitch[1] - elevation;
}

// The model follows the finger, so the camera goes the other way.
static struct matrix orbit_gearing(struct spot node) {
	const struct bounds box = node.instance->box;
	const double pixels = MIN(box.right - box.left, box.bottom - box.top) / DEGREES_PER_VIEW;
	return gearing_against(matrix_multiply(hit_matrix(node.instance), matrix_scaling(-pixels, pixels)));
}

static void orbit_zoom(struct spot node, double factor, struct point focus) {
	(void)focus;
	const float zoom = *orbit_property(node, "zoom");
	spot_set(spot_orbiter(node), "zoom",
		&(float){ (float)(zoom * limit_zoom(factor, zoom, orbit_property(node, "zoom_range"))) });
}

const struct gesture_kind orbit_gesture = {
	.name = "orbit",
	.moves = "orbit_angles",
	.zooms = "zoom",
	.holder = spot_orbiter,
	.limit = orbit_limit,
	.gearing = orbit_gearing,
	.zoom = orbit_zoom,
};
