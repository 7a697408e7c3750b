// Fills and strokes. A node sets only what its element does, so that it inherits updates as SVG would.
#include <string.h>
#include <strings.h>

#include "rasterd-decode/svg/import.h"
#include "vector/outline.h"

static json_t *plain_paint(const struct svg_context *context, const char *value) {
	if (svg_has_word("context-fill context-stroke", value)) {
		json_t *paint = context->owner_paints[strcmp(value, "context-stroke") == 0];
		return paint ? json_incref(paint) : json_string("none");
	}
	if (strcasecmp(value, "currentcolor") == 0) {
		return json_string(context->style[SVG_COLOR] ? svg_style(context, SVG_COLOR) : SVG_TINT);
	}
	return json_string(*value ? value : "none");
}

static bool needs_area(struct svg_document *document, const struct svg_element *server) {
	const char *units = svg_is(server, "pattern")
		? svg_template_attribute(document, server, "pattern", "patternUnits")
		: svg_template_attribute(document, server, SVG_GRADIENTS, "gradientUnits");
	return !svg_is_user_space(units);
}

json_t *svg_paint(
	const struct svg_context *context, enum svg_property property, const struct bounds *bounds) {
	const char *value = svg_style(context, property), *fallback = svg_after_url(value);
	struct svg_element *server = svg_style_link(context, property, SVG_GRADIENTS " pattern");
	if (!server || (bounds && !svg_has_area(*bounds) && needs_area(context->document, server))) {
		return plain_paint(context, fallback ? fallback : value);
	}
	json_t *gradient = svg_is(server, "pattern") ? NULL : svg_gradient(context, server);
	return gradient ? gradient : json_string("none");
}

static json_t *read_dashes(const struct svg_context *context) {
	json_t *dashes = json_array();
	double length, sum = 0;
	const char *text = svg_style(context, SVG_STROKE_DASHARRAY);
	while (svg_take_length(&text, &context->scale, SVG_DIAGONAL, &length)) {
		sum += length;
		svg_spend(context->document, SVG_NUMBER_COST);
		json_array_append_new(dashes, svg_number(length));
	}
	if (sum == 0) {
		json_array_clear(dashes);
	}
	return dashes;
}

static json_t *convert_property(const struct svg_context *context, enum svg_property property) {
	switch (property) {
	case SVG_FILL:
	case SVG_STROKE:
		return svg_paint(context, property, NULL);
	case SVG_FILL_OPACITY:
	case SVG_STROKE_OPACITY:
		return svg_number(svg_style_share(context, property));
	case SVG_STROKE_WIDTH:
	case SVG_STROKE_MITERLIMIT:
	case SVG_STROKE_DASHOFFSET:
		return svg_number(svg_style_length(context, property));
	case SVG_STROKE_DASHARRAY:
		return read_dashes(context);
	case SVG_SHAPE_RENDERING:
		return json_boolean(!svg_style_is(context, property, "optimizespeed crispedges"));
	default:
		return json_string(svg_style(context, property));
	}
}

void svg_set_paint(json_t *node, const struct svg_context *context, const struct svg_context *parent) {
	static const char *const names[] = {
		[SVG_FILL] = "fill",
		[SVG_STROKE] = "stroke",
		[SVG_FILL_OPACITY] = "fill_opacity",
		[SVG_STROKE_OPACITY] = "stroke_opacity",
		[SVG_FILL_RULE] = "fill_rule",
		[SVG_STROKE_WIDTH] = "stroke_width",
		[SVG_STROKE_LINECAP] = "line_cap",
		[SVG_STROKE_LINEJOIN] = "line_join",
		[SVG_STROKE_MITERLIMIT] = "miter_limit",
		[SVG_STROKE_DASHARRAY] = "dash",
		[SVG_STROKE_DASHOFFSET] = "dash_offset",
		[SVG_SHAPE_RENDERING] = "antialias",
	};
	for (enum svg_property property = 0; property < LENGTH(names); property++) {
		bool is_own = !parent || context->style[property] != parent->style[property] ||
			(context->style[SVG_COLOR] != parent->style[SVG_COLOR] &&
				strcasestr(svg_style(context, property), "currentcolor"));
		if (is_own && !json_object_get(node, names[property])) {
			svg_set(node, names[property], convert_property(context, property));
		}
	}
}

static json_t *copy_without(json_t *shape, const char *paint) {
	json_t *copy = json_copy(shape);
	svg_set(copy, paint, json_string("none"));
	return copy;
}

// The shape's fill or its stroke alone. It goes over its pattern, so that a client can give it a colour.
static void add_layer(
	const struct svg_context *context, json_t *layers, struct svg_part shape, enum svg_property property) {
	bool is_fill = property == SVG_FILL;
	json_t *layer = copy_without(shape.node, is_fill ? "stroke" : "fill");
	struct svg_element *pattern = svg_style_link(context, property, "pattern");
	struct stroke stroke = { .width = svg_style_length(context, SVG_STROKE_WIDTH), .cap = CAP_SQUARE };
	stroke.miter_limit = svg_style_length(context, SVG_STROKE_MITERLIMIT);
	float margin =
		(is_fill ? 0 : stroke_reach(&stroke)) + (shape.is_estimate ? svg_size(shape.bounds).x / 2 : 0);
	json_t *tiles =
		pattern ? svg_pattern(context, pattern, shape.bounds, bounds_grow(shape.bounds, margin)) : NULL;
	if (tiles) {
		json_t *cover = json_copy(layer);
		svg_set(cover, is_fill ? "fill" : "stroke", json_string("white"));
		svg_set_paint(cover, context, NULL);
		json_array_append_new(layers, svg_clip_to(context->import, tiles, cover));
	}
	json_array_append_new(layers, layer);
}

// Those that paint-order names come first, and then the rest as usual.
static void read_order(const struct svg_context *context, char order[4]) {
	char list[64];
	snprintf(list, sizeof(list), "%.32s fill stroke markers", svg_style(context, SVG_PAINT_ORDER));
	memset(order, 0, 4);
	for (char *rest = list, *word; (word = strtok_r(rest, SVG_SPACES, &rest));) {
		if (svg_has_word("fill stroke markers", word) && !strchr(order, *word)) {
			order[strlen(order)] = *word;
		}
	}
}

json_t *svg_paint_shape(const struct svg_context *context, struct svg_part shape, json_t *markers) {
	bool has_pattern = false;
	for (enum svg_property property = SVG_FILL; property <= SVG_STROKE; property++) {
		has_pattern |= svg_style_link(context, property, "pattern") != NULL;
	}
	char order[4];
	read_order(context, order);
	bool has_both = !svg_style_is(context, SVG_FILL, "none") && !svg_style_is(context, SVG_STROKE, "none");
	bool is_split = has_pattern || (has_both && !strstr(order, "fs") && (markers || !strstr(order, "fms")));
	if (!svg_has_area(shape.bounds) && svg_after_url(svg_style(context, SVG_STROKE))) {
		svg_set(shape.node, "stroke", svg_paint(context, SVG_STROKE, &shape.bounds));
	}
	if (!is_split && !markers) {
		return shape.node;
	}
	json_t *layers = json_array();
	for (const char *step = order; *step; step++) {
		if (*step == 'm') {
			json_array_append_new(layers, markers);
		} else if (is_split) {
			add_layer(context, layers, shape, *step == 'f' ? SVG_FILL : SVG_STROKE);
		} else if (*step == (svg_style_is(context, SVG_STROKE, "none") ? 'f' : 's')) {
			json_array_append_new(layers, shape.node);
		}
	}
	return svg_group(layers);
}
