#include "raster/clip.h"

#include <math.h>
#include <string.h>

#include "raster/grid.h"

const float clip_planes[CLIP_PLANES][4] = {
	{ 0, 0, -1, 1 },
	{ 1, 0, 0, -GUARD_LOW },
	{ -1, 0, 0, GUARD_HIGH },
	{ 0, 1, 0, -GUARD_LOW },
	{ 0, -1, 0, GUARD_HIGH },
};

// In doubles, since a vertex may be a billion times further away than the cut.
struct polygon {
	int count;
	double vertices[2 * CLIP_MAX_VERTICES][4];
};

static double distance_inside(const float plane[4], const double vertex[4]) {
	return plane[0] * vertex[0] + plane[1] * vertex[1] + plane[2] * vertex[2] + plane[3] * vertex[3];
}

// The sum is the same whichever end comes first.
static void add_crossing(
	struct polygon *polygon, const double a[4], double a_inside, const double b[4], double b_inside) {
	double *crossing = polygon->vertices[polygon->count++];
	for (int i = 0; i < 4; i++) {
		crossing[i] = (a[i] * fabs(b_inside) + b[i] * fabs(a_inside)) / fabs(a_inside - b_inside);
	}
}

// Sutherland and Hodgman's step. A line is a polygon that does not close.
static void cut(const struct polygon *from, bool closed, const float plane[4], struct polygon *to) {
	to->count = 0;
	for (int i = 0; i < from->count; i++) {
		const double *here = from->vertices[i], *next = from->vertices[i + 1 < from->count ? i + 1 : 0];
		double here_inside = distance_inside(plane, here), next_inside = distance_inside(plane, next);
		if (here_inside >= 0) {
			memcpy(to->vertices[to->count++], here, sizeof(to->vertices[0]));
		}
		if ((here_inside >= 0) != (next_inside >= 0) && (closed || i == 0)) {
			add_crossing(to, here, here_inside, next, next_inside);
		}
	}
	// Rounding can make a flat polygon cross a plane more than twice.
	to->count = MIN(to->count, CLIP_MAX_VERTICES);
}

int clip_primitive(float vertices[CLIP_MAX_VERTICES][4], int count) {
	struct polygon polygons[2];
	polygons[0].count = count;
	for (int i = 0; i < 4 * count; i++) {
		if (!isfinite(vertices[i / 4][i % 4])) {
			return 0;
		}
		polygons[0].vertices[i / 4][i % 4] = vertices[i / 4][i % 4];
	}
	for (int plane = 0; plane < CLIP_PLANES; plane++) {
		cut(&polygons[plane % 2], count > 2, clip_planes[plane], &polygons[(plane + 1) % 2]);
	}
	const struct polygon *result = &polygons[CLIP_PLANES % 2];
	for (int i = 0; i < 4 * result->count; i++) {
		vertices[i / 4][i % 4] = (float)result->vertices[i / 4][i % 4];
	}
	return result->count;
}
