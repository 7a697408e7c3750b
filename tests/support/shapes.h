// Meshes and matrices for the rasterizer's tests.
#pragma once

#include "support/rig.h"

struct vertex {
	float position[3], normal[3], uv[2], color[4];
};

// Primitives that share no vertices, until the rasterizer welds them.
struct shape {
	enum raster_primitive primitive;
	struct vertex *vertices;
	size_t count, capacity;
};

enum attribute { NORMALS = 1, UVS = 2, COLORS = 4 };

// White, and facing the camera.
struct vertex vertex_at(double x, double y, double z);
// What view_of()'s camera sees at this place in the usual picture, `depth` in front of it.
struct vertex vertex_at_pixel(double x, double y, double depth);

struct shape shape_create(enum raster_primitive primitive, size_t capacity);
void shape_add(struct shape *shape, struct vertex vertex);
void shape_add_triangle(struct shape *shape, struct vertex a, struct vertex b, struct vertex c);
// Triangles between rows of `columns` vertices, with random diagonals.
struct shape shape_grid(const struct vertex *vertices, int columns, int rows);
// A rectangle in pixels that faces the camera, with uvs from 0 to 1.
struct shape shape_rectangle(double left, double top, double right, double bottom, double depth);
struct raster_draw rectangle_draw(struct raster_rect rect, double depth, struct raster_material *material);
// Closed, about the origin, with radius 1 +- `roughness`.
struct shape shape_ball(int segments, float roughness);
// Gives each primitive one random opaque colour.
void shape_paint(struct shape shape);
// Moves the positions only.
struct shape shape_transform(struct shape shape, struct raster_affine affine);
// `attributes` is a set of enum attribute.
struct raster_mesh_data shape_data(struct shape shape, unsigned attributes);
const struct raster_mesh *shape_mesh(struct shape shape, unsigned attributes);

struct raster_affine affine_scale(float x, float y, float z);
struct raster_affine affine_move(struct raster_affine affine, float x, float y, float z);
// The result applies `inner` first.
struct raster_affine affine_multiply(struct raster_affine outer, struct raster_affine inner);
struct raster_affine affine_random_rotation(void);
// Scales three random axes by different factors, then rotates.
struct raster_affine affine_random_stretch(float least, float most);
