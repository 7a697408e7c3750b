#include "frame/world/orbit.h"

#include <float.h>

#include "scene/world/affine.h"
#include "scene/world/transform.h"

#define NEAREST_SHARE 0.01 // of its distance, for the near plane of a camera that frames its content

static bool is_at_work(const struct orbit *orbit) {
	return orbit->is_on || orbit->angles[0] != 0 || orbit->angles[1] != 0 || orbit->zoom != 1;
}

const struct orbit *orbit_in_use(const struct worlds *worlds, const struct element *view) {
	const struct placement *camera = world_camera(worlds, view);
	if (camera && is_at_work(&camera->node->camera.orbit)) {
		return &camera->node->camera.orbit;
	}
	return is_at_work(&view->view.orbit) ? &view->view.orbit : NULL;
}

// Where a camera stands, and what it goes round.
struct stance {
	struct vec3 target, arm; // from the target to the camera
	struct vec3 up; // a unit vector
	struct vec3 right; // level, and square to the arm
};

static struct vec3 default_target(const struct volume *content, struct vec3 eye, struct vec3 forward) {
	const struct vec3 middle = { (content->min[0] + content->max[0]) / 2,
		(content->min[1] + content->max[1]) / 2, (content->min[2] + content->max[2]) / 2 };
	const double distance = content->radius >= 0 ? vec3_dot(vec3_subtract(middle, eye), forward) : 1;
	return vec3_add(eye, vec3_scale(forward, MAX(distance, 0)));
}

static struct vec3 axis_of(const struct orbit *orbit, const struct placement *camera) {
	const struct vec3 given = vec3_load(orbit->axis);
	if (vec3_length(given) > 0) {
		return vec3_unit(given);
	}
	return camera ? vec3_unit(vec3_load(camera->node->up)) : (struct vec3){ 0, 1, 0 };
}

static struct stance stance_of(
	const struct worlds *worlds, const struct element *view, const struct raster_camera *camera) {
	const struct orbit *orbit = orbit_in_use(worlds, view);
	struct raster_affine to_world = AFFINE_IDENTITY;
	affine_invert(&camera->to_eye, &to_world);
	const struct vec3 eye = affine_point(&to_world, (struct vec3){ 0 });
	const struct vec3 forward = vec3_unit(affine_direction(&to_world, (struct vec3){ 0, 0, -1 }));
	struct stance stance = {
		.target = orbit->target[3] > 0
			? vec3_load(orbit->target)
			: default_target(&worlds->each[view->view.number].content, eye, forward),
	};
	stance.up = axis_of(orbit, world_camera(worlds, view));
	stance.arm = vec3_subtract(eye, stance.target);
	stance.right = vec3_cross(stance.up, stance.arm);
	if (!(vec3_length(stance.right) > vec3_length(stance.arm) * FLT_EPSILON * 16)) {
		stance.right = affine_direction(&to_world, (struct vec3){ 1, 0, 0 });
	}
	return stance;
}

double orbit_elevation(const struct worlds *worlds, const struct element *view, double aspect) {
	struct raster_camera camera = { 0 };
	if (!world_resting_camera(worlds, view, aspect, &camera)) {
		return 0;
	}
	const struct stance stance = stance_of(worlds, view, &camera);
	return atan2(vec3_dot(stance.up, stance.arm), vec3_length(vec3_cross(stance.up, stance.arm))) * 180 /
		M_PI;
}

static struct raster_affine translation(struct vec3 by) {
	return (struct raster_affine){ { { 1, 0, 0, (float)by.x }, { 0, 1, 0, (float)by.y },
		{ 0, 0, 1, (float)by.z } } };
}

// A camera that frames its content has planes that hug it only as it is seen from the front.
static void fit_depth(struct raster_camera *camera, const struct volume *content, struct vec3 eye,
	bool is_framing, double retreat) {
	const struct vec3 center = { content->center[0], content->center[1], content->center[2] };
	const double distance = vec3_length(vec3_subtract(center, eye));
	if (is_framing) {
		camera->near = (float)fmax(fmax((distance - content->radius) / 2, distance * NEAREST_SHARE), FLT_MIN);
	}
	const double far = is_framing ? (distance + content->radius) * 2 : camera->far + fmax(retreat, 0);
	camera->far = (float)fmin(fmax(far, nextafterf(camera->near, FLT_MAX)), FLT_MAX);
}

// The world is moved the opposite way to the camera.
void orbit_apply(const struct worlds *worlds, const struct element *view, struct raster_camera *camera) {
	const struct orbit *orbit = orbit_in_use(worlds, view);
	if (!orbit || (orbit->angles[0] == 0 && orbit->angles[1] == 0 && orbit->zoom == 1)) {
		return;
	}
	const struct stance stance = stance_of(worlds, view, camera);
	const float zoom = fmaxf(orbit->zoom, FLT_EPSILON);
	const double retreat = camera->is_parallel ? 0 : 1.0 / zoom - 1; // as a share of the arm
	float right[3];
	float up[3];
	vec3_store(right, stance.right);
	vec3_store(up, stance.up);
	const struct raster_affine steps[] = {
		translation(vec3_subtract(stance.target, vec3_scale(stance.arm, retreat))),
		affine_about_axis(right, orbit->angles[1]),
		affine_about_axis(up, -orbit->angles[0]),
		translation(vec3_scale(stance.target, -1)),
	};
	for (size_t i = 0; i < LENGTH(steps); i++) {
		transform_multiply(&camera->to_eye, &steps[i], &camera->to_eye);
	}
	if (camera->is_parallel) {
		struct raster_window *window = &camera->window;
		*window = (struct raster_window){ window->left / zoom, window->right / zoom, window->bottom / zoom,
			window->top / zoom };
	}
	struct raster_affine to_world = AFFINE_IDENTITY;
	affine_invert(&camera->to_eye, &to_world);
	fit_depth(camera, &worlds->each[view->view.number].content, affine_point(&to_world, (struct vec3){ 0 }),
		!world_camera(worlds, view), retreat * vec3_length(stance.arm));
}
