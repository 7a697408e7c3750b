#include "frame/framing.h"

#include <float.h>
#include <math.h>

#include "base/util.h"

enum {
	FOV = 45,
	// Content this many times wider and deeper than it is tall is ground, and is seen from above.
	GROUND_RATIO = 4,
	GROUND_TILT = 35,
	// A turn of up to this many degrees is followed in steps. A wider one counts as a whole circle.
	MAX_STEPPED_TURN = 60,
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

struct span {
	const float *from, *to;
};

static struct span span_of(const struct node *node, const float *field) {
	for (const struct animation *animation = node->animations; animation; animation = animation->next) {
		if ((const char *)node + animation->offset == (const char *)field) {
			return (struct span){ animation->from, animation->to };
		}
	}
	return (struct span){ field, field };
}

// From the node's own space to its parent's.
static struct volume swept(struct volume volume, const struct node *node) {
	struct span scale = span_of(node, node->scale);
	struct span rotation = span_of(node, node->rotation);
	struct span position = span_of(node, node->position);
	volume = join(scaled(volume, scale.from), scaled(volume, scale.to));
	for (int axis = 0; axis < 3; axis++) {
		volume = swung(volume, axis, rotation.from[axis], rotation.to[axis]);
	}
	return join(moved(volume, position.from), moved(volume, position.to));
}

// Measures all that is below a node. *next is the node after it, and then the one after its descendants.
// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_DEPTH bounds it.
static struct volume measure_children(
	const struct tree *tree, uint32_t parent, uint32_t *next, uint32_t end) {
	struct volume all = nothing;
	while (*next < end && tree_node(tree, *next)->parent == parent) {
		uint32_t index = (*next)++;
		const struct node *node = tree_node(tree, index);
		struct volume volume = measure_children(tree, index, next, end);
		if (node->type == NODE_MESH) {
			volume = join(volume, *tree->meshes[node->mesh].volume);
		}
		if (node->visible && volume.radius >= 0) {
			all = join(all, swept(volume, node));
		}
	}
	return all;
}

void framing_measure(struct tree *tree) {
	struct tree_view *views = tree->views.items;
	for (size_t i = 0; i < tree->views.count; i++) {
		uint32_t index = views[i].node;
		uint32_t next = index + 1;
		if (!views[i].first_camera) {
			views[i].content = measure_children(tree, index, &next, tree_node(tree, index)->view.end);
		}
	}
	tree->is_framed = true;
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
