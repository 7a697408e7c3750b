#include "frame/world/framing.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/util.h"
#include "scene/resource/resources.h"
#include "scene/world/affine.h"
#include "scene/world/instances.h"

enum {
	FOV = 45,
	// Content this many times wider and deeper than it is tall is ground, and is seen from above.
	GROUND_RATIO = 4,
	GROUND_TILT = 35,
	// An animation that has no simple bounds is followed in so many steps.
	STEPS = 24,
	// How much nearer and farther than the content the camera can see, since updates may move it.
	DEPTH_SLACK = 16,
};

#define MARGIN 1.1

static const struct animation *animation_of(const struct node *node, const float *field) {
	const struct animation *animation = node->animations;
	while (animation &&
		!(animation->count > 0 && (const char *)node + animation->offset == (const char *)field)) {
		animation = animation->next;
	}
	return animation;
}

struct span {
	float from[3], to[3];
};

static struct span span_of(const struct node *node, const float *field, size_t count) {
	struct span span;
	const struct animation *animation = animation_of(node, field);
	if (animation) {
		animation_range(animation, span.from, span.to);
	} else {
		memcpy(span.from, field, count * sizeof(float));
		memcpy(span.to, field, count * sizeof(float));
	}
	return span;
}

// Follows the animation of a matrix or a quaternion through one round.
static struct volume stepped(struct volume volume, const struct node *node, const float *field,
	struct raster_affine (*to_affine)(const float *)) {
	const struct animation *animation = animation_of(node, field);
	if (!animation) {
		return volume_mapped(volume, to_affine(field));
	}
	struct volume all = no_volume;
	for (int step = 0; step <= STEPS; step++) {
		float value[LENGTH(node->matrix)];
		double elapsed_ns =
			MIN(animation->timing.duration_ns * step / STEPS, animation->timing.duration_ns - 1);
		animation_sample(animation, animation->start_ns + (int64_t)MAX(elapsed_ns, 0), value);
		all = volume_join(all, volume_mapped(volume, to_affine(value)));
	}
	return all;
}

static struct volume turned_elaborately(struct volume volume, const struct node *node) {
	const struct aim *aim = &node->aim;
	const bool has_aim = aim->is_set > 0;
	if (aim->target || animation_of(node, aim->point) || animation_of(node, node->axis) ||
		(has_aim && (animation_of(node, node->position) || animation_of(node, node->up)))) {
		return volume_tumbled(volume);
	}
	const struct vec3 up = vec3_load(node->up);
	const struct span angle = span_of(node, &node->angle, 1);
	if (angle.from[0] == angle.to[0]) {
		volume = volume_mapped(volume, affine_about_axis(node->axis, angle.from[0]));
	} else {
		struct raster_affine from_z = affine_looking(vec3_scale(vec3_load(node->axis), -1), up);
		struct raster_affine to_z = AFFINE_IDENTITY;
		affine_invert(&from_z, &to_z);
		volume =
			volume_mapped(volume_swung(volume_mapped(volume, to_z), 2, angle.from[0], angle.to[0]), from_z);
	}
	volume = stepped(volume, node, node->quaternion, affine_of_quaternion);
	const struct vec3 forward = vec3_subtract(vec3_load(aim->point), vec3_load(node->position));
	return has_aim ? volume_mapped(volume, affine_looking(forward, up)) : volume;
}

// From the node's own space to its parent's.
static struct volume swept(struct volume volume, const struct node *node) {
	struct span scale = span_of(node, node->scale, 3);
	struct span rotation = span_of(node, node->rotation, 3);
	struct span position = span_of(node, node->position, 3);
	volume = node->is_elaborate ? stepped(volume, node, node->matrix, affine_of_columns) : volume;
	volume = volume_join(volume_scaled(volume, scale.from), volume_scaled(volume, scale.to));
	for (int axis = 0; axis < 3; axis++) {
		volume = volume_swung(volume, axis, rotation.from[axis], rotation.to[axis]);
	}
	volume = node->is_elaborate ? turned_elaborately(volume, node) : volume;
	return volume_join(volume_moved(volume, position.from), volume_moved(volume, position.to));
}

static struct volume measure_mesh(const struct node *node) {
	const struct volume one = node->mesh->mesh->volume;
	if (!node->instances || one.radius < 0) {
		return one;
	}
	struct volume all = no_volume;
	for (size_t i = 0; i < node->instances->count; i++) {
		all = volume_join(all, volume_mapped(one, node->instances->transforms[i]));
	}
	return all;
}

// Measures a node and all below it, in its own space.
// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_DEPTH bounds it.
static struct volume measure(const struct roster *roster, uint32_t index) {
	const struct placement *placement = roster_placement(roster, index);
	struct volume all = no_volume;
	for (uint32_t child = index + 1; child < placement->end; child = roster_placement(roster, child)->end) {
		const struct node *node = roster_placement(roster, child)->node;
		struct volume volume = node->visible ? measure(roster, child) : no_volume;
		if (volume.radius >= 0) {
			all = volume_join(all, swept(volume, node));
		}
	}
	return placement->node->type == NODE_MESH ? volume_join(all, measure_mesh(placement->node)) : all;
}

struct volume framing_measure(const struct roster *roster, size_t view) {
	return measure(roster, roster_view(roster, view)->root);
}

// NaN gives `low`.
static float to_float(double number, double low, double high) {
	return (float)fmin(fmax(number, low), high);
}

struct raster_camera framing_camera_at(const double eye[3], float fov, double gap, double depth) {
	struct raster_camera camera = { .fov = fov, .near = to_float(gap / DEPTH_SLACK, FLT_MIN, FLT_MAX / 4) };
	camera.far = to_float((gap + depth) * DEPTH_SLACK, camera.near * 2, FLT_MAX);
	for (int i = 0; i < 3; i++) {
		camera.to_eye.rows[i][i] = 1;
		camera.to_eye.rows[i][3] = to_float(-eye[i], -FLT_MAX, FLT_MAX);
	}
	return camera;
}

static struct raster_camera face(const struct volume *content, double aspect) {
	double center[3];
	double half[3];
	for (int i = 0; i < 3; i++) {
		center[i] = (content->min[i] + content->max[i]) / 2;
		half[i] = (content->max[i] - content->min[i]) / 2;
	}
	// Fit whichever of the box and the sphere lets the camera come closer.
	double slope = tan(radians(FOV / 2.0)) / MARGIN;
	double to_box = half[2] + MAX(half[1], half[0] / aspect) / slope;
	double radius = content->radius + volume_distance(content->center, center);
	double to_sphere = radius / sin(atan(slope * MIN(aspect, 1)));
	// Content that is a point, or a needle along z, still needs the camera clear of it.
	double gap = MAX(MIN(to_box, to_sphere) - half[2], half[2] / 4);
	gap = gap > 0 ? MAX(gap, fabs(center[2]) * 1e-5) : 1 + fabs(center[2]);
	center[2] += half[2] + gap;
	return framing_camera_at(center, FOV, gap, 2 * half[2]);
}

struct raster_camera framing_tilt(struct raster_camera camera, double degrees) {
	camera.to_eye.rows[1][1] = camera.to_eye.rows[2][2] = (float)cos(radians(degrees));
	camera.to_eye.rows[2][1] = (float)sin(radians(degrees));
	camera.to_eye.rows[1][2] = -camera.to_eye.rows[2][1];
	return camera;
}

struct raster_camera framing_camera(const struct volume *content, double aspect, double tilt) {
	const double *min = content->min;
	const double *max = content->max;
	if (GROUND_RATIO * (max[1] - min[1]) < MIN(max[0] - min[0], max[2] - min[2])) {
		tilt = GROUND_TILT;
	}
	struct volume tilted = volume_turned(*content, 0, tilt);
	return framing_tilt(face(&tilted, aspect), tilt);
}
