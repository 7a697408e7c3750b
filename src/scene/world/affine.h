// The arithmetic of the transforms that few nodes have.
#pragma once

#include "geometry/vec3.h"
#include "scene/world/spatial.h"

#define AFFINE_IDENTITY ((struct raster_affine){ { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 } } })

static inline double radians(double degrees) {
	return degrees * (M_PI / 180);
}

// Returns false, and writes nothing, if there is no inverse.
bool affine_invert(const struct raster_affine *affine, struct raster_affine *inverse);
struct vec3 affine_point(const struct raster_affine *affine, struct vec3 point);
struct vec3 affine_direction(const struct raster_affine *affine, struct vec3 direction);

struct raster_affine affine_of_columns(const float matrix[16]);
// These three only turn. Each takes vectors of any length, and gives the identity for zeros.
struct raster_affine affine_of_quaternion(const float quaternion[4]);
struct raster_affine affine_about_axis(const float axis[3], float degrees);
struct raster_affine affine_looking(struct vec3 forward, struct vec3 up);

struct transform_parts {
	const float *position, *rotation, *scale;
	const float *quaternion, *matrix; // or NULL
};

// They act in the same order as a node's.
struct raster_affine affine_of_parts(const struct transform_parts *parts);
// From a node's space to its parent's, in which it looks at `target` unless that is NULL.
struct raster_affine affine_of_node(const struct node *node, const float target[3]);
