#include "raster/mesh.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/util.h"
#include "raster/partition.h"

static const struct raster_box empty_box = { { INFINITY, INFINITY, INFINITY },
	{ -INFINITY, -INFINITY, -INFINITY } };
static const float no_cone = 2;

// The distinct records of one cluster.
struct welder {
	size_t floats; // in a record
	int count;
	uint8_t slots[512]; // a hash table of each record's index plus one
	float records[CLUSTER_MAX_VERTICES * sizeof(struct vertex) / sizeof(float)];
};

struct builder {
	const struct raster_mesh_data *data;
	struct raster_mesh *mesh;
	struct array positions, vertices; // of floats
	struct welder cluster_positions, cluster_vertices;
};

static void welder_reset(struct welder *welder, size_t floats) {
	welder->floats = floats;
	welder->count = 0;
	memset(welder->slots, 0, sizeof(welder->slots));
}

static uint8_t welder_add(struct welder *welder, const void *record) {
	size_t size = welder->floats * sizeof(float);
	uint32_t hash = 0;
	for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
		uint32_t word;
		memcpy(&word, (const char *)record + offset, sizeof(word));
		hash = (hash ^ hash >> 15 ^ word) * 0x9e3779b1;
	}
	for (size_t slot = hash >> 23;; slot = (slot + 1) % LENGTH(welder->slots)) {
		if (!welder->slots[slot]) {
			memcpy(welder->records + welder->count * welder->floats, record, size);
			welder->slots[slot] = (uint8_t)++welder->count;
			return welder->slots[slot] - 1;
		}
		if (memcmp(welder->records + (welder->slots[slot] - 1) * welder->floats, record, size) == 0) {
			return welder->slots[slot] - 1;
		}
	}
}

static size_t corner_index(const struct raster_mesh_data *data, size_t number, int corner) {
	size_t place = number * data->primitive + corner;
	return data->indices ? data->indices[place] : place;
}

static struct vertex read_vertex(const struct raster_mesh_data *data, size_t index) {
	struct vertex vertex = { .color = { 1, 1, 1, 1 } };
	memcpy(vertex.position, data->positions + 3 * index, sizeof(vertex.position));
	if (data->normals) {
		memcpy(vertex.normal, data->normals + 3 * index, sizeof(vertex.normal));
	}
	if (data->uvs) {
		vertex.u = data->uvs[2 * index];
		vertex.v = data->uvs[2 * index + 1];
	}
	if (data->colors) {
		memcpy(vertex.color, data->colors + 4 * index, sizeof(vertex.color));
	}
	return vertex;
}

static void box_include(struct raster_box *box, const float point[3]) {
	for (int axis = 0; axis < 3; axis++) {
		box->min[axis] = MIN(box->min[axis], point[axis]);
		box->max[axis] = MAX(box->max[axis], point[axis]);
	}
}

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

static void store_cone(struct raster_mesh *mesh, size_t index, const float *positions) {
	const struct cluster *cluster = &mesh->clusters[index];
	double normals[CLUSTER_SIZE][3] = { 0 }, axis[3] = { 0 };
	int count = 0;
	for (int i = 0; i < cluster->primitive_count; i++) {
		double edges[2][3];
		for (int k = 0; k < 3; k++) {
			double origin = positions[3 * cluster->positions[0][i] + k];
			edges[0][k] = positions[3 * cluster->positions[1][i] + k] - origin;
			edges[1][k] = positions[3 * cluster->positions[2][i] + k] - origin;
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

// Returns where the floats go, with padding after them.
static float *append_floats(struct array *floats, size_t count) {
	if (!array_reserve(floats, floats->count + count + MAX_LANES, sizeof(float))) {
		return NULL;
	}
	float *start = (float *)floats->items + floats->count;
	memset(start + count, 0, MAX_LANES * sizeof(float));
	floats->count += count;
	return start;
}

static bool build_cluster(
	struct builder *builder, size_t index, const struct centroid *members, size_t count) {
	struct raster_mesh *mesh = builder->mesh;
	struct cluster *cluster = &mesh->clusters[index];
	struct welder *positions = &builder->cluster_positions, *vertices = &builder->cluster_vertices;
	welder_reset(positions, 3);
	welder_reset(vertices, mesh->vertex_floats);
	struct raster_box box = empty_box;
	for (size_t i = 0; i < count; i++) {
		cluster->numbers[i] = members[i].number;
		for (int corner = 0; corner < (int)mesh->primitive; corner++) {
			struct vertex vertex =
				read_vertex(builder->data, corner_index(builder->data, members[i].number, corner));
			cluster->positions[corner][i] = welder_add(positions, vertex.position);
			cluster->vertices[i][corner] = welder_add(vertices, &vertex);
			mesh->translucent |= vertex.color[3] < 1;
			box_include(&box, vertex.position);
		}
		memset(&cluster->vertices[i][0] + mesh->primitive, cluster->vertices[i][0], 3 - mesh->primitive);
	}
	cluster->primitive_count = (uint8_t)count;
	cluster->position_count = (uint8_t)positions->count;
	cluster->first_position = (uint32_t)builder->positions.count;
	cluster->first_vertex = (uint32_t)builder->vertices.count;
	box_include(&mesh->box, box.min);
	box_include(&mesh->box, box.max);
	store_box(mesh, index, &box);
	if (mesh->primitive == RASTER_TRIANGLES) {
		store_cone(mesh, index, positions->records);
	}

	float *position_floats = append_floats(&builder->positions, positions->count * positions->floats);
	float *vertex_floats = append_floats(&builder->vertices, vertices->count * vertices->floats);
	if (!position_floats || !vertex_floats) {
		return false;
	}
	for (int i = 0; i < 3 * positions->count; i++) {
		position_floats[i % 3 * positions->count + i / 3] = positions->records[i];
	}
	memcpy(vertex_floats, vertices->records, vertices->count * vertices->floats * sizeof(float));
	return true;
}

// Leaves out primitives that are nowhere.
static size_t find_centroids(
	const struct raster_mesh_data *data, size_t primitives, struct centroid *centroids) {
	size_t count = 0;
	for (size_t number = 0; number < primitives; number++) {
		struct centroid centroid = { .number = (uint32_t)number };
		for (int corner = 0; corner < (int)data->primitive; corner++) {
			const float *position = data->positions + 3 * corner_index(data, number, corner);
			for (int axis = 0; axis < 3; axis++) {
				centroid.position[axis] += position[axis] / 4; // to scale, and cannot overflow
			}
		}
		centroids[count] = centroid;
		count += isfinite(centroid.position[0]) && isfinite(centroid.position[1]) &&
			isfinite(centroid.position[2]);
	}
	return count;
}

static bool build_clusters(struct raster_mesh *mesh, const struct raster_mesh_data *data,
	const struct centroid *centroids, size_t count, const atomic_bool *cancel) {
	mesh->cluster_count = howmany(count, CLUSTER_SIZE);
	mesh->clusters = calloc(mesh->cluster_count + 1, sizeof(*mesh->clusters));
	mesh->bounds = calloc((size_t)BOUND_COUNT * (mesh->cluster_count + 1) + MAX_LANES, sizeof(float));
	struct builder builder = { .data = data, .mesh = mesh };
	bool ok = mesh->clusters && mesh->bounds;
	for (size_t first = 0; ok && first < count; first += CLUSTER_SIZE) {
		ok = !(cancel && *cancel) &&
			build_cluster(
				&builder, first / CLUSTER_SIZE, centroids + first, MIN(count - first, CLUSTER_SIZE));
	}
	mesh->positions = builder.positions.items;
	mesh->vertices = builder.vertices.items;
	if (ok) {
		store_box(mesh, mesh->cluster_count, &mesh->box);
	}
	return ok;
}

struct raster_mesh *raster_mesh_create(const struct raster_mesh_data *data, const atomic_bool *cancel) {
	size_t primitives = (data->indices ? data->index_count : data->vertex_count) / data->primitive;
	struct raster_mesh *mesh = malloc(sizeof(*mesh));
	struct centroid *centroids = calloc(primitives + 1, sizeof(*centroids));
	if (!mesh || !centroids) {
		free(mesh);
		free(centroids);
		return NULL;
	}
	*mesh = (struct raster_mesh){
		.primitive = data->primitive,
		.has_normals = data->normals,
		.has_colors = data->colors,
		.vertex_floats =
			(data->colors ? sizeof(struct vertex) : offsetof(struct vertex, color)) / sizeof(float),
		.box = empty_box,
	};
	size_t count = find_centroids(data, primitives, centroids);
	partition_centroids(centroids, count, cancel);
	if (!build_clusters(mesh, data, centroids, count, cancel)) {
		raster_mesh_destroy(mesh);
		mesh = NULL;
	}
	free(centroids);
	return mesh;
}

void raster_mesh_destroy(struct raster_mesh *mesh) {
	if (!mesh) {
		return;
	}
	free(mesh->clusters);
	free(mesh->positions);
	free(mesh->vertices);
	free(mesh->bounds);
	free(mesh);
}

struct raster_box raster_mesh_bounds(const struct raster_mesh *mesh) {
	return mesh->box;
}
