#include "raster/page/trace.h"

#include <math.h>
#include <stdlib.h>

// Bresenham's algorithm, started where the line comes level with the surface. Both ends are drawn.
static void draw_hairline(struct pen *pen, struct point from, struct point to, const int size[2]) {
	int ends[2][2] = { { (int)floorf(from.x), (int)floorf(from.y) },
		{ (int)floorf(to.x), (int)floorf(to.y) } };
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
			pen_dot(pen, at[0], at[1]);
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
	for (const struct point *last = point; point < end && !pen_stopped(pen); last = point++) {
		draw_hairline(pen, *last, *point, (int[]){ target->width, target->height });
	}
}

bool path_is_hairline(const struct raster_path *path) {
	if (!path->stroke || !path->is_aliased) {
		return false;
	}
	double width = path->stroke->width * matrix_largest_scale(path->matrix);
	return width > 0 && width < 1.001;
}

static bool flatten(struct outline *outline, const struct raster_path *path, struct bounds view) {
	if (!path->stroke) {
		return outline_fill(outline, path->path, &path->matrix, view);
	}
	return (path_is_hairline(path) ? outline_hairline : outline_stroke)(
		outline, path->path, path->stroke, &path->matrix, view);
}

bool trace_path(struct tracing *tracing, const struct raster_path *path, const struct trace_target *target) {
	struct pen pen = {
		.memory = &tracing->memory,
		.columns = howmany(target->width, TILE_SIZE),
		.rows = howmany(target->height, TILE_SIZE),
		.tiles = target->tiles,
		.marks = target->marks,
		.cancel = target->cancel,
	};
	struct bounds view = { 0, 0, (float)target->width, (float)target->height };
	if (!flatten(&tracing->outline, path, view) || !pen_begin(&pen)) {
		return false;
	}
	const struct point *points = tracing->outline.points.items;
	const uint32_t *ends = tracing->outline.ends.items;
	bool is_hairline = path_is_hairline(path);
	for (size_t run = 0, start = 0; run < tracing->outline.ends.count; start = ends[run++]) {
		if (is_hairline) {
			draw_hairlines(&pen, points + start, points + ends[run], target);
		} else if (ends[run] - start > 2) {
			pen_polygon(&pen, points + start, ends[run] - start);
		}
	}
	return pen_end(&pen, target->receive, target->context);
}

void tracing_finish(struct tracing *tracing) {
	outline_finish(&tracing->outline);
	pen_memory_finish(&tracing->memory);
}
