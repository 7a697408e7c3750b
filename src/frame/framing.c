#include "frame/framing.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/util.h"
#include "frame/affine.h"
#include "scene/resources.h"

enum {
	FOV = 45,
	// Content this many times wider and deeper than it is tall is ground, and is seen from above.
	GROUND_RATIO = 4,
	GROUND_TILT = 35,
	// A turn of up to this many degrees is followed in steps. A wider one counts as a whole circle.
	MAX_STEPPED_TURN = 60,
	STEPS = 24,
	// How much nearer and farther than the content the camera can see, since updates may move it.
	DEPTH_SLACK = 16,
};

#define MARGIN 1.1

static const struct volume nothing = { .radius = -1 };

static double radians(double degrees) {
	return degrees * (M_PI / 180);
}

static double distance(const double a[3], const double b[3]) {
	return sqrt(
		(a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]));
}

static struct volume join(struct volume a, struct volume b) {
	if (a.radius < 0 || b.radius < 0) {
		return a.radius < 0 ? b : a;
	}
	double apart = distance(a.center, b.center);
	struct volume both = a.radius >= b.radius ? a : b;
	double radius = (apart + a.radius + b.radius) / 2;
	for (int i = 0; i < 3; i++) {
		both.min[i] = MIN(a.min[i], b.min[i]);
		both.max[i] = MAX(a.max[i], b.max[i]);
		if (radius > both.radius && apart > 0) {
			both.center[i] = a.center[i] + (b.center[i] - a.center[i]) * (radius - a.radius) / apart;
		}
	}
	both.radius = MAX(both.radius, radius);
	return both;
}

// Turning loosens the box but not the sphere, so the sphere reins it in.
static struct volume tighten(struct volume volume) {
	for (int i = 0; i < 3; i++) {
		volume.min[i] = MAX(volume.min[i], volume.center[i] - volume.radius);
		volume.max[i] = MIN(volume.max[i], volume.center[i] + volume.radius);
	}
	return volume;
}

static struct volume scaled(struct volume volume, const float scale[3]) {
	double most = 0;
	for (int i = 0; i < 3; i++) {
		double a = volume.min[i] * scale[i];
		double b = volume.max[i] * scale[i];
		volume.min[i] = MIN(a, b);
		volume.max[i] = MAX(a, b);
		volume.center[i] *= scale[i];
		most = MAX(most, fabsf(scale[i]));
	}
	volume.radius *= most;
	return volume;
}

static struct volume moved(struct volume volume, const float offset[3]) {
	for (int i = 0; i < 3; i++) {
		volume.min[i] += offset[i];
		volume.max[i] += offset[i];
		volume.center[i] += offset[i];
	}
	return volume;
}

static struct volume turned(struct volume volume, int axis, double degrees) {
	if (degrees == 0) {
		return volume;
	}
	double sine = sin(radians(degrees));
	double cosine = cos(radians(degrees));
	const int plane[2] = { (axis + 1) % 3, (axis + 2) % 3 };
	const double matrix[2][2] = { { cosine, -sine }, { sine, cosine } };
	struct volume result = volume;
	for (int i = 0; i < 2; i++) {
		int to = plane[i];
		result.min[to] = result.max[to] = result.center[to] = 0;
		for (int j = 0; j < 2; j++) {
			double a = matrix[i][j] * volume.min[plane[j]];
			double b = matrix[i][j] * volume.max[plane[j]];
			result.min[to] += MIN(a, b);
			result.max[to] += MAX(a, b);
			result.center[to] += matrix[i][j] * volume.center[plane[j]];
		}
	}
	return tighten(result);
}

static struct volume revolved(struct volume volume, int axis) {
	int u = (axis + 1) % 3;
	int v = (axis + 2) % 3;
	double reach = hypot(MAX(-volume.min[u], volume.max[u]), MAX(-volume.min[v], volume.max[v]));
	volume.radius += hypot(volume.center[u], volume.center[v]);
	volume.center[u] = volume.center[v] = 0;
	volume.min[u] = volume.min[v] = -reach;
	volume.max[u] = volume.max[v] = reach;
	return tighten(volume);
}

static struct volume swung(struct volume volume, int axis, double from, double to) {
	if (fabs(to - from) > MAX_STEPPED_TURN) {
		return revolved(volume, axis);
	}
	struct volume start = turned(volume, axis, from);
	if (from == to) {
		return start;
	}
	return join(join(start, turned(volume, axis, to)), turned(volume, axis, (from + to) / 2));
}

static struct volume mapped(struct volume volume, struct raster_affine affine) {
	struct volume result;
	// No direction is stretched more than the root of the largest row sum of the matrix times its transpose.
	double stretch = 0;
	for (int i = 0; i < 3; i++) {
		const float *row = affine.rows[i];
		result.min[i] = result.max[i] = result.center[i] = row[3];
		double sum = 0;
		for (int j = 0; j < 3; j++) {
			result.min[i] += MIN(row[j] * volume.min[j], row[j] * volume.max[j]);
			result.max[i] += MAX(row[j] * volume.min[j], row[j] * volume.max[j]);
			result.center[i] += row[j] * volume.center[j];
			sum += fabs(vec3_dot(vec3_load(row), vec3_load(affine.rows[j])));
		}
		stretch = MAX(stretch, sum);
	}
	result.radius = volume.radius * sqrt(stretch);
	return tighten(result);
}

static struct volume tumbled(struct volume volume) {
	double reach = volume.radius + distance(volume.center, nothing.center);
	return (struct volume){ { -reach, -reach, -reach }, { reach, reach, reach }, .radius = reach };
}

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
		return mapped(volume, to_affine(field));
	}
	struct volume all = nothing;
	for (int step = 0; step <= STEPS; step++) {
		float value[LENGTH(node->matrix)];
		double elapsed_ns =
			MIN(animation->timing.duration_ns * step / STEPS, animation->timing.duration_ns - 1);
		animation_sample(animation, animation->start_ns + (int64_t)MAX(elapsed_ns, 0), value);
		all = join(all, mapped(volume, to_affine(value)));
	}
	return all;
}

static struct volume turned_elaborately(struct volume volume, const struct node *node) {
	const struct aim *aim = &node->aim;
	const bool has_aim = aim->is_set > 0;
	if (aim->target || animation_of(node, aim->point) || animation_of(node, node->axis) ||
		(has_aim && (animation_of(node, node->position) || animation_of(node, node->up)))) {
		return tumbled(volume);
	}
	const struct vec3 up = vec3_load(node->up);
	const struct span angle = span_of(node, &node->angle, 1);
	if (angle.from[0] == angle.to[0]) {
		volume = mapped(volume, affine_about_axis(node->axis, angle.from[0]));
	} else {
		struct raster_affine from_z = affine_looking(vec3_scale(vec3_load(node->axis), -1), up);
		struct raster_affine to_z = AFFINE_IDENTITY;
		affine_invert(&from_z, &to_z);
		volume = mapped(swung(mapped(volume, to_z), 2, angle.from[0], angle.to[0]), from_z);
	}
	volume = stepped(volume, node, node->quaternion, affine_of_quaternion);
	const struct vec3 forward = vec3_subtract(vec3_load(aim->point), vec3_load(node->position));
	return has_aim ? mapped(volume, affine_looking(forward, up)) : volume;
}

// From the node's own space to its parent's.
static struct volume swept(struct volume volume, const struct node *node) {
	struct span scale = span_of(node, node->scale, 3);
	struct span rotation = span_of(node, node->rotation, 3);
	struct span position = span_of(node, node->position, 3);
	volume = node->is_elaborate ? stepped(volume, node, node->matrix, affine_of_columns) : volume;
	volume = join(scaled(volume, scale.from), scaled(volume, scale.to));
	for (int axis = 0; axis < 3; axis++) {
		volume = swung(volume, axis, rotation.from[axis], rotation.to[axis]);
	}
	volume = node->is_elaborate ? turned_elaborately(volume, node) : volume;
	return join(moved(volume, position.from), moved(volume, position.to));
}

// Measures a node and all below it, in its own space.
// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_DEPTH bounds it.
static struct volume measure(const struct roster *roster, uint32_t index) {
	const struct placement *placement = roster_placement(roster, index);
	struct volume all = nothing;
	for (uint32_t child = index + 1; child < placement->end; child = roster_placement(roster, child)->end) {
		const struct node *node = roster_placement(roster, child)->node;
		struct volume volume = node->visible ? measure(roster, child) : nothing;
		if (volume.radius >= 0) {
			all = join(all, swept(volume, node));
		}
	}
	return placement->node->type == NODE_MESH ? join(all, placement->node->mesh->mesh->volume) : all;
}

struct volume framing_measure(const struct roster *roster, size_t view) {
	return measure(roster, roster_view(roster, view)->root);
}

// NaN gives `low`.
static float to_float(double number, double low, double high) {
	return (float)fmin(fmax(number, low), high);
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
	double radius = content->radius + distance(content->center, center);
	double to_sphere = radius / sin(atan(slope * MIN(aspect, 1)));
	// Content that is a point, or a needle along z, still needs the camera clear of it.
	double gap = MAX(MIN(to_box, to_sphere) - half[2], half[2] / 4);
	gap = gap > 0 ? MAX(gap, fabs(center[2]) * 1e-5) : 1 + fabs(center[2]);
	center[2] += half[2] + gap;

	struct raster_camera camera = { .fov = FOV, .near = to_float(gap / DEPTH_SLACK, FLT_MIN, FLT_MAX / 4) };
	camera.far = to_float((gap + 2 * half[2]) * DEPTH_SLACK, camera.near * 2, FLT_MAX);
	for (int i = 0; i < 3; i++) {
		camera.to_eye.rows[i][i] = 1;
		camera.to_eye.rows[i][3] = to_float(-center[i], -FLT_MAX, FLT_MAX);
	}
	return camera;
}

struct raster_camera framing_camera(const struct volume *content, double aspect) {
	const double *min = content->min;
	const double *max = content->max;
	if (GROUND_RATIO * (max[1] - min[1]) >= MIN(max[0] - min[0], max[2] - min[2])) {
		return face(content, aspect);
	}
	struct volume tilted = turned(*content, 0, GROUND_TILT);
	struct raster_camera camera = face(&tilted, aspect);
	camera.to_eye.rows[1][1] = camera.to_eye.rows[2][2] = (float)cos(radians(GROUND_TILT));
	camera.to_eye.rows[2][1] = (float)sin(radians(GROUND_TILT));
	camera.to_eye.rows[1][2] = -camera.to_eye.rows[2][1];
	return camera;
}
