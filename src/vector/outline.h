// Turns paths into polygons on a surface: flattened, dashed and stroked.
#pragma once

#include "vector/path.h"

enum line_cap { CAP_BUTT, CAP_ROUND, CAP_SQUARE };
enum line_join { JOIN_MITER, JOIN_ROUND, JOIN_BEVEL };

struct stroke {
	float width, miter_limit;
	enum line_cap cap;
	enum line_join join;
	const float *dashes; // none is negative; an odd number is gone through twice
	size_t dash_count;
	float dash_offset;
};

// Runs of points in pixels, all finite. Zeroed is empty; its memory is kept from one use to the next.
struct outline {
	struct array points; // of struct point
	struct array ends; // of uint32_t: for each run, the index after its last point
	struct array subpath, dash, sides[2]; // working memory
};

void outline_finish(struct outline *outline);
// Gives it at least the other's memory, so that it can do the same work without allocating.
bool outline_reserve_like(struct outline *outline, const struct outline *other);

// These replace what the outline held, and return false when out of memory. They are right within `view`,
// which is a whole surface, to about OUTLINE_TOLERANCE, and spend little on what is outside it. Points may
// still lie outside it, by up to OUTLINE_GUARD. A matrix with no inverse leaves nothing.
//
// Work is bounded. Dashes finer than pixels can show are lengthened, with their gaps. Once a path's curves
// and dashes have taken OUTLINE_MAX_DETAIL points, the rest of them are straight and solid.
#define OUTLINE_TOLERANCE 0.05
enum { OUTLINE_GUARD = 1 << 14, OUTLINE_MAX_DETAIL = 1 << 20 };

// Each run is a polygon, closed from its last point to its first.
bool outline_fill(
	struct outline *outline, const struct path *path, const struct matrix *matrix, struct bounds view);
// The same, to be filled by the non-zero rule.
bool outline_stroke(struct outline *outline, const struct path *path, const struct stroke *stroke,
	const struct matrix *matrix, struct bounds view);
// Each run is the open middle line of a subpath or a dash.
bool outline_hairline(struct outline *outline, const struct path *path, const struct stroke *stroke,
	const struct matrix *matrix, struct bounds view);

// How far a stroke can reach from its path, before the matrix.
float stroke_reach(const struct stroke *stroke);
