// Elements that fit a viewBox into a rectangle.
#include "rasterd-decode/svg/import.h"

bool svg_open_viewport(struct svg_context *context, struct bounds viewport, struct matrix *fit) {
	struct bounds view_box = svg_box(0, 0, svg_size(viewport).x, svg_size(viewport).y);
	svg_parse_view_box(svg_attribute(context->element, "viewBox"), &view_box);
	if (!svg_has_area(viewport) || !svg_has_area(view_box)) {
		return false;
	}
	*fit =
		svg_fit(view_box, svg_parse_aspect(svg_attribute(context->element, "preserveAspectRatio")), viewport);
	context->scale.viewport = svg_size(view_box);
	return true;
}

json_t *svg_close_viewport(
	const struct svg_context *context, json_t *content, struct bounds viewport, struct matrix fit) {
	svg_transform(content, fit);
	if (svg_style_is(context, SVG_OVERFLOW, "visible auto")) {
		// The element's own paint and effects belong outside the fit.
		return svg_is_identity(fit) ? content : svg_wrap(content);
	}
	return svg_add_effect(content, "clip", svg_rectangle(viewport));
}

// A <use> has the last word on the size of what it draws.
static double read_extent(const struct svg_context *context, const char *name, enum svg_axis axis) {
	double extent = svg_length(
		context, name, axis, axis == SVG_ACROSS ? context->scale.viewport.x : context->scale.viewport.y);
	svg_parse_length(
		context->user ? svg_attribute(context->user, name) : NULL, &context->scale, axis, &extent);
	return extent;
}

struct svg_part svg_convert_viewport(const struct svg_context *context) {
	if (!context->element->parent) {
		return svg_convert_children(context);
	}
	struct bounds viewport =
		svg_box(svg_length(context, "x", SVG_ACROSS, 0), svg_length(context, "y", SVG_DOWN, 0),
			read_extent(context, "width", SVG_ACROSS), read_extent(context, "height", SVG_DOWN));
	struct svg_context inside = *context;
	struct matrix fit;
	if ((svg_is(context->element, "symbol") && !context->user) ||
		!svg_open_viewport(&inside, viewport, &fit)) {
		return (struct svg_part){ 0 };
	}
	struct svg_part part = svg_convert_children(&inside);
	part.node = svg_close_viewport(context, part.node, viewport, fit);
	part.bounds = matrix_apply_bounds(fit, part.bounds);
	return part;
}
