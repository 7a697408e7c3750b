#include "vector/flatten.h"

#include <stdint.h>

#include "vector/cubic.h"

enum {
	MAX_STEPS = 16, // a curve that needs more is halved, since part of it may be out of sight
	MAX_HALVINGS = 64,
	MAX_BISECTIONS = 20, // of a step that turns too much, as it always does at a cusp
	UNSEEN_STEPS = 16, // in which a curve that is out of sight is measured
};

struct flattener {
	struct tracer *tracer;
	struct array *vertices; // never empty
	double distance;
	double least_length; // a shorter segment's direction is only rounding
	double leeway; // how far the line may be moved by dropping points
	double moved; // how far the last segment already has been
	unsigned outcodes[2]; // of the last vertex but one, and of the last
};

static struct vertex *last_vertex(const struct flattener *flattener) {
	return (struct vertex *)flattener->vertices->items + flattener->vertices->count - 1;
}

// Returns NULL when out of memory.
static inline struct vertex *add_vertex(struct flattener *flattener, vec at, unsigned outcode) {
	struct vertex *vertex = tracer_push(flattener->tracer, flattener->vertices, sizeof(*vertex));
	if (vertex) {
		vertex->at = at;
		vertex->distance = flattener->distance;
		vertex->is_curved = vertex->is_smooth = false;
		flattener->outcodes[0] = flattener->outcodes[1];
		flattener->outcodes[1] = outcode;
		flattener->moved = 0;
	}
	return vertex;
}

static inline bool is_at(const struct flattener *flattener, vec at) {
	vec step = at - last_vertex(flattener)->at;
	return vec_dot(step, step) <= flattener->least_length * flattener->least_length;
}

// Whether the last segment may go on to a point, rather than a new one.
static inline bool can_extend(struct flattener *flattener, vec to, unsigned outcode) {
	if (outcode & flattener->outcodes[0] & flattener->outcodes[1]) {
		flattener->moved = INFINITY;
		return true;
	}
	const struct vertex *last = last_vertex(flattener);
	if (flattener->vertices->count < 2 || flattener->moved >= flattener->leeway) {
		return false;
	}
	vec chord = to - last[-1].at, corner = last->at - last[-1].at;
	double along = vec_dot(corner, chord), squared_length = vec_dot(chord, chord);
	if (along <= 0 || along >= squared_length) {
		return false;
	}
	flattener->moved += fabs(vec_cross(corner, chord)) / sqrt(squared_length);
	return flattener->moved < flattener->leeway;
}

static void add_line(struct flattener *flattener, vec to) {
	if (is_at(flattener, to)) {
		return;
	}
	const struct extent *reach = &flattener->tracer->reach;
	unsigned outcode = extent_holds(reach, to) ? 0 : extent_outcode(reach, to);
	if (!can_extend(flattener, to, outcode)) {
		add_vertex(flattener, to, outcode);
		return;
	}
	struct vertex *last = last_vertex(flattener);
	last->at = to;
	last->distance = flattener->distance;
	last->is_curved = last->is_smooth = false;
	flattener->outcodes[1] = outcode;
}

static void measure_curve(struct flattener *flattener, const struct cubic *cubic, double from, double to) {
	if (flattener->tracer->dash_period > 0) {
		flattener->distance += cubic_length(cubic, from, to);
	}
}

// Adds one step of a curve. A pen's rim goes further round a bend than its middle, and may need more.
static void add_step(
	struct flattener *flattener, const struct cubic *cubic, double from, double to, int depth) {
	struct tracer *tracer = flattener->tracer;
	vec at = cubic_at(cubic, to), out = { 0 }, in = { 0 };
	bool is_curved = false;
	if (tracer->radius > 0) {
		vec chord = at - last_vertex(flattener)->at, direction = vec_unit(chord);
		out = cubic_direction(cubic, from);
		in = cubic_direction(cubic, to);
		double turn = vec_length(out - direction) + vec_length(in - direction);
		is_curved = turn < 1 && (vec_length(chord) + tracer->radius * turn) * turn / 8 <= tracer->tolerance;
		if (!is_curved && depth < MAX_BISECTIONS && !is_at(flattener, at) && tracer_can_refine(tracer)) {
			add_step(flattener, cubic, from, (from + to) / 2, depth + 1);
			add_step(flattener, cubic, (from + to) / 2, to, depth + 1);
			return;
		}
	}
	tracer->detail++;
	measure_curve(flattener, cubic, from, to);
	struct vertex *vertex =
		is_at(flattener, at) ? NULL : add_vertex(flattener, at, extent_outcode(&tracer->reach, at));
	if (vertex) {
		vertex[-1].out = out;
		vertex->in = in;
		vertex->is_curved = is_curved;
		vertex->is_smooth = true;
		flattener->moved = INFINITY; // the tolerance is spent
	}
}

static bool is_out_of_reach(const struct tracer *tracer, const struct cubic *cubic) {
	unsigned shared = extent_outcode(&tracer->reach, cubic->points[0]);
	for (size_t i = 1; shared && i < LENGTH(cubic->points); i++) {
		shared &= extent_outcode(&tracer->reach, cubic->points[i]);
	}
	return shared != 0;
}

static void add_curve(struct flattener *flattener, const struct cubic *cubic, int depth) {
	const struct tracer *tracer = flattener->tracer;
	if (is_out_of_reach(tracer, cubic) || depth == MAX_HALVINGS || !tracer_can_refine(tracer)) {
		for (int i = 0; tracer->dash_period > 0 && i < UNSEEN_STEPS; i++) {
			measure_curve(flattener, cubic, (double)i / UNSEEN_STEPS, (i + 1.0) / UNSEEN_STEPS);
		}
		// With only its end, a loop would add no segment to hold its length.
		for (size_t i = 1; i < LENGTH(cubic->points); i++) {
			add_line(flattener, cubic->points[i]);
		}
		return;
	}
	double needed = cubic_steps(cubic, tracer->tolerance);
	if (needed >= MAX_STEPS) {
		struct cubic halves[2];
		cubic_halve(cubic, halves);
		add_curve(flattener, &halves[0], depth + 1);
		add_curve(flattener, &halves[1], depth + 1);
		return;
	}
	int steps = (int)needed + 1;
	for (int i = 0; i < steps; i++) {
		add_step(flattener, cubic, (double)i / steps, (i + 1.0) / steps, 0);
	}
}

static inline void add_measured_line(struct flattener *flattener, struct point from, struct point to) {
	if (flattener->tracer->dash_period > 0) {
		flattener->distance += vec_length(vec_from_point(to) - vec_from_point(from));
	}
	add_line(flattener, vec_from_point(to));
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
	for (; verb < end && *verb != PATH_MOVE; verb++) {
		if (*verb == PATH_LINE) {
			add_measured_line(flattener, at[0], at[1]);
			at++;
		} else if (*verb == PATH_CUBIC) {
			struct cubic cubic = cubic_from_points(at);
			add_curve(flattener, &cubic, 0);
			last_vertex(flattener)->is_smooth = false;
			at += 3;
		} else {
			add_measured_line(flattener, *at, *start);
		}
	}
	*point = at;
	return verb;
}

void flatten_path(struct tracer *tracer, const struct path *path,
	void (*take)(struct tracer *tracer, struct polyline line)) {
	if (path->verbs.count == 0) {
		return;
	}
	const uint8_t *verb = path->verbs.items, *end = verb + path->verbs.count;
	for (const struct point *point = path->points.items; verb < end; point++) {
		struct flattener flattener = {
			.tracer = tracer,
			.vertices = &tracer->outline->subpath,
			.least_length = tracer->tolerance / 256,
			// Under a wide pen, even the smallest corner shows; and dashes need the true lengths.
			.leeway = tracer->radius <= tracer->pixel && tracer->dash_period == 0 ? tracer->tolerance : 0,
		};
		flattener.vertices->count = 0;
		vec start = vec_from_point(*point);
		if (!add_vertex(&flattener, start, extent_outcode(&tracer->reach, start))) {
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
