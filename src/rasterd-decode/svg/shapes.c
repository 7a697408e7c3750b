// Every shape becomes a path, which starts where SVG says that its dashes do.
#include <string.h>

#include "rasterd-decode/svg/import.h"

// Each is the other's if it is missing.
static struct point read_radii(const struct svg_context *context) {
	double x = svg_length(context, "rx", SVG_ACROSS, -1), y = svg_length(context, "ry", SVG_DOWN, -1);
	return (struct point){ MAX(x < 0 ? y : x, 0), MAX(y < 0 ? x : y, 0) };
}

static void append_corner(struct array *data, struct point radii, double x, double y) {
	if (radii.x > 0 && radii.y > 0) {
		svg_append_command(data, 'A', SVG_LIST(radii.x, radii.y, 0, 0, 1, x, y));
	}
}

static void trace_rect(const struct svg_context *context, struct array *data) {
	struct bounds box =
		svg_box(svg_length(context, "x", SVG_ACROSS, 0), svg_length(context, "y", SVG_DOWN, 0),
			svg_length(context, "width", SVG_ACROSS, 0), svg_length(context, "height", SVG_DOWN, 0));
	if (!svg_has_area(box)) {
		return;
	}
	struct point r = read_radii(context);
	r = r.x > 0 && r.y > 0 ? (struct point){ MIN(r.x, svg_size(box).x / 2), MIN(r.y, svg_size(box).y / 2) }
						   : (struct point){ 0 };
	svg_append_command(data, 'M', SVG_LIST(box.left + r.x, box.top));
	svg_append_command(data, 'H', SVG_LIST(box.right - r.x));
	append_corner(data, r, box.right, box.top + r.y);
	svg_append_command(data, 'V', SVG_LIST(box.bottom - r.y));
	append_corner(data, r, box.right - r.x, box.bottom);
	svg_append_command(data, 'H', SVG_LIST(box.left + r.x));
	append_corner(data, r, box.left, box.bottom - r.y);
	if (r.y > 0) {
		svg_append_command(data, 'V', SVG_LIST(box.top + r.y));
		append_corner(data, r, box.left + r.x, box.top);
	}
	svg_append(data, "Z", 1);
}

static void trace_ellipse(const struct svg_context *context, struct array *data) {
	double x = svg_length(context, "cx", SVG_ACROSS, 0), y = svg_length(context, "cy", SVG_DOWN, 0);
	float radius = (float)svg_length(context, "r", SVG_DIAGONAL, 0);
	struct point r =
		svg_is(context->element, "circle") ? (struct point){ radius, radius } : read_radii(context);
	if (r.x > 0 && r.y > 0) {
		svg_append_command(data, 'M', SVG_LIST(x + r.x, y));
		append_corner(data, r, x, y + r.y);
		append_corner(data, r, x - r.x, y);
		append_corner(data, r, x, y - r.y);
		append_corner(data, r, x + r.x, y);
		svg_append(data, "Z", 1);
	}
}

static void trace_line(const struct svg_context *context, struct array *data) {
	svg_append_command(data, 'M',
		SVG_LIST(svg_length(context, "x1", SVG_ACROSS, 0), svg_length(context, "y1", SVG_DOWN, 0),
			svg_length(context, "x2", SVG_ACROSS, 0), svg_length(context, "y2", SVG_DOWN, 0)));
}

static void trace_points(const struct svg_context *context, struct array *data) {
	const char *start = svg_attribute(context->element, "points"), *end = start;
	double x, y;
	for (const char *next = start; next && svg_take_number(&next, &x) && svg_take_number(&next, &y);) {
		end = next;
	}
	if (end != start) {
		svg_append(data, "M", 1);
		svg_append(data, start, end - start);
		svg_append(data, "Z", svg_is(context->element, "polygon"));
	}
}

static json_t *trace(const struct svg_context *context) {
	struct array data = { 0 };
	if (svg_is(context->element, "path")) {
		const char *text = svg_attribute(context->element, "d");
		return json_string_nocheck(text ? text : "");
	}
	if (svg_is(context->element, "rect")) {
		trace_rect(context, &data);
	} else if (svg_is(context->element, "circle ellipse")) {
		trace_ellipse(context, &data);
	} else if (svg_is(context->element, "line")) {
		trace_line(context, &data);
	} else {
		trace_points(context, &data);
	}
	return svg_take_string(&data);
}

// Only a path is the same wherever it is used, since it has no relative units.
static void update_outline(const struct svg_context *context) {
	struct svg_element *element = context->element;
	if (element->cache && svg_is(element, "path")) {
		return;
	}
	struct path path = { 0 };
	json_decref(element->cache);
	element->cache = trace(context);
	if (!svg_read_path(context->document, json_string_value(element->cache), &path, NULL)) {
		svg_skip(context->document, "path data after a mistake");
		element->cache = svg_path_data(&path, MATRIX_IDENTITY);
	}
	element->bounds = path_bounds(&path);
	path_finish(&path);
}

struct svg_part svg_convert_shape(const struct svg_context *context) {
	update_outline(context);
	struct svg_element *element = context->element;
	if (json_string_length(element->cache) == 0) {
		return (struct svg_part){ 0 };
	}
	struct svg_part part = {
		.node = json_pack("{ss sO}", "type", "path", "d", element->cache),
		.bounds = element->bounds,
		.is_hidden = !svg_style_is(context, SVG_VISIBILITY, "visible"),
	};
	bool has_vertices = svg_is(element, "path line polyline polygon");
	part.node = svg_paint_shape(
		context, part, has_vertices ? svg_markers(context, json_string_value(element->cache)) : NULL);
	return part;
}
