#include "geometry/ears.h"

#include <stdlib.h>

#include "base/util.h"

static const uint32_t none = UINT32_MAX;

struct corner {
	uint32_t previous, next;
	uint32_t next_in_cell, next_in_queue;
	bool is_queued, is_clipped;
};

struct clipper {
	const vec *points;
	struct corner *corners;
	// Only a reflex corner can be inside an ear. A grid of them keeps large polygons quick.
	uint32_t *cells;
	int side;
	vec origin, scale;
	// Corners to try. Clipping one changes the answer only for its neighbours.
	uint32_t first_queued, last_queued;
};

static double turn(vec a, vec b, vec c) {
	return vec_cross(b - a, c - a);
}

static double turn_at(const struct clipper *clipper, uint32_t index) {
	const struct corner *corner = &clipper->corners[index];
	return turn(clipper->points[corner->previous], clipper->points[index], clipper->points[corner->next]);
}

static vec grid_place(const struct clipper *clipper, vec point) {
	return (point - clipper->origin) * clipper->scale;
}

static int grid_index(const struct clipper *clipper, double place) {
	return place > 0 ? (int)MIN(place, clipper->side - 1) : 0;
}

static void fill_grid(struct clipper *clipper, uint32_t count) {
	vec low = clipper->points[0], high = low;
	for (uint32_t i = 0; i < 2 * count; i++) {
		low[i % 2] = MIN(low[i % 2], clipper->points[i / 2][i % 2]);
		high[i % 2] = MAX(high[i % 2], clipper->points[i / 2][i % 2]);
	}
	clipper->origin = low;
	clipper->scale = (double)clipper->side / (high - low);
	for (int i = 0; i < clipper->side * clipper->side; i++) {
		clipper->cells[i] = none;
	}
	for (uint32_t i = 0; i < count; i++) {
		if (turn_at(clipper, i) <= 0) {
			vec place = grid_place(clipper, clipper->points[i]);
			uint32_t *cell =
				&clipper
					 ->cells[grid_index(clipper, place[1]) * clipper->side + grid_index(clipper, place[0])];
			clipper->corners[i].next_in_cell = *cell;
			*cell = i;
		}
	}
}

// The least and the most x of a triangle on the grid, within one row.
static vec row_span(const vec places[3], int row) {
	vec span = { INFINITY, -INFINITY };
	for (int i = 0; i < 3; i++) {
		vec from = places[i], to = places[(i + 1) % 3];
		if (MAX(from[1], to[1]) < row || MIN(from[1], to[1]) > row + 1) {
			continue;
		}
		for (int end = 0; end < 2; end++) {
			double share = from[1] == to[1] ? end : CLAMP((row + end - from[1]) / (to[1] - from[1]), 0, 1);
			double x = vec_mix(from, to, share)[0];
			span = (vec){ MIN(span[0], x - 1e-6), MAX(span[1], x + 1e-6) };
		}
	}
	return span;
}

static bool cell_spoils(const struct clipper *clipper, int cell, const vec ear[3]) {
	for (uint32_t i = clipper->cells[cell]; i != none; i = clipper->corners[i].next_in_cell) {
		vec point = clipper->points[i];
		bool is_inside = !clipper->corners[i].is_clipped;
		// A bridge to a hole visits a point twice, so a corner at the place of the ear's own does not count.
		for (int k = 0; is_inside && k < 3; k++) {
			is_inside = turn(ear[k], ear[(k + 1) % 3], point) >= 0 &&
				(point[0] != ear[k][0] || point[1] != ear[k][1]);
		}
		if (is_inside) {
			return true;
		}
	}
	return false;
}

static bool is_ear(const struct clipper *clipper, uint32_t index) {
	const struct corner *corner = &clipper->corners[index];
	const vec *points = clipper->points;
	const vec ear[3] = { points[corner->previous], points[index], points[corner->next] };
	double area = turn(ear[0], ear[1], ear[2]);
	if (!(area > 0)) {
		// A repeated point or a spike covers nothing. A point on a straight side stays: others may share it.
		return area == 0 && vec_dot(ear[1] - ear[0], ear[2] - ear[1]) <= 0;
	}
	vec places[3];
	int first_row = clipper->side, last_row = 0;
	for (int i = 0; i < 3; i++) {
		places[i] = grid_place(clipper, ear[i]);
		int row = grid_index(clipper, places[i][1]);
		first_row = MIN(first_row, row);
		last_row = MAX(last_row, row);
	}
	for (int row = first_row; row <= last_row; row++) {
		vec span = row_span(places, row);
		for (int column = grid_index(clipper, span[0]); column <= grid_index(clipper, span[1]); column++) {
			if (cell_spoils(clipper, row * clipper->side + column, ear)) {
				return false;
			}
		}
	}
	return true;
}

static void enqueue(struct clipper *clipper, uint32_t index) {
	struct corner *corner = &clipper->corners[index];
	if (corner->is_queued) {
		return;
	}
	corner->is_queued = true;
	corner->next_in_queue = none;
	*(clipper->first_queued == none ? &clipper->first_queued
									: &clipper->corners[clipper->last_queued].next_in_queue) = index;
	clipper->last_queued = index;
}

// A polygon that crosses itself may have no ear, and then `otherwise` has to go.
static uint32_t next_ear(struct clipper *clipper, uint32_t otherwise) {
	while (clipper->first_queued != none) {
		uint32_t index = clipper->first_queued;
		clipper->first_queued = clipper->corners[index].next_in_queue;
		clipper->corners[index].is_queued = false;
		if (is_ear(clipper, index)) {
			return index;
		}
	}
	return otherwise;
}

static void clip_all(struct clipper *clipper, uint32_t count, uint32_t (*triangles)[3]) {
	for (uint32_t i = 0; i < count; i++) {
		clipper->corners[i] = (struct corner){ .previous = (i + count - 1) % count, .next = (i + 1) % count };
	}
	// Every other corner first, which halves the polygon in each round instead of making one long fan.
	for (uint32_t i = 0; i < count; i++) {
		enqueue(clipper, 2 * i < count ? 2 * i : 2 * (i - (count + 1) / 2) + 1);
	}
	fill_grid(clipper, count);
	uint32_t remaining = 0;
	for (uint32_t done = 0; done < count - 2; done++) {
		uint32_t index = next_ear(clipper, remaining);
		struct corner *corner = &clipper->corners[index];
		triangles[done][0] = corner->previous;
		triangles[done][1] = index;
		triangles[done][2] = remaining = corner->next;
		corner->is_clipped = true;
		clipper->corners[corner->previous].next = corner->next;
		clipper->corners[corner->next].previous = corner->previous;
		enqueue(clipper, corner->previous);
		enqueue(clipper, corner->next);
	}
}

bool clip_ears(const vec *points, uint32_t count, uint32_t (*triangles)[3]) {
	struct clipper clipper = { .points = points, .side = (int)sqrt(count / 4.0) + 1, .first_queued = none };
	clipper.corners = calloc(count, sizeof(*clipper.corners));
	clipper.cells = calloc((size_t)clipper.side * clipper.side, sizeof(*clipper.cells));
	bool ok = clipper.corners && clipper.cells;
	if (ok) {
		clip_all(&clipper, count, triangles);
	}
	free(clipper.corners);
	free(clipper.cells);
	return ok;
}
