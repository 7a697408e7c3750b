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
};

struct corner {
	vec at, in, out;
	double sine, cosine; // of the turn; the sine is positive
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
	struct extent view = extent_grow(tracer->view, bulge);
	if (extent_outcode(&view, beside(side, center, from)) & extent_outcode(&view, beside(side, center, to))) {
		return;
	}
	tracer->detail++;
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

// Where the edges of a corner's segments meet.
static inline vec miter_point(const struct side *side, const struct corner *corner) {
	return beside(side, corner->at, (corner->in + corner->out) / (1 + corner->cosine));
}

static inline void add_outer_join(const struct side *side, const struct corner *corner) {
	const struct tracer *tracer = side->tracer;
	enum line_join join = corner->is_smooth ? JOIN_ROUND : tracer->stroke->join;
	// A miter's point is 1 / cos(turn / 2) radii away. If that is close to 1, it does for any join.
	double limit = join == JOIN_MITER ? miter_limit(tracer->stroke) : 1;
	double reach = tracer->radius * limit + (limit == 1 ? tracer->tolerance / 2 : 0);
	bool is_mitered = reach * reach * (1 + corner->cosine) >= 2 * tracer->radius * tracer->radius;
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

// Inside a corner its segments overlap in a kite, which is left out once if both are long enough to hold it.
// Returns the length that this takes of them.
static inline double add_inner_join(const struct side *side, const struct corner *corner) {
	double depth = side->tracer->radius * corner->sine / MIN(1, 1 + corner->cosine);
	bool turns_back = corner->cosine < -1 + 1e-9; // so that the depth is only rounding
	if (!turns_back && depth <= corner->room) {
		add(side, miter_point(side, corner));
		return depth;
	}
	add(side, beside(side, corner->at, corner->in));
	add(side, corner->at);
	add(side, beside(side, corner->at, corner->out));
	return 0;
}

// Of the segment that ends at a vertex.
static inline double room_in(const struct tracer *tracer, const struct vertex *end) {
	return end->is_curved ? (end->length - tracer->radius * vec_length(end->in - end[-1].out)) / 2
						  : end->length;
}

// Joins the segments that end at two vertices, leaving `spare` of the first alone. Returns what it takes.
static inline double add_join(
	const struct side sides[2], const struct vertex *before, const struct vertex *after, double spare) {
	const struct tracer *tracer = sides->tracer;
	vec in = before->in, out = after[-1].out;
	double sine = vec_cross(in, out), cosine = vec_dot(in, out);
	if (cosine > 0.9 && tracer->radius * fabs(sine) <= tracer->tolerance / 4) {
		add(&sides[LEFT], beside(&sides[LEFT], before->at, in));
		add(&sides[RIGHT], beside(&sides[RIGHT], before->at, in));
		return 0;
	}
	double room_before = room_in(tracer, before) - spare, room_after = room_in(tracer, after);
	struct corner corner = { .at = before->at,
		.in = in,
		.out = out,
		.sine = fabs(sine),
		.cosine = cosine,
		.is_smooth = before->is_smooth,
		.is_by_curve = before->is_curved || after->is_curved,
		.room = MIN(room_before, room_after) };
	add_outer_join(&sides[sine >= 0 ? LEFT : RIGHT], &corner);
	return add_inner_join(&sides[sine >= 0 ? RIGHT : LEFT], &corner);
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

// Adds both sides of all but the line's ends. Returns what the last join takes of the last segment.
static double add_sides(const struct side sides[2], struct polyline line) {
	double taken = 0;
	for (const struct vertex *end = line.vertices + 1, *last = line.vertices + line.count - 1; end <= last;
		 end++) {
		if (end->is_curved) {
			add_backward_sweep(&sides[LEFT], end);
			add_backward_sweep(&sides[RIGHT], end);
		}
		if (end < last) {
			taken = add_join(sides, end, end + 1, 0);
		}
	}
	return taken;
}

static void move_reversed(const struct side *from, const struct side *to) {
	while (from->points->count > 0) {
		add(to, ((const vec *)from->points->items)[--from->points->count]);
	}
}

static void write_polygon(const struct side *side) {
	tracer_write(side->tracer, side->points->items, sizeof(vec), side->points->count, true);
	side->points->count = 0;
}

void stroke_polyline(struct tracer *tracer, struct polyline line) {
	const struct side sides[] = {
		[LEFT] = { tracer, &tracer->outline->sides[LEFT], tracer->radius },
		[RIGHT] = { tracer, &tracer->outline->sides[RIGHT], -tracer->radius },
	};
	const struct side *left = &sides[LEFT], *right = &sides[RIGHT];
	const struct vertex *first = line.vertices, *last = first + line.count - 1;
	double taken = add_sides(sides, line);
	if (line.is_closed && line.count > 1) {
		// If every kite of a loop held the same point, leaving them all out would make a hole there.
		add_join(sides, last, first + 1, taken);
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
