// Walks the elements, and gives each node what any element may have.
#include <string.h>

#include "rasterd-decode/svg/import.h"

static const struct kind {
	const char *names;
	struct svg_part (*convert)(const struct svg_context *context);
	bool can_clip;
} kinds[] = {
	{ "path rect circle ellipse line polyline polygon", svg_convert_shape, true },
	{ "g a switch", svg_convert_children, false },
	{ "use", svg_convert_use, true },
	{ "text", svg_convert_text, true },
	{ "svg symbol", svg_convert_viewport, false },
	{ "image", svg_convert_image, false },
};

// These draw nothing where they stand.
static const char undrawn_names[] =
	"defs clipPath mask linearGradient radialGradient stop pattern marker filter style view tspan textPath";

static const struct kind *find_kind(const struct svg_context *parent, const struct svg_element *element) {
	for (size_t i = 0; i < LENGTH(kinds); i++) {
		if (svg_is(element, kinds[i].names)) {
			return kinds[i].can_clip || !parent->is_clip ? &kinds[i] : NULL;
		}
	}
	if (*element->name && !svg_is(element, undrawn_names)) {
		svg_skip(parent->document, "<%s> elements", element->name);
	}
	return NULL;
}

// No extension is known, and the reader's language is taken to be English.
bool svg_is_enabled(const struct svg_element *element) {
	const char *languages = svg_attribute(element, "systemLanguage");
	bool is_understood = !languages;
	while (!is_understood && *languages) {
		is_understood = svg_take(&languages, "en") && strchr(SVG_SPACES ",-", *languages);
		languages += strcspn(languages, ",");
		languages += *languages != '\0';
	}
	return is_understood && !svg_attribute(element, "requiredExtensions");
}

static bool is_displayed(const struct svg_element *element) {
	const struct svg_declaration *display = element->declared[SVG_DISPLAY];
	return !display || strcmp(display->value, "none") != 0 || svg_is(element, "symbol");
}

// As in "left 20%" or "bottom right".
static struct point read_origin(const struct svg_context *context, struct bounds bounds) {
	struct svg_scale scale = context->scale;
	bool is_in_box = !svg_style_is(context, SVG_TRANSFORM_BOX, "view-box") && !bounds_is_empty(bounds);
	struct point whole = scale.viewport = is_in_box ? svg_size(bounds) : scale.viewport;
	double x = whole.x / 2, y = whole.y / 2;
	const char *text = svg_style(context, SVG_TRANSFORM_ORIGIN);
	for (enum svg_axis axis = SVG_ACROSS; axis <= SVG_DOWN; axis++) {
		if (svg_take(&text, "left")) {
			x = 0;
		} else if (svg_take(&text, "right")) {
			x = whole.x;
		} else if (svg_take(&text, "top")) {
			y = 0;
		} else if (svg_take(&text, "bottom")) {
			y = whole.y;
		} else if (!svg_take(&text, "center")) {
			svg_take_length(&text, &scale, axis, axis == SVG_ACROSS ? &x : &y);
		}
	}
	return (struct point){ x + (is_in_box ? bounds.left : 0), y + (is_in_box ? bounds.top : 0) };
}

struct matrix svg_own_transform(const struct svg_context *context, struct bounds bounds) {
	struct matrix matrix = MATRIX_IDENTITY;
	if (context->style[SVG_TRANSFORM] && !svg_is(context->element, "symbol")) {
		svg_parse_transform(svg_style(context, SVG_TRANSFORM), &matrix);
		struct point origin = read_origin(context, bounds);
		matrix = matrix_multiply(matrix_translation(origin.x, origin.y),
			matrix_multiply(matrix, matrix_translation(-origin.x, -origin.y)));
	}
	if (svg_is(context->element, "use")) {
		matrix = matrix_multiply(matrix,
			matrix_translation(
				svg_length(context, "x", SVG_ACROSS, 0), svg_length(context, "y", SVG_DOWN, 0)));
	}
	return matrix;
}

void svg_claim_id(const struct svg_context *context, json_t *node) {
	if (!context->is_copy && !context->element->node) {
		context->element->node = json_incref(node);
	}
}

struct svg_part svg_convert(const struct svg_context *parent, struct svg_element *element) {
	svg_spend(parent->document, SVG_ELEMENT_COST + element->size);
	const struct kind *kind =
		svg_is_enabled(element) && !element->is_open ? find_kind(parent, element) : NULL;
	if (!kind) {
		return (struct svg_part){ 0 };
	}
	struct svg_context context = svg_enter(parent, element);
	element->is_open = true;
	struct svg_part part = kind->convert(&context);
	element->is_open = false;
	if (!part.node) {
		return part;
	}
	part.node = svg_apply_filter(&context, part);
	part.node = svg_apply_clip(&context, part);
	part.node = svg_apply_mask(&context, part);
	svg_set_paint(part.node, &context, parent);
	struct matrix transform = svg_own_transform(&context, part.bounds);
	svg_transform(part.node, transform);
	part.bounds = is_displayed(element) ? matrix_apply_bounds(transform, part.bounds) : BOUNDS_EMPTY;
	if (svg_style_share(&context, SVG_OPACITY) < 1) {
		svg_set(part.node, "opacity", svg_number(svg_style_share(&context, SVG_OPACITY)));
	}
	// What is hidden stays, for a client to show.
	if (part.is_hidden || !is_displayed(element)) {
		svg_set(part.node, "visible", json_false());
	}
	svg_claim_id(&context, part.node);
	return part;
}

struct svg_part svg_convert_row(const struct svg_context *context, struct svg_element *first, bool only_one) {
	json_t *nodes = json_array(), *hidden_with_parent = json_array();
	struct svg_part group = { .node = svg_group(nodes), .bounds = BOUNDS_EMPTY };
	group.is_hidden = !svg_style_is(context, SVG_VISIBILITY, "visible");
	for (struct svg_element *child = first; child; child = child->next) {
		struct svg_part part = svg_convert(context, child);
		if (part.node) {
			json_array_append_new(nodes, part.node);
			group.bounds = bounds_union(group.bounds, part.bounds);
			group.is_estimate |= part.is_estimate;
			group.is_hidden &= part.is_hidden || !is_displayed(child);
		}
		if (part.is_hidden && !child->declared[SVG_VISIBILITY] && is_displayed(child)) {
			json_array_append(hidden_with_parent, part.node);
		}
		if (only_one || (part.node && svg_is(context->element, "switch"))) {
			break;
		}
	}
	// Then showing the group is enough to show them.
	for (size_t i = 0; group.is_hidden && i < json_array_size(hidden_with_parent); i++) {
		json_object_del(json_array_get(hidden_with_parent, i), "visible");
	}
	json_decref(hidden_with_parent);
	return group;
}

struct svg_part svg_convert_children(const struct svg_context *context) {
	return svg_convert_row(context, context->element->first_child, false);
}

struct svg_part svg_convert_content(const struct svg_context *context) {
	// It makes several nodes, one of them with every property of paint.
	svg_spend(context->document, 4 * (size_t)SVG_ELEMENT_COST);
	context->element->is_open = true;
	struct svg_part part = svg_convert_children(context);
	context->element->is_open = false;
	svg_set_paint(part.node, context, NULL);
	if (part.is_hidden) {
		json_array_clear(json_object_get(part.node, "children"));
	}
	return part;
}
