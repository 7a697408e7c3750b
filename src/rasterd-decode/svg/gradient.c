#include "rasterd-decode/svg/import.h"

struct gradient {
	struct svg_document *document;
	const struct svg_element *element;
	struct svg_scale scale;
};

static const char *attribute(const struct gradient *gradient, const char *name) {
	return svg_template_attribute(gradient->document, gradient->element, SVG_GRADIENTS, name);
}

static double coordinate(
	const struct gradient *gradient, const char *name, enum svg_axis axis, double fallback) {
	// Geometry comes only from a template of the same kind.
	const char *value =
		svg_template_attribute(gradient->document, gradient->element, gradient->element->name, name);
	svg_parse_length(value, &gradient->scale, axis, &fallback);
	return fallback;
}

static json_t *read_stops(const struct svg_context *user, struct svg_element *gradient) {
	struct svg_context context = svg_enter_in_place(user, gradient);
	json_t *stops = json_array();
	double reached = 0;
	for (struct svg_element *child = gradient->first_child; child; child = child->next) {
		if (svg_is(child, "stop")) {
			double offset = 0;
			svg_parse_share(svg_attribute(child, "offset"), &offset);
			reached = MAX(reached, offset);
			struct svg_context stop = svg_enter(&context, child);
			float rgba[4];
			svg_style_color(&stop, SVG_STOP_COLOR, rgba);
			json_array_append_new(stops, json_pack("[fo]", reached, svg_color(rgba)));
		}
	}
	return stops;
}

// These return NULL for a gradient with no extent.

static json_t *read_line(const struct gradient *gradient) {
	double x1 = coordinate(gradient, "x1", SVG_ACROSS, 0), y1 = coordinate(gradient, "y1", SVG_DOWN, 0);
	double x2 = coordinate(gradient, "x2", SVG_ACROSS, gradient->scale.viewport.x);
	double y2 = coordinate(gradient, "y2", SVG_DOWN, 0);
	if (x1 == x2 && y1 == y2) {
		return NULL;
	}
	return json_pack("{ss so so}", "type", "linear", "from", SVG_NUMBERS(x1, y1), "to", SVG_NUMBERS(x2, y2));
}

static json_t *read_circles(const struct gradient *gradient) {
	double x = coordinate(gradient, "cx", SVG_ACROSS, gradient->scale.viewport.x / 2);
	double y = coordinate(gradient, "cy", SVG_DOWN, gradient->scale.viewport.y / 2);
	double radius = 0;
	svg_parse_length("50%", &gradient->scale, SVG_DIAGONAL, &radius);
	radius = coordinate(gradient, "r", SVG_DIAGONAL, radius);
	if (!(radius > 0)) {
		return NULL;
	}
	return json_pack("{ss so so so so}", "type", "radial", "center", SVG_NUMBERS(x, y), "radius",
		svg_number(radius), "focus",
		SVG_NUMBERS(coordinate(gradient, "fx", SVG_ACROSS, x), coordinate(gradient, "fy", SVG_DOWN, y)),
		"focus_radius", svg_number(fmax(coordinate(gradient, "fr", SVG_DIAGONAL, 0), 0)));
}

json_t *svg_gradient(const struct svg_context *context, struct svg_element *element) {
	struct svg_element *source = svg_template_content(context->document, element, SVG_GRADIENTS);
	if (source && !source->cache) {
		source->cache = read_stops(context, source);
	}
	size_t count = source ? json_array_size(source->cache) : 0;
	svg_spend(context->document, count * SVG_NUMBER_COST * 5);
	struct gradient gradient = { context->document, element, context->scale };
	struct matrix transform = MATRIX_IDENTITY, inverse;
	svg_parse_transform(attribute(&gradient, "gradientTransform"), &transform);
	if (count == 0 || !matrix_invert(transform, &inverse)) {
		return NULL;
	}
	bool is_absolute = svg_is_user_space(attribute(&gradient, "gradientUnits"));
	gradient.scale.viewport = is_absolute ? gradient.scale.viewport : (struct point){ 1, 1 };
	json_t *paint = svg_is(element, "linearGradient") ? read_line(&gradient) : read_circles(&gradient);
	if (!paint || count == 1) {
		json_decref(paint);
		return json_incref(json_array_get(json_array_get(source->cache, count - 1), 1));
	}
	json_object_set(paint, "stops", source->cache);
	svg_set(paint, "units", json_string(is_absolute ? "pixels" : "box"));
	const char *spread = attribute(&gradient, "spreadMethod");
	if (spread && svg_has_word("reflect repeat", spread)) {
		svg_set(paint, "spread", json_string(spread));
	}
	return svg_transform(paint, transform);
}
