// Turns meshes as people describe them into the points, lines and triangles that the rasterizer draws.
//
// Pure computation. Callers validate: indices are in range, and runs add up. Any float is safe.
// What returns a bool fails only when out of memory, and then leaves nothing to finish.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum topology {
	TOPOLOGY_TRIANGLES,
	TOPOLOGY_LINES,
	TOPOLOGY_POINTS,
	TOPOLOGY_LINE_STRIP,
	TOPOLOGY_LINE_LOOP,
	TOPOLOGY_TRIANGLE_STRIP,
	TOPOLOGY_TRIANGLE_FAN,
	TOPOLOGY_QUADS,
	TOPOLOGY_QUAD_STRIP,
	TOPOLOGY_POLYGON,
};

// A *face* is what OpenGL counts as one primitive: a point, a segment, a triangle, a quad or a polygon.
struct faces {
	enum topology topology;
	const float *positions; // 3 each
	const uint32_t *indices; // NULL takes the vertices in order
	size_t count; // of indices, or of vertices
	// Optional: the lengths of runs that are drawn apart, as if each had its own glBegin().
	// With TOPOLOGY_POLYGON, that is an indexed face set.
	const uint32_t *runs;
	size_t run_count;
};

// Whether a run of this length has no vertex left over, and is empty or makes a face.
bool topology_fits(enum topology topology, size_t length);

struct face_totals {
	size_t faces, primitives;
};

struct face_totals faces_count(const struct faces *faces);

struct primitive_origin {
	uint32_t face;
	uint32_t provoker; // the vertex whose colour the face has when it is shaded flat
	uint8_t borders; // of a triangle: bit i is set if the side from corner i to the next is one of the face's
	bool continues; // of a segment: it goes on from the one before, and so does its stipple
};

struct primitives {
	int corners; // 1, 2 or 3
	size_t count;
	uint32_t *indices; // `corners` each; the last is the provoker, except in a concave face
	struct primitive_origin *origins;
};

// Faces keep their order and their winding. Quads and polygons may be concave.
bool faces_split(const struct faces *faces, struct primitives *primitives);
// The borders of the triangles' faces as segments, each once, even if its faces share no vertices.
bool primitives_outline(const struct primitives *triangles, const float *positions, struct primitives *lines);
void primitives_finish(struct primitives *primitives);

// Writes a unit normal for each corner of each triangle, 9 floats to a triangle. Faces that meet at a
// position are smoothed together if their normals differ by at most `crease_angle` degrees, so 0 leaves each
// face flat.
bool primitives_find_normals(
	const struct primitives *triangles, const float *positions, float crease_angle, float *normals);

enum solid_kind { SOLID_BOX, SOLID_SPHERE, SOLID_CYLINDER, SOLID_CONE, SOLID_TORUS, SOLID_PLANE };

// Centred on the origin. Round ones have y as their axis, and a plane lies in x and z, facing up.
struct solid_shape {
	enum solid_kind kind;
	float
		size[3]; // of its bounding box; a torus's tube is as thick as size[1], for equal size[0] and size[2]
	// Round the axis (at least 3), and along it or round the tube (at least 1; 2 for a sphere, 3 for a
	// torus). For a plane or each side of a box, across and down.
	int segments[2];
};

struct solid {
	size_t vertex_count;
	float *positions, *normals, *uvs;
	struct faces faces; // quads and triangles
};

bool solid_create(const struct solid_shape *shape, struct solid *solid);
void solid_finish(struct solid *solid);
