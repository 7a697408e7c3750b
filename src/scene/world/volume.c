#include "scene/world/volume.h"

#include "base/util.h"

// A turn of up to this many degrees is followed in steps. A wider one counts as a whole circle.
enum { MAX_STEPPED_TURN = 60 };

const struct volume no_volume = { .radius = -1 };

double volume_distance(const double a[3], const double b[3]) {
	return sqrt(
		(a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]));
}

struct volume volume_join(struct volume a, struct volume b) {
	if (a.radius < 0 || b.radius < 0) {
		return a.radius < 0 ? b : a;
	}
	double apart = volume_distance(a.center, b.center);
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

struct volume volume_scaled(struct volume volume, const float scale[3]) {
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

struct volume volume_moved(struct volume volume, const float offset[3]) {
	for (int i = 0; i < 3; i++) {
		volume.min[i] += offset[i];
		volume.max[i] += offset[i];
		volume.center[i] += offset[i];
	}
	return volume;
}

struct volume volume_turned(struct volume volume, int axis, double degrees) {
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

struct volume volume_swung(struct volume volume, int axis, double from, double to) {
	if (fabs(to - from) > MAX_STEPPED_TURN) {
		return revolved(volume, axis);
	}
	struct volume start = volume_turned(volume, axis, from);
	if (from == to) {
		return start;
	}
	return volume_join(
		volume_join(start, volume_turned(volume, axis, to)), volume_turned(volume, axis, (from + to) / 2));
}

struct volume volume_mapped(struct volume volume, struct raster_affine affine) {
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

struct volume volume_tumbled(struct volume volume) {
	double reach = volume.radius + volume_distance(volume.center, no_volume.center);
	return (struct volume){ { -reach, -reach, -reach }, { reach, reach, reach }, .radius = reach };
}
