#include "raster/view/clip.h"

#include <math.h>
#include <string.h>

#include "raster/grid.h"

// A point (x, y, z, w) is inside a plane where their dot product is not negative.
static const double frustum[FRUSTUM_PLANES][4] = {
	{ 0, 0, -1, 1 },
	{ 1, 0, 0, -GUARD_LOW },
	{ -1, 0, 0, GUARD_HIGH },
	{ 0, 1, 0, -GUARD_LOW },
	{ 0, -1, 0, GUARD_HIGH },
};

struct clip_vertex {
	// In clip space, then in the mesh's. A vertex may be a billion times further away than the cut.
	double exact[8];
	float rounded[4];
};

struct polygon {
	int count;
	struct clip_vertex vertices[2 * CLIP_MAX_VERTICES];
};

struct clip_plane {
	double factors[4];
	int space; // where the point that they multiply starts in `exact`
};

static struct clip_plane find_plane(const struct clip_planes *planes, int index) {
	struct clip_plane plane = { .space = index < FRUSTUM_PLANES ? 0 : 4 };
	for (int i = 0; i < 4; i++) {
		plane.factors[i] = plane.space ? planes->items[index - FRUSTUM_PLANES][i] : frustum[index][i];
	}
	return plane;
}

static double distance_inside(const struct clip_plane *plane, const struct clip_vertex *vertex) {
	const double *point = vertex->exact + plane->space, *factors = plane->factors;
	return factors[0] * point[0] + factors[1] * point[1] + factors[2] * point[2] + factors[3] * point[3];
}

// Takes each end's distance from the crossing. The sum is the same whichever end comes first.
static struct clip_vertex find_crossing(
	const struct clip_vertex *a, double a_distance, const struct clip_vertex *b, double b_distance) {
	struct clip_vertex crossing;
	double scale = 1 / (a_distance + b_distance);
	for (size_t i = 0; i < LENGTH(crossing.exact); i++) {
		crossing.exact[i] = (a->exact[i] * b_distance + b->exact[i] * a_distance) * scale;
	}
	for (int i = 0; i < 4; i++) {
		crossing.rounded[i] = (float)crossing.exact[i];
	}
	return crossing;
}

// A place on a line. Its shares of the way from each end are both kept, as either may be tiny.
struct parameter {
	double gone, left;
};

static bool comes_before(struct parameter a, struct parameter b) {
	return a.gone * b.left < b.gone * a.left;
}

// Liang and Barsky's method: narrows the range of the line's parameter, and only then finds the new ends.
static void clip_line(struct polygon *line, const struct clip_planes *planes) {
	struct clip_vertex start = line->vertices[0], end = line->vertices[1];
	struct parameter entry = { 0, 1 }, exit = { 1, 0 };
	for (int index = 0; index < FRUSTUM_PLANES + planes->count; index++) {
		struct clip_plane plane = find_plane(planes, index);
		double first = distance_inside(&plane, &start), last = distance_inside(&plane, &end);
		struct parameter crossing = { fabs(first), fabs(last) };
		if (!(first >= 0 || last >= 0)) {
			line->count = 0;
		} else if (first < 0 && comes_before(entry, crossing)) {
			entry = crossing;
		} else if (last < 0 && comes_before(crossing, exit)) {
			exit = crossing;
		}
	}
	line->count = comes_before(entry, exit) ? line->count : 0;
	line->vertices[0] = entry.gone > 0 ? find_crossing(&start, entry.gone, &end, entry.left) : start;
	line->vertices[1] = exit.left > 0 ? find_crossing(&start, exit.gone, &end, exit.left) : end;
}

// Sutherland and Hodgman's step. Returns false, and leaves `to` alone, if all is inside.
static bool cut_polygon(const struct polygon *from, const struct clip_plane *plane, struct polygon *to) {
	double inside[CLIP_MAX_VERTICES];
	bool is_inside = true;
	for (int i = 0; i < from->count; i++) {
		inside[i] = distance_inside(plane, &from->vertices[i]);
		is_inside &= inside[i] >= 0;
	}
	if (is_inside) {
		return false;
	}
	int count = 0;
	for (int i = 0; i < from->count; i++) {
		int next = i + 1 < from->count ? i + 1 : 0;
		if (inside[i] >= 0) {
			to->vertices[count++] = from->vertices[i];
		}
		if ((inside[i] >= 0) != (inside[next] >= 0)) {
			to->vertices[count++] =
				find_crossing(&from->vertices[i], fabs(inside[i]), &from->vertices[next], fabs(inside[next]));
		}
	}
	// Rounding can make a flat polygon cross a plane more than twice.
	to->count = MIN(count, CLIP_MAX_VERTICES);
	return true;
}

// Returns which of the two has the result.
static int clip_polygon(struct polygon polygons[2], const struct clip_planes *planes) {
	int current = 0;
	for (int index = 0; index < FRUSTUM_PLANES + planes->count; index++) {
		struct clip_plane plane = find_plane(planes, index);
		current ^= cut_polygon(&polygons[current], &plane, &polygons[!current]);
	}
	return current;
}

int clip_primitive(float vertices[CLIP_MAX_VERTICES][4], int count, const float positions[3][3],
	const float (*to_clip)[4], const struct clip_planes *planes) {
	struct polygon polygons[2], *result = polygons;
	result->count = count;
	for (int corner = 0; corner < count; corner++) {
		struct clip_vertex *vertex = &result->vertices[corner];
		double x = positions[corner][0], y = positions[corner][1], z = positions[corner][2];
		memcpy(vertex->exact + 4, (double[]){ x, y, z, 1 }, sizeof(double[4]));
		for (int i = 0; i < 4; i++) {
			vertex->exact[i] = to_clip[i][0] * x + to_clip[i][1] * y + to_clip[i][2] * z + to_clip[i][3];
			vertex->rounded[i] = vertices[corner][i];
			if (!isfinite(vertex->rounded[i])) {
				return 0;
			}
		}
	}
	if (count == RASTER_LINES) {
		clip_line(result, planes);
	} else {
		result += clip_polygon(polygons, planes);
	}
	for (int i = 0; i < result->count; i++) {
		memcpy(vertices[i], result->vertices[i].rounded, sizeof(vertices[i]));
	}
	return result->count;
}
