// Gives a mesh new vertices and bounds, and keeps its clusters.
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "raster/mesh/bounds.h"

enum {
	PART_CLUSTERS = 32,
	MOST_SLACKENING = 4, // of the clusters, before it pays to find new ones
};

static const uint32_t *cluster_origins(const struct raster_mesh *mesh, const struct cluster *cluster) {
	return mesh->origins + cluster->first_position / 3;
}

static void move_cluster(struct raster_mesh *mesh, const struct raster_mesh_data *data, size_t index) {
	const struct cluster *cluster = &mesh->clusters[index];
	const uint32_t *origins = cluster_origins(mesh, cluster);
	const float *positions = data->positions, *normals = data->normals;
	float *vertex = mesh->vertices + cluster->first_vertex, *x = mesh_positions(mesh, cluster, 0);
	size_t count = cluster->position_count, stride = mesh->vertex_floats;
	for (size_t i = 0; i < count; i++, vertex += stride) {
		size_t origin = (size_t)3 * origins[i];
		x[i] = vertex[0] = positions[origin];
		x[count + i] = vertex[1] = positions[origin + 1];
		x[2 * count + i] = vertex[2] = positions[origin + 2];
		if (normals) {
			memcpy((char *)vertex + offsetof(struct vertex, normal), normals + origin, sizeof(float[3]));
		}
	}
	bounds_fit_box(mesh, index);
}

static void fill_cluster(struct raster_mesh *mesh, const struct raster_mesh_data *data, size_t index) {
	const struct cluster *cluster = &mesh->clusters[index];
	for (size_t i = 0; i < cluster->position_count; i++) {
		struct vertex vertex = mesh_read_vertex(data, cluster_origins(mesh, cluster)[i]);
		memcpy(mesh->vertices + cluster->first_vertex + i * mesh->vertex_floats, &vertex,
			mesh->vertex_floats * sizeof(float));
		mesh->translucent |= vertex.color[3] < 1;
	}
	move_cluster(mesh, data, index);
	bounds_fit_cone(mesh, index);
}

// How large the clusters are, beside the whole.
static float find_slack(const struct raster_mesh *mesh) {
	float sum = 0, whole = *mesh_bound(mesh, BOUND_RADIUS, mesh->cluster_count);
	for (size_t index = 0; whole > 0 && index < mesh->cluster_count; index++) {
		sum += MIN(*mesh_bound(mesh, BOUND_RADIUS, index) / whole, 1);
	}
	return sum;
}

static struct raster_mesh *create_unwelded(
	const struct raster_mesh_data *data, const struct raster_mesh *model) {
	struct raster_mesh *mesh = mesh_allocate(data);
	if (!mesh || !mesh_lay_out(mesh, data, model)) {
		raster_mesh_destroy(mesh);
		return NULL;
	}
	for (size_t index = 0; index < mesh->cluster_count; index++) {
		fill_cluster(mesh, data, index);
	}
	bounds_finish(mesh);
	mesh->is_refit = true;
	mesh->first_slack = model && model->origins ? model->first_slack : find_slack(model ? model : mesh);
	return mesh;
}

static bool has_all_primitives(const struct raster_mesh *mesh) {
	size_t count = mesh->cluster_count;
	return count &&
		(count - 1) * CLUSTER_SIZE + mesh->clusters[count - 1].primitive_count == mesh->primitive_count;
}

static struct raster_mesh *keep_tight(struct raster_mesh *mesh, const struct raster_mesh_data *data) {
	if (mesh && find_slack(mesh) > MOST_SLACKENING * mesh->first_slack) {
		raster_mesh_destroy(mesh);
		return create_unwelded(data, NULL);
	}
	return mesh;
}

struct raster_mesh *raster_mesh_refit(const struct raster_mesh *mesh, const struct raster_mesh_data *data) {
	return keep_tight(create_unwelded(data, has_all_primitives(mesh) ? mesh : NULL), data);
}

static void *duplicate(const void *items, size_t count, size_t item_size) {
	void *copy = reallocarray(NULL, count, item_size);
	return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static bool copy_clusters(struct raster_mesh *copy, const struct raster_mesh *mesh) {
	const struct cluster *last = &mesh->clusters[mesh->cluster_count - 1];
	size_t vertices = last->first_position / 3 + last->position_count;
	copy->is_refit = true;
	copy->first_slack = mesh->first_slack;
	copy->cluster_count = mesh->cluster_count;
	copy->clusters = duplicate(mesh->clusters, mesh->cluster_count + 1, sizeof(*mesh->clusters));
	copy->boxes = duplicate(mesh->boxes, mesh->cluster_count, sizeof(*mesh->boxes));
	copy->bounds = duplicate(mesh->bounds, mesh_bound_floats(mesh), sizeof(float));
	copy->origins = duplicate(mesh->origins, vertices, sizeof(*mesh->origins));
	copy->positions = duplicate(mesh->positions, 3 * vertices + MAX_LANES, sizeof(float));
	copy->vertices = duplicate(mesh->vertices, mesh->vertex_floats * vertices + MAX_LANES, sizeof(float));
	return copy->clusters && copy->boxes && copy->bounds && copy->origins && copy->positions &&
		copy->vertices;
}

static bool has_changed(const struct raster_mesh *mesh, const struct cluster *cluster, const bool *changed) {
	bool any = false;
	for (size_t i = 0; i < cluster->position_count; i++) {
		any |= changed[cluster_origins(mesh, cluster)[i]];
	}
	return any;
}

static bool is_translucent(
	const struct raster_mesh *mesh, const struct cluster *cluster, const float *colors) {
	bool any = false;
	for (size_t i = 0; i < cluster->position_count; i++) {
		any |= colors[(size_t)4 * cluster_origins(mesh, cluster)[i] + 3] < 1;
	}
	return any;
}

struct raster_mesh *raster_mesh_patch(
	const struct raster_mesh *mesh, const struct raster_mesh_data *data, const bool *changed) {
	if (!mesh->origins) {
		return raster_mesh_refit(mesh, data);
	}
	struct raster_mesh *copy = mesh_allocate(data);
	if (!copy || !copy_clusters(copy, mesh)) {
		raster_mesh_destroy(copy);
		return NULL;
	}
	for (size_t index = 0; index < copy->cluster_count; index++) {
		if (has_changed(copy, &copy->clusters[index], changed)) {
			fill_cluster(copy, data, index);
		} else if (mesh->translucent && !copy->translucent) {
			copy->translucent = is_translucent(copy, &copy->clusters[index], data->colors);
		}
	}
	bounds_finish(copy);
	return keep_tight(copy, data);
}

size_t raster_mesh_part_count(const struct raster_mesh *mesh) {
	return howmany(mesh->cluster_count, PART_CLUSTERS);
}

// The clusters go without cones, which would cost more to find each frame than they save.
void raster_mesh_deform_part(struct raster_mesh *mesh, const struct raster_mesh_data *data, size_t part) {
	size_t end = MIN((part + 1) * PART_CLUSTERS, mesh->cluster_count);
	for (size_t index = part * PART_CLUSTERS; index < end; index++) {
		move_cluster(mesh, data, index);
	}
}

void raster_mesh_finish_deforming(struct raster_mesh *mesh) {
	free(atomic_exchange(&mesh->kd_tree, NULL));
	bounds_finish(mesh);
}
