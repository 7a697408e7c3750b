#include "raster/mesh/mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/util.h"
#include "raster/mesh/bounds.h"
#include "raster/mesh/bsp.h"
#include "raster/mesh/closed.h"
#include "raster/mesh/partition.h"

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
	bool welds; // equal vertices, and not only those of one number
	struct array positions, vertices; // of floats
	struct array origins; // of uint32_t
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

struct vertex mesh_read_vertex(const struct raster_mesh_data *data, size_t index) {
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
	if (data->uvs2) {
		memcpy(vertex.uv2, data->uvs2 + 2 * index, sizeof(vertex.uv2));
	}
	vertex.w = data->ws ? data->ws[index] : 0;
	return vertex;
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

static void add_corner(struct builder *builder, struct cluster *cluster, size_t place, int corner) {
	uint32_t origin = (uint32_t)corner_index(builder->data, cluster->numbers[place], corner);
	if (!builder->welds) {
		cluster->positions[corner][place] = cluster->vertices[place][corner] =
			welder_add(&builder->cluster_vertices, &origin);
		return;
	}
	struct vertex vertex = mesh_read_vertex(builder->data, origin);
	cluster->positions[corner][place] = welder_add(&builder->cluster_positions, vertex.position);
	cluster->vertices[place][corner] = welder_add(&builder->cluster_vertices, &vertex);
	builder->mesh->translucent |= vertex.color[3] < 1;
}

// Unless it welds, this only makes room for the vertices, and notes where they come from.
static bool append_vertices(struct builder *builder, struct cluster *cluster) {
	const struct welder *positions = &builder->cluster_positions, *vertices = &builder->cluster_vertices;
	size_t count = vertices->count, floats = count * builder->mesh->vertex_floats;
	cluster->position_count = (uint8_t)(builder->welds ? positions : vertices)->count;
	cluster->first_position = (uint32_t)builder->positions.count;
	cluster->first_vertex = (uint32_t)builder->vertices.count;
	float *position_floats = append_floats(&builder->positions, (size_t)3 * cluster->position_count);
	float *vertex_floats = append_floats(&builder->vertices, floats);
	float *records = builder->welds ? vertex_floats : append_floats(&builder->origins, count);
	if (!position_floats || !vertex_floats || !records) {
		return false;
	}
	for (int i = 0; i < 3 * positions->count; i++) {
		position_floats[i % 3 * positions->count + i / 3] = positions->records[i];
	}
	memcpy(records, vertices->records, count * vertices->floats * sizeof(float));
	return true;
}

static bool build_cluster(struct builder *builder, struct cluster *cluster) {
	struct raster_mesh *mesh = builder->mesh;
	welder_reset(&builder->cluster_positions, 3);
	welder_reset(&builder->cluster_vertices, builder->welds ? mesh->vertex_floats : 1);
	for (size_t i = 0; i < cluster->primitive_count; i++) {
		for (int corner = 0; corner < (int)mesh->primitive; corner++) {
			add_corner(builder, cluster, i, corner);
		}
		memset(&cluster->vertices[i][0] + mesh->primitive, cluster->vertices[i][0], 3 - mesh->primitive);
	}
	return append_vertices(builder, cluster);
}

static bool build_clusters(
	struct raster_mesh *mesh, const struct raster_mesh_data *data, bool welds, const atomic_bool *cancel) {
	struct builder builder = { .data = data, .mesh = mesh, .welds = welds };
	bool ok = true;
	for (size_t index = 0; ok && index < mesh->cluster_count; index++) {
		ok = !(cancel && *cancel) && build_cluster(&builder, &mesh->clusters[index]);
	}
	mesh->positions = builder.positions.items;
	mesh->vertices = builder.vertices.items;
	mesh->origins = builder.origins.items;
	return ok;
}

// Unless it `keeps_all`, leaves out primitives that are nowhere.
static size_t find_centroids(
	const struct raster_mesh_data *data, size_t primitives, bool keeps_all, struct centroid *centroids) {
	size_t count = 0;
	for (size_t number = 0; number < primitives; number++) {
		struct centroid centroid = { .number = (uint32_t)number };
		for (int corner = 0; corner < (int)data->primitive; corner++) {
			const float *position = data->positions + 3 * corner_index(data, number, corner);
			for (int axis = 0; axis < 3; axis++) {
				centroid.position[axis] += position[axis] / 4; // to scale, and cannot overflow
			}
		}
		bool is_somewhere = isfinite(centroid.position[0]) && isfinite(centroid.position[1]) &&
			isfinite(centroid.position[2]);
		centroids[count] = is_somewhere ? centroid : (struct centroid){ .number = centroid.number };
		count += is_somewhere || keeps_all;
	}
	return count;
}

static bool allocate_clusters(struct raster_mesh *mesh, size_t primitives) {
	mesh->cluster_count = howmany(primitives, CLUSTER_SIZE);
	mesh->clusters = calloc(mesh->cluster_count + 1, sizeof(*mesh->clusters));
	mesh->boxes = calloc(mesh->cluster_count + 1, sizeof(*mesh->boxes));
	mesh->bounds = calloc(mesh_bound_floats(mesh), sizeof(float));
	return mesh->clusters && mesh->boxes && mesh->bounds;
}

// Says which primitives each cluster has.
static bool share_out(struct raster_mesh *mesh, const struct raster_mesh_data *data, bool keeps_all,
	const atomic_bool *cancel) {
	struct centroid *centroids = calloc(mesh->primitive_count + 1, sizeof(*centroids));
	if (!centroids) {
		return false;
	}
	size_t count = find_centroids(data, mesh->primitive_count, keeps_all, centroids);
	partition_centroids(centroids, count, cancel);
	bool ok = allocate_clusters(mesh, count);
	for (size_t i = 0; ok && i < count; i++) {
		struct cluster *cluster = &mesh->clusters[i / CLUSTER_SIZE];
		cluster->numbers[cluster->primitive_count++] = centroids[i].number;
	}
	free(centroids);
	return ok;
}

static bool find_joints(struct raster_mesh *mesh, const struct raster_mesh_data *data) {
	if (!data->is_strip || data->primitive != RASTER_LINES) {
		return true;
	}
	mesh->continues = calloc(mesh->primitive_count + 1, sizeof(*mesh->continues));
	for (size_t line = 1; mesh->continues && line < mesh->primitive_count; line++) {
		const float *end = data->positions + 3 * corner_index(data, line - 1, 1),
					*start = data->positions + 3 * corner_index(data, line, 0);
		mesh->continues[line] = start[0] == end[0] && start[1] == end[1] && start[2] == end[2];
	}
	return mesh->continues;
}

struct raster_mesh *mesh_allocate(const struct raster_mesh_data *data) {
	struct raster_mesh *mesh = malloc(sizeof(*mesh));
	if (!mesh) {
		return NULL;
	}
	bool has_more_uvs = data->uvs2 || data->ws;
	size_t size = data->colors ? offsetof(struct vertex, uv2) : offsetof(struct vertex, color);
	*mesh = (struct raster_mesh){
		.primitive = data->primitive,
		.has_normals = data->normals,
		.has_colors = data->colors,
		.has_more_uvs = has_more_uvs,
		.primitive_count = (data->indices ? data->index_count : data->vertex_count) / data->primitive,
		.vertex_floats = (has_more_uvs ? sizeof(struct vertex) : size) / sizeof(float),
	};
	if (!find_joints(mesh, data)) {
		free(mesh);
		return NULL;
	}
	return mesh;
}

struct raster_mesh *raster_mesh_create(const struct raster_mesh_data *data, const atomic_bool *cancel) {
	struct raster_mesh *mesh = mesh_allocate(data);
	if (!mesh || !share_out(mesh, data, false, cancel) || !build_clusters(mesh, data, true, cancel)) {
		raster_mesh_destroy(mesh);
		return NULL;
	}
	for (size_t index = 0; index < mesh->cluster_count; index++) {
		bounds_fit_box(mesh, index);
		bounds_fit_cone(mesh, index);
	}
	bounds_finish(mesh);
	mesh->is_closed = mesh_is_closed(mesh);
	return mesh;
}

bool mesh_lay_out(
	struct raster_mesh *mesh, const struct raster_mesh_data *data, const struct raster_mesh *model) {
	if (!(model ? allocate_clusters(mesh, mesh->primitive_count) : share_out(mesh, data, true, NULL))) {
		return false;
	}
	if (model) {
		memcpy(mesh->clusters, model->clusters, mesh->cluster_count * sizeof(*mesh->clusters));
	}
	return build_clusters(mesh, data, false, NULL);
}

void raster_mesh_destroy(struct raster_mesh *mesh) {
	if (!mesh) {
		return;
	}
	free(mesh->clusters);
	free(mesh->positions);
	free(mesh->vertices);
	free(mesh->bounds);
	bsp_destroy(mesh->bsp);
	free(mesh->kd_tree);
	free(mesh->boxes);
	free(mesh->origins);
	free(mesh->continues);
	free(mesh);
}

struct raster_box raster_mesh_bounds(const struct raster_mesh *mesh) {
	return mesh->box;
}
