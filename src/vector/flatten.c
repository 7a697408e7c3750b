#include "vector/flatten.h"

#include <stdint.h>

#include "vector/cubic.h"

enum {
	MAX_STEPS = 16, // a curve that needs more is halved, since part of it may be out of sight
	MAX_HALVINGS = 64,
	MAX_BISECTIONS = 20, // of a step that turns too much, as it always does at a cusp
	UNSEEN_STEPS = 16, // in which a curve that is out of sight is measured
};

// The end of the line so far.
struct tail {
	vec before, last; // the same at the start
	unsigned outcode, shared_outcode; // of the last vertex, and what it has in common with the one before
	double leeway; // how much further the last segment may be moved by dropping points
};

struct flattener {
	struct tracer *tracer;
	struct array *vertices;
	struct tail tail;
	double distance;
	double least_square; // of a segment's length; a shorter one's direction is only rounding
	double leeway; // of a new line
	double per_square_tolerance;
};

static inline unsigned outcode_of(const struct tracer *tracer, vec at) {
	return extent_holds(&tracer->reach, at) ? 0 : extent_outcode(&tracer->reach, at);
}

static inline void advance(struct tail *tail, vec to, unsigned outcode, double leeway) {
	*tail = (struct tail){ tail->last, to, outcode, outcode & tail->outcode, leeway };
}

static inline bool is_at(const struct flattener *flattener, vec from, vec to) {
	return vec_dot(to - from, to - from) <= flattener->least_square;
}

// Makes the last segment go on to a point, if the vertex that this drops would not show.
static inline bool extend(struct tail *tail, vec to, unsigned outcode) {
	if (outcode & tail->shared_outcode) {
		tail->leeway = 0;
	} else {
		vec chord = to - tail->before, corner = tail->last - tail->before;
		double area = vec_cross(corner, chord), square = vec_dot(chord, chord);
		if (area * area >= tail->leeway * tail->leeway * square || vec_dot(corner, to - tail->last) <= 0) {
			return false;
		}
		tail->leeway -= fabs(area) / sqrt(square);
	}
	tail->last = to;
	tail->outcode = outcode;
	tail->shared_outcode &= outcode;
	return true;
}

static struct vertex *last_vertex(const struct flattener *flattener) {
	return (struct vertex *)flattener->vertices->items + flattener->vertices->count - 1;
}

static inline void end_line_at(const struct flattener *flattener, struct vertex *vertex, vec at) {
	vertex->at = at;
	vertex->distance = flattener->distance;
	vertex->is_curved = vertex->is_smooth = false;
}

// Returns the last vertex, with room for more after it; or NULL.
static struct vertex *make_room(struct flattener *flattener, size_t more) {
	bool has_room = tracer_reserve(flattener->tracer, flattener->vertices, more, sizeof(struct vertex));
	return has_room ? last_vertex(flattener) : NULL;
}

static void add_lines(struct flattener *flattener, const struct point *points, size_t count) {
	struct vertex *last = make_room(flattener, count);
	if (!last) {
		return;
	}
	const struct tracer *tracer = flattener->tracer;
	bool is_dashed = tracer->dash_period > 0;
	struct tail tail = flattener->tail;
	for (const struct point *end = points + count; points < end; points++) {
		vec to = vec_from_point(*points);
		if (is_at(flattener, tail.last, to)) {
			continue;
		}
		unsigned outcode = outcode_of(tracer, to);
		if (is_dashed) {
			flattener->distance += vec_length(to - tail.last);
		}
		if (!extend(&tail, to, outcode)) {
			advance(&tail, to, outcode, flattener->leeway);
			last++;
		}
		end_line_at(flattener, last, to);
	}
	flattener->tail = tail;
	flattener->vertices->count = last + 1 - (struct vertex *)flattener->vertices->items;
}

// Adds a segment that stands for part of a curve. Returns its end, or NULL if it is left out.
static struct vertex *add_chord(struct flattener *flattener, vec to) {
	struct vertex *last = is_at(flattener, flattener->tail.last, to) ? NULL : make_room(flattener, 1);
	if (!last) {
		return NULL;
	}
	advance(&flattener->tail, to, outcode_of(flattener->tracer, to), 0);
	flattener->vertices->count++;
	end_line_at(flattener, &last[1], to);
	last[1].is_smooth = true;
	return &last[1];
}

static void measure_curve(struct flattener *flattener, const struct cubic *cubic, double from, double to) {
	if (flattener->tracer->dash_period > 0) {
		flattener->distance += cubic_length(cubic, from, to);
	}
}

// A place on a curve. Only a pen needs its direction.
struct station {
	double t;
	vec at, direction;
};

static inline struct station station_at(const struct tracer *tracer, const struct cubic *cubic, double t) {
	return (
		struct station){ t, cubic_at(cubic, t), tracer->radius > 0 ? cubic_direction(cubic, t) : (vec){ 0 } };
}

// A pen's rim goes further round a bend than its middle.
static inline bool does_pen_follow(const struct tracer *tracer, vec chord, vec out, vec in) {
	double length = vec_length(chord);
	vec direction = length > 0 ? chord / length : vec_unit(chord);
	double turn = vec_length(out - direction) + vec_length(in - direction);
	return turn < 1 && (length + tracer->radius * turn) * turn / 8 <= tracer->tolerance;
}

// Adds one step of a curve, or more if the pen needs them.
static void add_step(struct flattener *flattener, const struct cubic *cubic, const struct station *from,
	const struct station *to, int depth) {
	struct tracer *tracer = flattener->tracer;
	const vec last = flattener->tail.last;
	const bool is_curved =
		tracer->radius > 0 && does_pen_follow(tracer, to->at - last, from->direction, to->direction);
	if (tracer->radius > 0 && !is_curved && depth < MAX_BISECTIONS && !is_at(flattener, last, to->at) &&
		tracer_can_refine(tracer)) {
		const struct station middle = station_at(tracer, cubic, (from->t + to->t) / 2);
		add_step(flattener, cubic, from, &middle, depth + 1);
		add_step(flattener, cubic, &middle, to, depth + 1);
		return;
	}
	tracer->detail++;
	measure_curve(flattener, cubic, from->t, to->t);
	struct vertex *vertex = add_chord(flattener, to->at);
	if (vertex) {
		vertex[-1].out = from->direction;
		vertex->in = to->direction;
		vertex->is_curved = is_curved;
	}
}

static void add_steps(struct flattener *flattener, const struct cubic *cubic, int steps) {
	struct station ends[2] = { station_at(flattener->tracer, cubic, 0) };
	for (int i = 0; i < steps; i++) {
		ends[~i & 1] = station_at(flattener->tracer, cubic, (i + 1.0) / steps);
		add_step(flattener, cubic, &ends[i & 1], &ends[~i & 1], 0);
	}
}

// Adds all the steps of a curve at once, where neither its directions nor its length matter.
static void add_plain_steps(struct flattener *flattener, const struct cubic *cubic, int steps) {
	struct vertex *last = make_room(flattener, steps);
	if (!last) {
		return;
	}
	vec end = cubic->points[3];
	for (int i = 1; i < steps; i++) {
		end_line_at(flattener, &last[i], cubic_at(cubic, (double)i / steps));
	}
	end_line_at(flattener, &last[steps], end);
	flattener->tail = (struct tail){ .last = end, .outcode = outcode_of(flattener->tracer, end) };
	flattener->vertices->count += steps;
	flattener->tracer->detail += steps;
}

static bool is_out_of_reach(const struct tracer *tracer, const struct cubic *cubic) {
	unsigned shared = outcode_of(tracer, cubic->points[0]);
	for (size_t i = 1; shared && i < LENGTH(cubic->points); i++) {
		shared &= extent_outcode(&tracer->reach, cubic->points[i]);
	}
	return shared != 0;
}

// Goes by its control points. With only its end, a loop would add no segment to hold its length.
static void skip_curve(struct flattener *flattener, const struct cubic *cubic) {
	for (int i = 0; flattener->tracer->dash_period > 0 && i < UNSEEN_STEPS; i++) {
		measure_curve(flattener, cubic, (double)i / UNSEEN_STEPS, (i + 1.0) / UNSEEN_STEPS);
	}
	for (const vec *to = cubic->points + 1; to < cubic->points + LENGTH(cubic->points); to++) {
		if (extend(&flattener->tail, *to, outcode_of(flattener->tracer, *to))) {
			end_line_at(flattener, last_vertex(flattener), *to);
		} else {
			add_chord(flattener, *to);
		}
	}
}

static void add_curve(struct flattener *flattener, const struct cubic *cubic, int depth) {
	const struct tracer *tracer = flattener->tracer;
	if (is_out_of_reach(tracer, cubic) || depth == MAX_HALVINGS || !tracer_can_refine(tracer)) {
		skip_curve(flattener, cubic);
		return;
	}
	const float excess = (float)(cubic_square_bulge(cubic) * flattener->per_square_tolerance);
	const float needed = excess < 1 ? 0 : sqrtf(sqrtf(excess)); // small print is mostly flat
	if (needed >= MAX_STEPS) {
		struct cubic halves[2];
		cubic_halve(cubic, halves);
		add_curve(flattener, &halves[0], depth + 1);
		add_curve(flattener, &halves[1], depth + 1);
		return;
	}
	int steps = (int)needed + 1;
	if (tracer->radius == 0 && tracer->dash_period == 0) {
		add_plain_steps(flattener, cubic, steps);
	} else {
		add_steps(flattener, cubic, steps);
	}
}

static void find_directions(struct vertex *vertices, size_t count) {
	if (count == 1) {
		vertices[0].out = vec_unit((vec){ 0 });
	}
	for (size_t i = 1; i < count; i++) {
		vec chord = vertices[i].at - vertices[i - 1].at;
		vertices[i].length = vec_length(chord);
		if (!vertices[i].is_curved) {
			vertices[i - 1].out = vertices[i].in = vec_unit(chord);
		}
	}
	vertices[0].in = vertices[0].out;
	vertices[count - 1].out = vertices[count - 1].in;
}

// Adds the segments that follow a move to *point, and leaves *point at their end. Returns the next verb.
static const uint8_t *add_segments(
	struct flattener *flattener, const uint8_t *verb, const uint8_t *end, const struct point **point) {
	const struct point *start = *point, *at = start;
	while (verb < end && *verb != PATH_MOVE) {
		const uint8_t *first = verb++;
		if (*first == PATH_LINE) {
			while (verb < end && *verb == PATH_LINE) {
				verb++;
			}
			add_lines(flattener, at + 1, verb - first);
			at += verb - first;
		} else if (*first == PATH_CUBIC) {
			struct cubic cubic = cubic_from_points(at);
			add_curve(flattener, &cubic, 0);
			last_vertex(flattener)->is_smooth = false;
			at += 3;
		} else {
			add_lines(flattener, start, 1);
		}
	}
	*point = at;
	return verb;
}

static bool start_subpath(struct flattener *flattener, struct tracer *tracer, vec at) {
	// Under a wide pen even the smallest corner shows, and dashes need the true lengths.
	bool can_drop = tracer->radius <= tracer->pixel && tracer->dash_period == 0;
	*flattener = (struct flattener){
		.tracer = tracer,
		.vertices = &tracer->outline->subpath,
		.tail = { .before = at, .last = at, .outcode = outcode_of(tracer, at) },
		.least_square = tracer->tolerance * tracer->tolerance / (256 * 256),
		.leeway = can_drop ? 2 * tracer->tolerance : 0, // a cut corner is half as deep on average
		.per_square_tolerance = 1 / (tracer->tolerance * tracer->tolerance),
	};
	flattener->vertices->count = 0;
	struct vertex *first = tracer_push(tracer, flattener->vertices, sizeof(*first));
	if (first) {
		*first = (struct vertex){ .at = at };
	}
	return first;
}

void flatten_path(struct tracer *tracer, const struct path *path,
	void (*take)(struct tracer *tracer, struct polyline line)) {
	if (path->verbs.count == 0) {
		return;
	}
	const uint8_t *verb = path->verbs.items, *end = verb + path->verbs.count;
	for (const struct point *point = path->points.items; verb < end; point++) {
		struct flattener flattener;
		if (!start_subpath(&flattener, tracer, vec_from_point(*point))) {
			return;
		}
		verb = add_segments(&flattener, verb + 1, end, &point);
		if (tracer->stroke) {
			find_directions(flattener.vertices->items, flattener.vertices->count);
		}
		if (verb[-1] != PATH_MOVE) {
			take(tracer,
				(struct polyline){
					flattener.vertices->items, flattener.vertices->count, verb[-1] == PATH_CLOSE });
		}
	}
}
