// OpenGL's ten primitives, as points, lines and triangles.
#include <stdlib.h>

#include "base/array.h"
#include "geometry/ears.h"
#include "geometry/geometry.h"
#include "geometry/vec3.h"

// The first face of a run takes `first` vertices, and each further one `step` more.
static const struct {
	uint8_t first, step;
} rhythms[] = {
	[TOPOLOGY_TRIANGLES] = { 3, 3 },
	[TOPOLOGY_LINES] = { 2, 2 },
	[TOPOLOGY_POINTS] = { 1, 1 },
	[TOPOLOGY_LINE_STRIP] = { 2, 1 },
	[TOPOLOGY_LINE_LOOP] = { 2, 1 },
	[TOPOLOGY_TRIANGLE_STRIP] = { 3, 1 },
	[TOPOLOGY_TRIANGLE_FAN] = { 3, 1 },
	[TOPOLOGY_QUADS] = { 4, 4 },
	[TOPOLOGY_QUAD_STRIP] = { 4, 2 },
	[TOPOLOGY_POLYGON] = { 3, 1 },
};

struct splitter {
	const struct faces *faces;
	struct primitives *result;
	uint32_t face_number;
	struct array vertices; // uint32_t: those of one face, going round and ending in the provoker
	struct array points; // vec: the same, in the face's plane
};

bool topology_fits(enum topology topology, size_t length) {
	size_t first = rhythms[topology].first;
	return length == 0 || (length >= first && (length - first) % rhythms[topology].step == 0);
}

static size_t faces_in_run(enum topology topology, size_t length) {
	if (length < rhythms[topology].first) {
		return 0;
	}
	size_t count = (length - rhythms[topology].first) / rhythms[topology].step + 1;
	return topology == TOPOLOGY_POLYGON ? 1 : count + (topology == TOPOLOGY_LINE_LOOP);
}

static size_t face_size(enum topology topology, size_t length) {
	return topology == TOPOLOGY_POLYGON ? length : rhythms[topology].first;
}

static size_t run_count(const struct faces *faces) {
	return faces->runs ? faces->run_count : 1;
}

static size_t run_length(const struct faces *faces, size_t run) {
	return faces->runs ? faces->runs[run] : faces->count;
}

struct face_totals faces_count(const struct faces *faces) {
	struct face_totals totals = { 0 };
	for (size_t run = 0; run < run_count(faces); run++) {
		size_t count = faces_in_run(faces->topology, run_length(faces, run));
		size_t size = face_size(faces->topology, run_length(faces, run));
		totals.faces += count;
		totals.primitives += count * (size > 3 ? size - 2 : 1);
	}
	return totals;
}

// Where a corner of a face is in its run.
static size_t corner_place(enum topology topology, size_t length, size_t face, size_t corner) {
	static const uint8_t quad_strip_order[] = { 2, 0, 1, 3 };
	switch (topology) {
	case TOPOLOGY_LINE_LOOP:
		return (face + corner) % length;
	case TOPOLOGY_TRIANGLE_STRIP:
		return face + (corner < 2 ? corner ^ face % 2 : corner);
	case TOPOLOGY_TRIANGLE_FAN:
		return corner ? face + corner : 0;
	case TOPOLOGY_QUAD_STRIP:
		return 2 * face + quad_strip_order[corner % 4];
	case TOPOLOGY_POLYGON:
		return (corner + 1) % length;
	default:
		return face * rhythms[topology].step + corner;
	}
}

// Lays the face flat, counter-clockwise, and returns whether it is convex.
static bool flatten_face(const struct splitter *splitter) {
	const uint32_t *vertices = splitter->vertices.items;
	const float *positions = splitter->faces->positions;
	size_t count = splitter->vertices.count;
	struct vec3 normal = { 0 };
	for (size_t i = 2; i < count; i++) {
		normal = vec3_add(normal,
			vec3_normal(vec3_load(positions + 3 * (size_t)vertices[0]),
				vec3_load(positions + 3 * (size_t)vertices[i - 1]),
				vec3_load(positions + 3 * (size_t)vertices[i])));
	}
	// Dropping an axis is exact, so points in a line stay in one.
	const double areas[3] = { normal.x, normal.y, normal.z };
	int axis = fabs(areas[1]) > fabs(areas[0]);
	axis = fabs(areas[2]) > fabs(areas[axis]) ? 2 : axis;
	vec *points = splitter->points.items;
	for (size_t i = 0; i < count; i++) {
		const float *position = positions + 3 * (size_t)vertices[i];
		points[i] = (vec){ position[(axis + 1) % 3], position[(axis + 2) % 3] * copysign(1, areas[axis]) };
	}
	for (size_t i = 0; i < count; i++) {
		vec here = points[(i + 1) % count];
		if (vec_cross(here - points[i], points[(i + 2) % count] - here) <= 0) {
			return false;
		}
	}
	return true;
}

// Writes the corners of the face's primitives, as places in the face.
static bool cut_face(struct splitter *splitter, uint32_t *corners) {
	uint32_t size = (uint32_t)splitter->vertices.count;
	if (size <= 3) {
		for (uint32_t i = 0; i < size; i++) {
			corners[i] = i;
		}
		return true;
	}
	if (!array_reserve(&splitter->points, size, sizeof(vec))) {
		return false;
	}
	if (!flatten_face(splitter)) {
		return clip_ears(splitter->points.items, size, (uint32_t(*)[3])corners);
	}
	for (uint32_t i = 0; i < size - 2; i++) {
		*corners++ = i;
		*corners++ = i + 1;
		*corners++ = size - 1;
	}
	return true;
}

static bool add_face(struct splitter *splitter, bool continues) {
	struct primitives *result = splitter->result;
	const uint32_t *vertices = splitter->vertices.items;
	size_t size = splitter->vertices.count;
	uint32_t *corners = result->indices + result->count * result->corners;
	if (!cut_face(splitter, corners)) {
		return false;
	}
	for (size_t left = size > 3 ? size - 2 : 1; left > 0; left--, corners += result->corners) {
		struct primitive_origin origin = { splitter->face_number, vertices[size - 1], 0, continues };
		for (int i = 0; result->corners == 3 && i < 3; i++) {
			origin.borders |= (corners[(i + 1) % 3] == (corners[i] + 1 < size ? corners[i] + 1 : 0)) << i;
		}
		for (int i = 0; i < result->corners; i++) {
			corners[i] = vertices[corners[i]];
		}
		result->origins[result->count++] = origin;
	}
	splitter->face_number++;
	return true;
}

static bool add_run(struct splitter *splitter, size_t start, size_t length) {
	const struct faces *faces = splitter->faces;
	size_t size = face_size(faces->topology, length), count = faces_in_run(faces->topology, length);
	bool is_chain = faces->topology == TOPOLOGY_LINE_STRIP || faces->topology == TOPOLOGY_LINE_LOOP;
	bool ok = array_reserve(&splitter->vertices, size, sizeof(uint32_t));
	splitter->vertices.count = size;
	for (size_t face = 0; ok && face < count; face++) {
		for (size_t corner = 0; corner < size; corner++) {
			size_t place = start + corner_place(faces->topology, length, face, corner);
			((uint32_t *)splitter->vertices.items)[corner] = faces->indices ? faces->indices[place] : place;
		}
		ok = add_face(splitter, is_chain && face > 0);
	}
	return ok;
}

bool faces_split(const struct faces *faces, struct primitives *primitives) {
	size_t count = faces_count(faces).primitives;
	int corners = rhythms[faces->topology].first < 3 ? rhythms[faces->topology].first : 3;
	*primitives = (struct primitives){
		.corners = corners,
		.indices = calloc(count + 1, corners * sizeof(uint32_t)),
		.origins = calloc(count + 1, sizeof(struct primitive_origin)),
	};
	struct splitter splitter = { .faces = faces, .result = primitives };
	bool ok = primitives->indices && primitives->origins;
	for (size_t run = 0, start = 0; ok && run < run_count(faces); start += run_length(faces, run++)) {
		ok = add_run(&splitter, start, run_length(faces, run));
	}
	array_finish(&splitter.vertices);
	array_finish(&splitter.points);
	if (!ok) {
		primitives_finish(primitives);
	}
	return ok;
}

void primitives_finish(struct primitives *primitives) {
	free(primitives->indices);
	free(primitives->origins);
	*primitives = (struct primitives){ 0 };
}
