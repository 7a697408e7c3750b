// A stroke is the sum of what the pen's diameter sweeps along each segment, the wedges outside the joins, and
// the caps. All of those wind the same way, so walking round the two sides of the line gives their union.
#include "vector/stroke.h"

enum { LEFT, RIGHT };

// No sharper miter is drawn, so that a stroke stays near its path whatever its limit says.
#define MAX_MITER_LIMIT 1000.0f

struct side {
	struct tracer *tracer;
	struct array *points; // of vec, in the line's order
	double offset; // to the left
	double least_cosine; // of a turn that the stroke's join makes one point of
};

struct corner {
	vec at, in, out;
	double sine, cosine; // of the turn
	bool is_smooth, is_by_curve;
	double room; // how far the shorter of its segments goes straight
};

static float miter_limit(const struct stroke *stroke) {
	return stroke->miter_limit > 1 ? MIN(stroke->miter_limit, MAX_MITER_LIMIT) : 1;
}

float stroke_reach(const struct stroke *stroke) {
	float join = stroke->join == JOIN_MITER ? miter_limit(stroke) : 1;
	float cap = stroke->cap == CAP_SQUARE ? (float)M_SQRT2 : 1;
	return stroke->width > 0 ? stroke->width / 2 * MAX(join, cap) : 0;
}

static inline void add(const struct side *side, vec at) {
	vec *point = tracer_push(side->tracer, side->points, sizeof(*point));
	if (point) {
		*point = at;
	}
}

static inline vec beside(const struct side *side, vec at, vec direction) {
	return at + vec_left(direction) * side->offset;
}

// Adds the points between the ends of an arc of the pen's rim, up to half a turn. Its ends and middle are
// given as the directions that they are beside.
static void add_arc(const struct side *side, vec center, vec from, vec middle, vec to) {
	struct tracer *tracer = side->tracer;
	double bulge = tracer->radius * (1 - vec_dot(from, middle));
	if (bulge <= tracer->tolerance || !tracer_can_refine(tracer)) {
		return;
	}
	tracer->detail++;
	if (bulge <= 3 * tracer->tolerance) { // its halves bulge less than a third as much
		add(side, beside(side, center, middle));
		return;
	}
	struct extent view = extent_grow(tracer->view, bulge);
	if (extent_outcode(&view, beside(side, center, from)) & extent_outcode(&view, beside(side, center, to))) {
		return;
	}
	add_arc(side, center, from, vec_unit(from + middle), middle);
	add(side, beside(side, center, middle));
	add_arc(side, center, middle, vec_unit(middle + to), to);
}

// Adds what lies between the left and the right of a line's end.
static void add_cap(const struct side *left, vec at, vec direction) {
	const struct tracer *tracer = left->tracer;
	if (tracer->stroke->cap == CAP_ROUND) {
		add_arc(left, at, direction, -vec_left(direction), -direction);
	} else if (tracer->stroke->cap == CAP_SQUARE) {
		add(left, beside(left, at + direction * tracer->radius, direction));
		add(left, beside(left, at + direction * tracer->radius, -direction));
	}
}

// From a corner to where the edges of its segments meet, so far to their left.
static inline vec miter_offset(vec in, vec out, double cosine, double offset) {
	return vec_left(in + out) * (offset / (1 + cosine));
}

static inline vec miter_point(const struct side *side, const struct corner *corner) {
	return corner->at + miter_offset(corner->in, corner->out, corner->cosine, side->offset);
}

// A miter's point is 1 / cos(turn / 2) radii away. If that is close to 1, it does for any join.
static double least_miter_cosine(const struct tracer *tracer, enum line_join join) {
	double limit = join == JOIN_MITER ? miter_limit(tracer->stroke) : 1;
	limit = MAX(limit, MIN(1 + tracer->tolerance / 2 / tracer->radius, M_SQRT2));
	return 2 / (limit * limit) - 1;
}

static inline void add_outer_join(const struct side *side, const struct corner *corner) {
	enum line_join join = corner->is_smooth ? JOIN_ROUND : side->tracer->stroke->join;
	bool is_mitered =
		corner->cosine >= (corner->is_smooth ? least_miter_cosine(side->tracer, join) : side->least_cosine);
	if (is_mitered && !corner->is_by_curve) {
		add(side, miter_point(side, corner));
		return;
	}
	add(side, beside(side, corner->at, corner->in));
	if (is_mitered) {
		add(side, miter_point(side, corner));
	} else if (join == JOIN_ROUND) {
		vec ahead = vec_left(corner->out - corner->in) * copysign(1, side->offset);
		add_arc(side, corner->at, corner->in, vec_unit(corner->in + corner->out + ahead), corner->out);
	}
	add(side, beside(side, corner->at, corner->out));
}

// Inside a corner its segments overlap in a kite. This is how much of their length that takes.
static inline double kite_depth(double radius, double sine, double cosine) {
	bool turns_back = cosine < -1 + 1e-9; // where the sine is only rounding
	return turns_back ? INFINITY : radius * fabs(sine) / MIN(1, 1 + cosine);
}

// The kite is left out once if both segments are long enough to hold it.
static inline void add_inner_join(const struct side *side, const struct corner *corner) {
	if (kite_depth(side->tracer->radius, corner->sine, corner->cosine) <= corner->room) {
		add(side, miter_point(side, corner));
		return;
	}
	add(side, beside(side, corner->at, corner->in));
	add(side, corner->at);
	add(side, beside(side, corner->at, corner->out));
}

// Of the segment that ends at a vertex.
static inline double room_in(const struct tracer *tracer, const struct vertex *end) {
	return end->is_curved ? (end->length - tracer->radius * vec_length(end->in - end[-1].out)) / 2
						  : end->length;
}

// Joins the segments that end at two vertices, leaving `spare` of the first alone.
static void add_join(
	const struct side sides[2], const struct vertex *before, const struct vertex *after, double spare) {
	const struct tracer *tracer = sides->tracer;
	vec in = before->in, out = after[-1].out;
	double sine = vec_cross(in, out), cosine = vec_dot(in, out);
	if (cosine > 0.9 && tracer->radius * fabs(sine) <= tracer->tolerance / 4) {
		add(&sides[LEFT], beside(&sides[LEFT], before->at, in));
		add(&sides[RIGHT], beside(&sides[RIGHT], before->at, in));
		return;
	}
	double room_before = room_in(tracer, before) - spare, room_after = room_in(tracer, after);
	struct corner corner = { .at = before->at,
		.in = in,
		.out = out,
		.sine = sine,
		.cosine = cosine,
		.is_smooth = before->is_smooth,
		.is_by_curve = before->is_curved || after->is_curved,
		.room = MIN(room_before, room_after) };
	add_outer_join(&sides[sine >= 0 ? LEFT : RIGHT], &corner);
	add_inner_join(&sides[sine >= 0 ? RIGHT : LEFT], &corner);
}

// Round a bend that is tighter than the pen, the inner side sweeps backwards, beyond the bend's centre.
// That part is walked the other way, lest it cancel another.
static void add_backward_sweep(const struct side *side, const struct vertex *end) {
	const struct vertex *start = end - 1;
	vec from = beside(side, start->at, start->out), to = beside(side, end->at, end->in);
	double ahead = vec_dot(end->at - start->at, end->in), across = vec_dot(from - start->at, end->in);
	if (ahead > 0 && ahead < across) {
		vec center = vec_mix(start->at, from, ahead / across);
		const vec points[] = { center, to, from, center };
		for (size_t i = 0; i < LENGTH(points); i++) {
			add(side, points[i]);
		}
	}
}

// Most joins are between straight segments that can hold their kite, and are one point on each side.
// Adds those from a vertex on, and returns the vertex that it stops at.
static const struct vertex *add_plain_joins(
	const struct side sides[2], const struct vertex *vertex, const struct vertex *last) {
	struct tracer *tracer = sides->tracer;
	struct array *lefts = sides[LEFT].points, *rights = sides[RIGHT].points;
	if (!tracer_reserve(tracer, lefts, last - vertex, sizeof(vec)) ||
		!tracer_reserve(tracer, rights, last - vertex, sizeof(vec))) {
		return vertex;
	}
	vec *left = (vec *)lefts->items + lefts->count, *right = (vec *)rights->items + rights->count;
	const double radius = tracer->radius, sharpest = MAX(0, sides->least_cosine);
	size_t count = 0;
	for (; vertex < last && !vertex[0].is_curved && !vertex[0].is_smooth && !vertex[1].is_curved; vertex++) {
		double cosine = vec_dot(vertex->in, vertex->out),
			   depth = radius * fabs(vec_cross(vertex->in, vertex->out));
		if (cosine <= sharpest || depth > MIN(vertex[0].length, vertex[1].length)) {
			break;
		}
		vec offset = miter_offset(vertex->in, vertex->out, cosine, radius);
		left[count] = vertex->at + offset;
		right[count++] = vertex->at - offset;
	}
	lefts->count += count;
	rights->count += count;
	return vertex;
}

// Adds both sides of all but the line's ends.
static void add_sides(const struct side sides[2], struct polyline line) {
	const struct vertex *last = line.vertices + line.count - 1;
	for (const struct vertex *end = line.vertices + 1; end <= last; end++) {
		if (end->is_curved) {
			add_backward_sweep(&sides[LEFT], end);
			add_backward_sweep(&sides[RIGHT], end);
		} else if (end < last) {
			end = add_plain_joins(sides, end, last);
		}
		if (end < last) {
			add_join(sides, end, end + 1, 0);
		}
	}
}

static void move_reversed(const struct side *from, const struct side *to) {
	size_t count = from->points->count;
	from->points->count = 0;
	if (tracer_reserve(to->tracer, to->points, count, sizeof(vec))) {
		const vec *source = from->points->items;
		vec *points = to->points->items;
		for (size_t i = 0, first = to->points->count; i < count; i++) {
			points[first + i] = source[count - 1 - i];
		}
		to->points->count += count;
	}
}

static void write_polygon(const struct side *side) {
	tracer_write(side->tracer, side->points->items, sizeof(vec), side->points->count, true);
	side->points->count = 0;
}

void stroke_polyline(struct tracer *tracer, struct polyline line) {
	double least_cosine = least_miter_cosine(tracer, tracer->stroke->join);
	const struct side sides[] = {
		[LEFT] = { tracer, &tracer->outline->sides[LEFT], tracer->radius, least_cosine },
		[RIGHT] = { tracer, &tracer->outline->sides[RIGHT], -tracer->radius, least_cosine },
	};
	const struct side *left = &sides[LEFT], *right = &sides[RIGHT];
	const struct vertex *first = line.vertices, *last = first + line.count - 1;
	add_sides(sides, line);
	if (line.is_closed && line.count > 1) {
		// If every kite of a loop held the same point, leaving them all out would make a hole there.
		const struct vertex *before = last - 1;
		double taken =
			kite_depth(tracer->radius, vec_cross(before->in, before->out), vec_dot(before->in, before->out));
		add_join(sides, last, first + 1, taken <= last->length ? taken : 0);
		write_polygon(left);
		move_reversed(right, left);
	} else {
		add(left, beside(left, last->at, last->in));
		add_cap(left, last->at, last->in);
		add(left, beside(right, last->at, last->in));
		move_reversed(right, left);
		add(left, beside(right, first->at, first->out));
		add_cap(left, first->at, -first->out);
		add(left, beside(left, first->at, first->out));
	}
	write_polygon(left);
}
