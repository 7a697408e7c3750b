#include "raster/trace.h"

#include <math.h>
#include <stdlib.h>

enum { HAIRLINE_GUARD = 1 << 24 }; // pixels; lines within it are not clipped, and so keep their pattern

struct spot {
	double at[2];
};

// Follows a line that is pressed in between `low` and `high` on one axis. Returns how many points it visits.
static int press_axis(struct spot from, struct spot to, int axis, double low, double high, struct spot *path) {
	double start = from.at[axis], end = to.at[axis];
	int count = 0, other = !axis;
	for (int i = 0; i < 2; i++) {
		double limit = (i == 0) == (start < end) ? low : high;
		if ((start < limit) != (end < limit)) {
			struct spot near = fabs(limit - start) < fabs(limit - end) ? from : to;
			double slope = (to.at[other] - from.at[other]) / (end - start);
			path[count].at[axis] = limit;
			path[count++].at[other] = near.at[other] + (limit - near.at[axis]) * slope;
		}
	}
	path[count] = to;
	path[count].at[axis] = CLAMP(end, low, high);
	return count + 1;
}

// The same for a box, inside which that changes no winding.
static int press_line(struct point from, struct point to, struct bounds box, struct point path[9]) {
	struct spot between[4] = { { { from.x, CLAMP(from.y, box.top, box.bottom) } } }, pressed[9];
	int lines = press_axis((struct spot){ { from.x, from.y } }, (struct spot){ { to.x, to.y } }, 1, box.top,
		box.bottom, between + 1);
	int count = 0;
	for (int i = 0; i < lines; i++) {
		count += press_axis(between[i], between[i + 1], 0, box.left, box.right, pressed + count);
	}
	for (int i = 0; i < count; i++) {
		path[i] = (struct point){ (float)pressed[i].at[0],
			(float)CLAMP(pressed[i].at[1], box.top, box.bottom) };
	}
	return count;
}

static struct point press_point(struct point point, struct bounds box) {
	return (struct point){ CLAMP(point.x, box.left, box.right), CLAMP(point.y, box.top, box.bottom) };
}

static bool is_inside(struct point point, struct bounds box) {
	return point.x >= box.left && point.x <= box.right && point.y >= box.top && point.y <= box.bottom;
}

static int to_pen(float pixels) {
	return (int)(pixels * PEN_PIXEL + (PEN_TILE + 0.5f));
}

static void draw_polygon(struct pen *pen, const struct point *point, const struct point *end, struct bounds box) {
	struct point last = end[-1], path[9] = { press_point(last, box) };
	bool was_inside = is_inside(last, box);
	pen_move(pen, to_pen(path[0].x), to_pen(path[0].y));
	for (; point < end; last = *point++) {
		bool is_plain = was_inside;
		was_inside = is_inside(*point, box);
		if (is_plain && was_inside) {
			pen_line(pen, to_pen(point->x), to_pen(point->y));
			continue;
		}
		for (int i = 0, count = press_line(last, *point, box, path); i < count; i++) {
			pen_line(pen, to_pen(path[i].x), to_pen(path[i].y));
		}
	}
}

// Bresenham's algorithm, started where the line comes level with the surface. Both ends are drawn.
static void draw_hairline(struct pen *pen, struct point from, struct point to, const int size[2]) {
	int ends[2][2] = { { (int)floorf(from.x), (int)floorf(from.y) }, { (int)floorf(to.x), (int)floorf(to.y) } };
	int major = abs(ends[1][1] - ends[0][1]) > abs(ends[1][0] - ends[0][0]), minor = !major;
	bool is_reversed = ends[1][major] < ends[0][major];
	const int *start = ends[is_reversed], *end = ends[!is_reversed];
	int64_t run = MAX(end[major] - start[major], 1), rise = abs(end[minor] - start[minor]);
	int at[2], step = end[minor] < start[minor] ? -1 : 1;
	at[major] = MAX(start[major], 0);
	int64_t error = 2 * rise * (at[major] - start[major]) + run;
	at[minor] = start[minor] + step * (int)(error / (2 * run));
	error %= 2 * run;
	for (int last = MIN(end[major], size[major] - 1); at[major] <= last; at[major]++) {
		if (at[minor] >= 0 && at[minor] < size[minor]) {
			pen_dot(pen, at[0] * PEN_PIXEL + PEN_TILE, at[1] * PEN_PIXEL + PEN_TILE);
		}
		error += 2 * rise;
		if (error >= 2 * run) {
			error -= 2 * run;
			at[minor] += step;
		}
	}
}

static void draw_hairlines(
	struct pen *pen, const struct point *point, const struct point *end, const struct trace_target *target) {
	struct bounds guard = { -HAIRLINE_GUARD, -HAIRLINE_GUARD, HAIRLINE_GUARD, HAIRLINE_GUARD };
	for (; point + 1 < end; point++) {
		struct point path[10] = { press_point(point[0], guard) };
		for (int i = 0, count = press_line(point[0], point[1], guard, path + 1); i < count; i++) {
			draw_hairline(pen, path[i], path[i + 1], (int[]){ target->width, target->height });
		}
	}
}

bool path_is_hairline(const struct raster_path *path) {
	if (!path->stroke || !path->is_aliased) {
		return false;
	}
	const struct matrix *matrix = &path->matrix;
	double width = path->stroke->width * fmax(hypot(matrix->a, matrix->b), hypot(matrix->c, matrix->d));
	return width > 0 && width < 1.001;
}

static bool flatten(struct outline *outline, const struct raster_path *path, struct bounds view) {
	if (!path->stroke) {
		return outline_fill(outline, path->path, &path->matrix, view);
	}
	return (path_is_hairline(path) ? outline_hairline : outline_stroke)(
		outline, path->path, path->stroke, &path->matrix, view);
}

bool trace_path(struct tracer *tracer, const struct raster_path *path, const struct trace_target *target) {
	int columns = howmany(target->width, TILE_SIZE), rows = howmany(target->height, TILE_SIZE);
	struct pen pen = { &tracer->memory, columns, target->tiles, .marks = target->marks };
	struct bounds view = { 0, 0, (float)target->width, (float)target->height };
	if (!flatten(&tracer->outline, path, view) || !pen_begin(&pen, rows)) {
		return false;
	}
	// What lies outside is pressed into the ring of tiles around the surface.
	struct bounds box = { -1, -1, (float)(columns * TILE_SIZE + 1), (float)(rows * TILE_SIZE + 1) };
	const struct point *points = tracer->outline.points.items;
	const uint32_t *ends = tracer->outline.ends.items;
	bool is_hairline = path_is_hairline(path);
	for (size_t run = 0, start = 0; run < tracer->outline.ends.count; start = ends[run++]) {
		if (is_hairline) {
			draw_hairlines(&pen, points + start, points + ends[run], target);
		} else if (ends[run] - start > 2) {
			draw_polygon(&pen, points + start, points + ends[run], box);
		}
	}
	return pen_end(&pen, target->receive, target->context);
}

void tracer_finish(struct tracer *tracer) {
	outline_finish(&tracer->outline);
	pen_memory_finish(&tracer->memory);
}
