// Arrowheads and the like, at the vertices of a path.
#include <string.h>

#include "rasterd-decode/svg/import.h"

// Directions are in degrees, and NAN where there is no segment.
struct vertex {
	struct point at;
	double in, out;
};

// From the first of the points to the nearest one after it that is somewhere else.
static double direction(const struct point *points, size_t count, ptrdiff_t step) {
	for (ptrdiff_t i = 1; i < (ptrdiff_t)count; i++) {
		double x = points[i * step].x - points->x, y = points[i * step].y - points->y;
		if (x != 0 || y != 0) {
			return atan2(y * (double)step, x * (double)step) * 180 / M_PI;
		}
	}
	return NAN;
}

static struct vertex *add_segment(struct array *vertices, const struct point *points, size_t count) {
	struct vertex *to = svg_push(vertices, sizeof(*to));
	to[-1].out = direction(points, count, 1);
	*to = (struct vertex){ points[count - 1], direction(points + count - 1, count, -1), NAN };
	return to;
}

// One for each verb.
static struct array list_vertices(const struct path *path) {
	struct array vertices = { 0 };
	const struct point *next = path->points.items;
	for (size_t i = 0, first = 0; i < path->verbs.count; i++) {
		enum path_verb verb = ((const uint8_t *)path->verbs.items)[i];
		if (verb == PATH_MOVE) {
			first = vertices.count;
			*(struct vertex *)svg_push(&vertices, sizeof(struct vertex)) =
				(struct vertex){ *next++, NAN, NAN };
		} else if (verb == PATH_CLOSE && vertices.count > 0) {
			struct point ends[] = { next[-1], ((struct vertex *)vertices.items)[first].at };
			struct vertex *last = add_segment(&vertices, ends, 2),
						  *start = (struct vertex *)vertices.items + first;
			start->in = last->in = isnan(last->in) ? last[-1].in : last->in;
			last->out = start->out;
		} else {
			size_t count = verb == PATH_CUBIC ? 3 : 1;
			add_segment(&vertices, next - 1, count + 1);
			next += count;
		}
	}
	return vertices;
}

static double orient(const struct svg_element *marker, struct vertex vertex, bool is_start) {
	bool reverses = svg_attribute_is(marker, "orient", "auto-start-reverse");
	double degrees = 0;
	if (!reverses && !svg_attribute_is(marker, "orient", "auto")) {
		svg_parse_degrees(svg_attribute(marker, "orient"), &degrees);
		return degrees;
	}
	double in = isnan(vertex.in) ? vertex.out : vertex.in, out = isnan(vertex.out) ? in : vertex.out;
	degrees = isnan(in) ? 0 : in + remainder(out - in, 360) / 2;
	return degrees + (reverses && is_start ? 180 : 0);
}

static json_t *draw_marker(
	const struct svg_context *shape, struct svg_element *marker, struct vertex vertex, bool is_start) {
	struct svg_context context = svg_enter_in_place(shape, marker);
	context.owner_paints[0] = svg_paint(shape, SVG_FILL, NULL);
	context.owner_paints[1] = svg_paint(shape, SVG_STROKE, NULL);
	struct bounds viewport = svg_box(0, 0, svg_length(&context, "markerWidth", SVG_ACROSS, 3),
		svg_length(&context, "markerHeight", SVG_DOWN, 3));
	struct matrix fit;
	if (!svg_open_viewport(&context, viewport, &fit)) {
		return NULL;
	}
	json_t *node = svg_close_viewport(&context, svg_convert_content(&context).node, viewport, fit);
	struct point tip = matrix_apply(fit,
		(struct point){
			svg_length(&context, "refX", SVG_ACROSS, 0), svg_length(&context, "refY", SVG_DOWN, 0) });
	double scale = svg_is_user_space(svg_attribute(marker, "markerUnits"))
		? 1
		: svg_style_length(shape, SVG_STROKE_WIDTH);
	svg_transform(node, matrix_multiply(matrix_scaling(scale, scale), matrix_translation(-tip.x, -tip.y)));
	svg_transform(node, matrix_rotation(orient(marker, vertex, is_start)));
	return svg_transform(node, matrix_translation(vertex.at.x, vertex.at.y));
}

json_t *svg_markers(const struct svg_context *context, const char *path_data) {
	struct svg_element *start = svg_style_link(context, SVG_MARKER_START, "marker");
	struct svg_element *middle = svg_style_link(context, SVG_MARKER_MID, "marker");
	struct svg_element *end = svg_style_link(context, SVG_MARKER_END, "marker");
	if (!start && !middle && !end) {
		return NULL;
	}
	struct path path = { 0 };
	struct array ends = { 0 };
	svg_read_path(context->document, path_data, &path, &ends);
	struct array list = list_vertices(&path);
	const struct vertex *vertices = list.items;
	json_t *nodes = json_array();
	// An arc is several verbs, and has a vertex only after the last.
	for (size_t segment = 0; list.count > 0 && segment < ends.count; segment++) {
		size_t i = ((const size_t *)ends.items)[segment] - 1;
		if (start && segment == 0) {
			json_array_append_new(nodes, draw_marker(context, start, vertices[i], true));
		}
		struct svg_element *marker = segment + 1 == ends.count ? end : segment > 0 ? middle : NULL;
		if (marker) {
			json_array_append_new(nodes, draw_marker(context, marker, vertices[i], false));
		}
	}
	array_finish(&list);
	array_finish(&ends);
	path_finish(&path);
	return svg_group(nodes);
}
