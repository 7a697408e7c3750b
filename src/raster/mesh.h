// A mesh as the kernels read it: clusters of neighbouring primitives, each with vertices of its own.
#pragma once

#include "raster/raster.h"

enum {
	CLUSTER_SIZE = 64, // primitives, so that a set of them is one word
	CLUSTER_MAX_VERTICES = 3 * CLUSTER_SIZE,
	MAX_LANES = 16, // arrays that are read a vector at a time end in this much padding
};

// What shading reads. A mesh without colours leaves the last field out.
struct vertex {
	float position[3], u;
	float normal[3], v;
	float color[4];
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
	bool has_normals, has_colors, translucent;
	uint32_t cluster_count;
	uint32_t vertex_floats;
	struct cluster *clusters;
	float *positions; // for each cluster: every x, every y, every z
	float *vertices;
	float *bounds; // for each enum bound: every cluster's, then the whole mesh's
	struct raster_box box;
};

static inline float *mesh_bound(const struct raster_mesh *mesh, int bound, size_t cluster) {
	return mesh->bounds + (size_t)bound * (mesh->cluster_count + 1) + cluster;
}
