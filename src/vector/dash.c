#include "vector/dash.h"

// In pixels. Dashes and gaps that are shorter on average only make a line paler, and do that as well at this.
#define FINEST_DASH 0.25

// Distances along the line.
struct span {
	double from, to;
};

struct dasher {
	struct tracer *tracer;
	struct polyline line;
	size_t segment; // the index of the vertex that ends the one last cut
	double first_end; // of a loop's first dash, which waits in case the last runs into it; else 0
};

// Even entries are dashes, and odd ones gaps.
static size_t entry_count(const struct stroke *stroke) {
	return stroke->dash_count * (1 + stroke->dash_count % 2);
}

static double entry_length(const struct tracer *tracer, size_t index) {
	float length = tracer->stroke->dashes[index % tracer->stroke->dash_count];
	return length > 0 ? length * tracer->dash_stretch : 0;
}

void dash_prepare(struct tracer *tracer) {
	size_t count = entry_count(tracer->stroke);
	double period = 0;
	tracer->dash_stretch = 1;
	for (size_t i = 0; i < count; i++) {
		period += entry_length(tracer, i);
	}
	if (period == 0 || !isfinite(period)) {
		return;
	}
	tracer->dash_stretch = fmax(1, FINEST_DASH * tracer->pixel * (double)count / period);
	bool caps_fill_gaps = tracer->stroke->cap != CAP_BUTT && period < tracer->radius;
	tracer->dash_period = tracer->dash_stretch > 1 && caps_fill_gaps ? 0 : period * tracer->dash_stretch;
}

// How far the pattern is into its period, at a distance along a line.
static double phase_at(const struct tracer *tracer, double distance) {
	double offset =
		isfinite(tracer->stroke->dash_offset) ? tracer->stroke->dash_offset * tracer->dash_stretch : 0;
	double phase = fmod(distance + fmod(offset, tracer->dash_period), tracer->dash_period);
	return phase < 0 ? phase + tracer->dash_period : phase;
}

// The point at a distance, on the segment that ends at a vertex.
static struct vertex cut(const struct vertex *end, double distance) {
	const struct vertex *start = end - 1;
	if (distance >= end->distance) {
		return *end;
	}
	double share = (distance - start->distance) / (end->distance - start->distance);
	share = share > 0 ? share : 0;
	vec direction = end->is_curved ? vec_unit(vec_mix(start->out, end->in, share)) : end->in;
	return (struct vertex){ .at = vec_mix(start->at, end->at, share),
		.in = direction,
		.out = direction,
		.is_curved = end->is_curved };
}

static void add_vertex(struct tracer *tracer, struct vertex vertex) {
	struct array *dash = &tracer->outline->dash;
	struct vertex *added = tracer_push(tracer, dash, sizeof(*added));
	if (added) {
		*added = vertex;
		added->length = dash->count > 1 ? vec_length(vertex.at - added[-1].at) : 0;
		tracer->detail += 2; // a point on each side
	}
}

// Adds a stretch of the line to the dash, which is empty or ends where the stretch starts.
static void add_span(struct dasher *dasher, struct span span) {
	const struct vertex *vertices = dasher->line.vertices;
	struct array *dash = &dasher->tracer->outline->dash;
	size_t last = dasher->line.count - 1, i = span.from > 0 ? dasher->segment : 1;
	while (i < last && vertices[i].distance <= span.from) {
		i++;
	}
	struct vertex start = cut(&vertices[i], span.from);
	if (dash->count > 0) {
		((struct vertex *)dash->items)[dash->count - 1].out = start.out;
	} else {
		add_vertex(dasher->tracer, start);
	}
	for (; i < last && vertices[i].distance < span.to; i++) {
		add_vertex(dasher->tracer, vertices[i]);
	}
	if (span.to > span.from) {
		add_vertex(dasher->tracer, cut(&vertices[i], span.to));
	}
	dasher->segment = i;
}

static void draw_dash(struct tracer *tracer) {
	struct array *dash = &tracer->outline->dash;
	if (!tracer->out_of_memory) {
		tracer->draw(tracer, (struct polyline){ .vertices = dash->items, .count = dash->count });
	}
	dash->count = 0;
}

static void add_first_dash(struct dasher *dasher) {
	add_span(dasher, (struct span){ 0, dasher->first_end });
	dasher->first_end = 0;
}

static void draw_span(struct dasher *dasher, struct span span) {
	struct polyline line = dasher->line;
	bool is_first = span.from <= 0 && span.to > 0,
		 is_last = span.to >= line.vertices[line.count - 1].distance;
	if (is_first && is_last) {
		dasher->tracer->draw(dasher->tracer, line);
	} else if (is_first && line.is_closed) {
		dasher->first_end = span.to;
	} else {
		add_span(dasher, span);
		if (is_last && dasher->first_end > 0) {
			add_first_dash(dasher);
		}
		draw_dash(dasher->tracer);
	}
}

// Draws the dashes in a stretch of the line.
static void draw_dashes(struct dasher *dasher, struct span within) {
	struct tracer *tracer = dasher->tracer;
	if (within.from >= within.to) {
		return;
	}
	double from = within.from - phase_at(tracer, within.from);
	for (size_t i = 0; from < within.to; i += 2) {
		if (!tracer_can_refine(tracer)) {
			draw_span(dasher, (struct span){ MAX(from, within.from), within.to });
			return;
		}
		double to = from + entry_length(tracer, i);
		if (to > within.from || from >= within.from) {
			draw_span(dasher, (struct span){ MAX(from, within.from), MIN(to, within.to) });
		}
		from = to + entry_length(tracer, i + 1);
		tracer->detail++;
	}
}

// The part of the segment that ends at a vertex that is within reach; it may be empty.
static struct span visible_span(const struct extent *reach, const struct vertex *end) {
	const struct vertex *start = end - 1;
	if (extent_outcode(reach, start->at) & extent_outcode(reach, end->at)) {
		return (struct span){ 0 };
	}
	vec low = (reach->low - start->at) / (end->at - start->at);
	vec high = (reach->high - start->at) / (end->at - start->at);
	double enters = 0, leaves = 1, length = end->distance - start->distance;
	for (int axis = 0; axis < 2; axis++) {
		if (start->at[axis] != end->at[axis]) {
			enters = MAX(enters, MIN(low[axis], high[axis]));
			leaves = MIN(leaves, MAX(low[axis], high[axis]));
		}
	}
	return (struct span){ start->distance + enters * length, end->distance - (1 - leaves) * length };
}

static bool starts_in_dash(const struct tracer *tracer) {
	double phase = phase_at(tracer, 0);
	size_t i = 0;
	for (; phase > 0 && phase >= entry_length(tracer, i); i++) {
		phase -= entry_length(tracer, i);
	}
	return i % 2 == 0;
}

void dash_polyline(struct tracer *tracer, struct polyline line) {
	if (line.count == 1 && starts_in_dash(tracer)) {
		tracer->draw(tracer, line);
	}
	struct dasher dasher = { .tracer = tracer, .line = line, .segment = 1 };
	struct span visible = { 0 };
	for (size_t i = 1; i < line.count; i++) {
		struct span next = visible_span(&tracer->reach, &line.vertices[i]);
		if (next.from < next.to) {
			if (next.from > visible.to) {
				draw_dashes(&dasher, visible);
				visible.from = next.from;
			}
			visible.to = next.to;
		}
	}
	draw_dashes(&dasher, visible);
	if (dasher.first_end > 0) {
		add_first_dash(&dasher);
		draw_dash(tracer);
	}
}
