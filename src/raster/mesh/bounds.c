#include "raster/mesh/bounds.h"

#include <float.h>
#include <math.h>

#include "base/util.h"

static const float no_cone = 2;

static void store_box(struct raster_mesh *mesh, size_t cluster, const struct raster_box *box) {
	double squared_radius = 0;
	for (int axis = 0; axis < 3; axis++) {
		float center = box->min[axis] / 2 + box->max[axis] / 2;
		float half_size = box->max[axis] / 2 - box->min[axis] / 2;
		// Transforming a vertex rounds it, and it must stay inside.
		half_size += 8 * FLT_EPSILON * MAX(fabsf(center), half_size);
		*mesh_bound(mesh, BOUND_CENTER + axis, cluster) = center;
		*mesh_bound(mesh, BOUND_HALF_SIZE + axis, cluster) = half_size;
		squared_radius += (double)half_size * half_size;
	}
	*mesh_bound(mesh, BOUND_RADIUS, cluster) = (float)sqrt(squared_radius);
	*mesh_bound(mesh, BOUND_SPREAD, cluster) = no_cone;
}

static const struct raster_box empty_box = { { INFINITY, INFINITY, INFINITY },
	{ -INFINITY, -INFINITY, -INFINITY } };

// Leaves out what is not finite, and returns whether all is.
static bool box_include(struct raster_box *box, int axis, const float *values, int count) {
	float low = box->min[axis], high = box->max[axis];
	bool all_finite = true;
	for (int i = 0; i < count; i++) {
		if (isfinite(values[i])) {
			low = MIN(low, values[i]);
			high = MAX(high, values[i]);
		} else {
			all_finite = false;
		}
	}
	box->min[axis] = low;
	box->max[axis] = high;
	return all_finite;
}

void bounds_fit_box(struct raster_mesh *mesh, size_t index) {
	const struct cluster *cluster = &mesh->clusters[index];
	struct raster_box *box = &mesh->boxes[index];
	*box = empty_box;
	bool all_finite = true;
	for (int axis = 0; axis < 3; axis++) {
		all_finite &= box_include(box, axis, mesh_positions(mesh, cluster, axis), cluster->position_count);
	}
	store_box(mesh, index, box);
	// An endless cluster is always clipped, and clipping drops the primitives that are nowhere.
	for (int bound = BOUND_CENTER; !all_finite && bound <= BOUND_RADIUS; bound++) {
		*mesh_bound(mesh, bound, index) = bound < BOUND_HALF_SIZE ? 0 : INFINITY;
	}
}

void bounds_finish(struct raster_mesh *mesh) {
	static atomic_uint_least64_t versions;
	mesh->version = ++versions;
	mesh->box = empty_box;
	for (size_t index = 0; index < mesh->cluster_count; index++) {
		for (int axis = 0; axis < 3; axis++) {
			mesh->box.min[axis] = MIN(mesh->box.min[axis], mesh->boxes[index].min[axis]);
			mesh->box.max[axis] = MAX(mesh->box.max[axis], mesh->boxes[index].max[axis]);
		}
	}
	store_box(mesh, mesh->cluster_count, &mesh->box);
}

static double dot(const double a[3], const double b[3]) {
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static bool normalize(double vector[3]) {
	double length = sqrt(dot(vector, vector));
	for (int axis = 0; length > 0 && axis < 3; axis++) {
		vector[axis] /= length;
	}
	return length > 0;
}

void bounds_fit_cone(struct raster_mesh *mesh, size_t index) {
	const struct cluster *cluster = &mesh->clusters[index];
	double normals[CLUSTER_SIZE][3] = { 0 }, axis[3] = { 0 };
	int count = 0;
	for (int i = 0; mesh->primitive == RASTER_TRIANGLES && i < cluster->primitive_count; i++) {
		double edges[2][3];
		for (int k = 0; k < 3; k++) {
			const float *positions = mesh_positions(mesh, cluster, k);
			double origin = positions[cluster->positions[0][i]];
			edges[0][k] = positions[cluster->positions[1][i]] - origin;
			edges[1][k] = positions[cluster->positions[2][i]] - origin;
		}
		for (int k = 0; k < 3; k++) {
			int next = (k + 1) % 3, last = (k + 2) % 3;
			normals[count][k] = edges[0][next] * edges[1][last] - edges[0][last] * edges[1][next];
		}
		count += normalize(normals[count]);
	}
	for (int i = 0; i < 3 * count; i++) {
		axis[i % 3] += normals[i / 3][i % 3];
	}
	double least_cosine = normalize(axis);
	for (int i = 0; i < count; i++) {
		least_cosine = MIN(least_cosine, dot(axis, normals[i]));
	}
	if (least_cosine <= 0) {
		return;
	}
	for (int k = 0; k < 3; k++) {
		*mesh_bound(mesh, BOUND_AXIS + k, index) = (float)axis[k];
	}
	// The margin spares triangles so nearly edge-on that snapping can turn them round.
	*mesh_bound(mesh, BOUND_SPREAD, index) = (float)sqrt(1 - least_cosine * least_cosine) + 0.02f;
}
