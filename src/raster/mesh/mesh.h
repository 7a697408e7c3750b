// A mesh as the kernels read it: clusters of neighbouring primitives, each with vertices of its own.
#pragma once

#include "raster/raster.h"

enum {
	CLUSTER_SIZE = 64, // primitives, so that a set of them is one word
	CLUSTER_MAX_VERTICES = 3 * CLUSTER_SIZE,
	MAX_LANES = 16, // arrays that are read a vector at a time end in this much padding
};

// What shading reads. A mesh leaves out the last fields if it has no use for them.
struct vertex {
	float position[3], u;
	float normal[3], v;
	float color[4];
	float uv2[2], w, unused;
};

// Primitives are in their original order. Coverage reads only positions, which weld further than vertices.
struct cluster {
	uint32_t first_position, first_vertex; // in floats
	uint8_t position_count, primitive_count;
	uint8_t positions[3][CLUSTER_SIZE]; // by corner, then primitive
	uint8_t vertices[CLUSTER_SIZE][3]; // a line or a point repeats its first
	uint32_t numbers[CLUSTER_SIZE]; // in the mesh as it was given
};

// A box, and a cone around the triangles' normals.
enum bound {
	BOUND_CENTER,
	BOUND_HALF_SIZE = BOUND_CENTER + 3,
	BOUND_RADIUS = BOUND_HALF_SIZE + 3,
	BOUND_AXIS,
	BOUND_SPREAD = BOUND_AXIS + 3, // the sine of the cone's half angle; above 1 if there is no cone
	BOUND_COUNT,
};

struct raster_mesh {
	enum raster_primitive primitive;
	bool has_normals, has_colors, has_more_uvs, translucent;
	bool is_closed; // as closed.h has it; never so if it can be refitted
	uint64_t version; // no other mesh has had it, nor this one in another shape
	uint32_t primitive_count; // as given, with those that are nowhere and so in no cluster
	uint32_t cluster_count;
	uint32_t vertex_floats;
	struct cluster *clusters;
	float *positions; // for each cluster: every x, every y, every z
	float *vertices;
	float *bounds; // for each enum bound: every cluster's, then the whole mesh's
	struct raster_box *boxes; // of the clusters, exactly
	// If it can be refitted, nothing is welded, and this has the number that each vertex was given under.
	uint32_t *origins;
	float first_slack; // how large its clusters were, beside the whole, when they were chosen
	bool *continues; // of a strip: for each line as given, whether it starts where the last one ends
	struct raster_box box;
	bool is_refit;
	// Built when first needed.
	_Atomic(struct bsp *) bsp;
	_Atomic(struct kd_tree *) kd_tree;
};

static inline float *mesh_bound(const struct raster_mesh *mesh, int bound, size_t cluster) {
	return mesh->bounds + (size_t)bound * (mesh->cluster_count + 1) + cluster;
}

static inline size_t mesh_bound_floats(const struct raster_mesh *mesh) {
	return (size_t)BOUND_COUNT * (mesh->cluster_count + 1) + MAX_LANES;
}

static inline float *mesh_positions(
	const struct raster_mesh *mesh, const struct cluster *cluster, size_t axis) {
	return mesh->positions + cluster->first_position + axis * cluster->position_count;
}

// A mesh with the attributes of `like`, from whole vertices: three to a triangle, of like->vertex_floats
// each.
struct raster_mesh *mesh_create_from_corners(
	const struct raster_mesh *like, const float *corners, size_t triangles, const atomic_bool *cancel);

// The steps that refitting shares with creating. These two fail when out of memory.
struct raster_mesh *mesh_allocate(const struct raster_mesh_data *data);
// Makes unwelded clusters, with room for their vertices. They have the same primitives as `model`'s, if
// given.
bool mesh_lay_out(
	struct raster_mesh *mesh, const struct raster_mesh_data *data, const struct raster_mesh *model);
struct vertex mesh_read_vertex(const struct raster_mesh_data *data, size_t index);
