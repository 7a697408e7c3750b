// Paths of lines and Bézier curves. Any float is safe.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/array.h"
#include "base/error.h"
#include "vector/matrix.h"

// They take 1, 1, 3 and 0 points. Every subpath begins with a move.
enum path_verb { PATH_MOVE, PATH_LINE, PATH_CUBIC, PATH_CLOSE };

// Zeroed is empty. Once built, any number of threads may read it.
struct path {
	struct array verbs; // of uint8_t
	struct array points; // of struct point, all finite
	struct point start; // of the last subpath
	bool out_of_memory; // stays set, so check once, after building
};

void path_finish(struct path *path);
// Empties it, and keeps its memory.
void path_clear(struct path *path);

void path_move(struct path *path, struct point to);
void path_line(struct path *path, struct point to);
void path_quadratic(struct path *path, struct point control, struct point to);
void path_cubic(struct path *path, struct point first, struct point second, struct point to);
// Goes on from `start` degrees round the unit circle, clockwise from its right, as `ellipse` maps it.
void path_arc(struct path *path, struct matrix ellipse, double start, double sweep, struct point to);
void path_close(struct path *path);
// Adds the subpaths of another path.
void path_append(struct path *path, const struct path *other, const struct matrix *matrix);

// Radii go clockwise from the top left, and shrink together if they do not fit.
void path_add_rect(struct path *path, struct bounds box, const float radii[4]);
void path_add_ellipse(struct path *path, struct bounds box);
enum arc_closure { ARC_OPEN, ARC_CHORD, ARC_PIE };
// In degrees, clockwise from the top. No sweep adds nothing, and a whole turn is closed.
void path_add_arc(struct path *path, struct bounds box, float start, float sweep, enum arc_closure closure);
void path_add_points(struct path *path, const struct point *points, size_t count, bool closed);
void path_add_regular_polygon(struct path *path, struct bounds box, int sides);

// Appends SVG path data. On a mistake it says where, and keeps what came before, as SVG asks.
bool path_parse(struct path *path, const char *data, struct error *error);
// The same. After each segment of the data, which may be several verbs, `ends` gets their count as a size_t.
bool path_parse_segments(struct path *path, const char *data, struct array *ends, struct error *error);

// Takes whole subpaths off the front of `rest`, as few as have so many points. Both only borrow a path's
// memory, and are never added to or finished.
struct path path_take(struct path *rest, size_t points);

// Of the curves themselves, not of their control points.
struct bounds path_bounds(const struct path *path);
