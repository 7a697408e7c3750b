#include "raster/clip.h"

#include <math.h>
#include <string.h>

#include "raster/grid.h"

// A point (x, y, z, w) is inside a plane where their dot product is not negative.
static const double planes[CLIP_PLANES][4] = {
	{ 0, 0, -1, 1 },
	{ 1, 0, 0, -GUARD_LOW },
	{ -1, 0, 0, GUARD_HIGH },
	{ 0, 1, 0, -GUARD_LOW },
	{ 0, -1, 0, GUARD_HIGH },
};

struct clip_vertex {
	double exact[4]; // since a vertex may be a billion times further away than the cut
	float rounded[4];
};

struct polygon {
	int count;
	struct clip_vertex vertices[2 * CLIP_MAX_VERTICES];
};

static double distance_inside(const double plane[4], const struct clip_vertex *vertex) {
	const double *point = vertex->exact;
	return plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] + plane[3] * point[3];
}

// The sum is the same whichever end comes first.
static struct clip_vertex find_crossing(
	const struct clip_vertex *a, double a_distance, const struct clip_vertex *b, double b_distance) {
	struct clip_vertex crossing;
	double scale = 1 / (a_distance + b_distance);
	for (int i = 0; i < 4; i++) {
		crossing.exact[i] = (a->exact[i] * b_distance + b->exact[i] * a_distance) * scale;
		crossing.rounded[i] = (float)crossing.exact[i];
	}
	return crossing;
}

// Sutherland and Hodgman's step. A line is a polygon that does not close.
static void cut(const struct polygon *from, bool closed, const double plane[4], struct polygon *to) {
	to->count = 0;
	for (int i = 0; i < from->count; i++) {
		const struct clip_vertex *here = &from->vertices[i],
								 *next = i + 1 < from->count ? here + 1 : from->vertices;
		double here_inside = distance_inside(plane, here), next_inside = distance_inside(plane, next);
		if (here_inside >= 0) {
			to->vertices[to->count++] = *here;
		}
		if ((here_inside >= 0) != (next_inside >= 0) && (closed || i == 0)) {
			to->vertices[to->count++] = find_crossing(here, fabs(here_inside), next, fabs(next_inside));
		}
	}
	// Rounding can make a flat polygon cross a plane more than twice.
	to->count = MIN(to->count, CLIP_MAX_VERTICES);
}

int clip_primitive(
	float vertices[CLIP_MAX_VERTICES][4], int count, const float positions[3][3], const float (*to_clip)[4]) {
	struct polygon polygons[2];
	polygons[0].count = count;
	for (int corner = 0; corner < count; corner++) {
		struct clip_vertex *vertex = &polygons[0].vertices[corner];
		double x = positions[corner][0], y = positions[corner][1], z = positions[corner][2];
		for (int i = 0; i < 4; i++) {
			vertex->exact[i] = to_clip[i][0] * x + to_clip[i][1] * y + to_clip[i][2] * z + to_clip[i][3];
			vertex->rounded[i] = vertices[corner][i];
			if (!isfinite(vertex->rounded[i])) {
				return 0;
			}
		}
	}
	for (int plane = 0; plane < CLIP_PLANES; plane++) {
		cut(&polygons[plane % 2], count > 2, planes[plane], &polygons[(plane + 1) % 2]);
	}
	const struct polygon *result = &polygons[CLIP_PLANES % 2];
	for (int i = 0; i < result->count; i++) {
		memcpy(vertices[i], result->vertices[i].rounded, sizeof(vertices[i]));
	}
	return result->count;
}
