#include <string.h>

#include "base/color.h"
#include "rasterd-decode/output.h"
#include "rasterd-decode/svg/import.h"
#include "scene/limits.h"

enum { ENTRY_COST = 32, MAX_TEMPLATES = 32 };

const char *svg_style(const struct svg_context *context, enum svg_property property) {
	return context->style[property] ? context->style[property]->value : svg_initial_value(property);
}

bool svg_style_is(const struct svg_context *context, enum svg_property property, const char *keywords) {
	return svg_has_word(keywords, svg_style(context, property));
}

double svg_style_share(const struct svg_context *context, enum svg_property property) {
	double share = 1;
	svg_parse_share(svg_style(context, property), &share);
	return share;
}

double svg_style_length(const struct svg_context *context, enum svg_property property) {
	double length = 0;
	svg_parse_length(svg_style(context, property), &context->scale, SVG_DIAGONAL, &length);
	return length;
}

void svg_style_color(const struct svg_context *context, enum svg_property property, float rgba[4]) {
	if (!color_parse(svg_style(context, property), rgba)) {
		color_parse(svg_style(context, SVG_COLOR), rgba);
	}
	rgba[3] *= (float)svg_style_share(context, property + 1);
}

struct svg_element *svg_style_link(
	const struct svg_context *context, enum svg_property property, const char *names) {
	struct svg_element *element = svg_find_url(context->document, svg_style(context, property));
	return svg_is(element, names) && !element->is_open ? element : NULL;
}

static double compute_weight(const char *value, double inherited) {
	if (strcmp(value, "bolder") == 0) {
		return inherited < 350 ? 400 : inherited < 550 ? 700 : 900;
	}
	if (strcmp(value, "lighter") == 0) {
		return inherited < 550 ? 100 : inherited < 750 ? 400 : 700;
	}
	double weight = strcmp(value, "bold") == 0 ? 700 : 400;
	svg_parse_number(value, &weight);
	return MIN(weight, 1000);
}

static void keep_only_outline(struct svg_context *context) {
	static const struct svg_declaration solid = { .property = SVG_FILL, .value = "white" };
	for (enum svg_property property = 0; property <= SVG_MARKER_END; property++) {
		context->style[property] = NULL;
	}
	context->style[SVG_OPACITY] = context->style[SVG_MASK] = context->style[SVG_FILTER] = NULL;
	context->style[SVG_FILL] = &solid;
	context->style[SVG_FILL_RULE] = context->style[SVG_CLIP_RULE];
}

struct svg_context svg_enter(const struct svg_context *parent, struct svg_element *element) {
	struct svg_context context = *parent;
	context.element = element;
	context.user = svg_is(parent->element, "use") ? parent->element : NULL;
	if (++context.depth > SVG_MAX_DEPTH) {
		output_failure("the SVG file's references nest more than %d deep", SVG_MAX_DEPTH);
	}
	size_t cost = ENTRY_COST;
	for (enum svg_property property = 0; property < SVG_PROPERTY_COUNT; property++) {
		const struct svg_declaration *own = element->declared[property];
		bool inherits = own ? strcmp(own->value, "inherit") == 0 : property < SVG_FIRST_UNINHERITED;
		context.style[property] = inherits ? parent->style[property] : own;
		cost += context.style[property] ? context.style[property]->length : 0;
		if (!inherits && property == SVG_FONT_SIZE) {
			svg_parse_font_size(
				own->value, parent->scale.font_size, parent->scale.root_font_size, &context.scale.font_size);
		} else if (!inherits && property == SVG_FONT_WEIGHT) {
			context.font_weight = compute_weight(own->value, parent->font_weight);
		}
	}
	svg_spend(context.document, cost + element->size);
	if (!element->parent) {
		context.scale.root_font_size = context.scale.font_size;
	}
	if (context.is_clip) {
		keep_only_outline(&context);
	}
	return context;
}

struct svg_context svg_enter_in_place(const struct svg_context *user, struct svg_element *element) {
	struct svg_context parent =
		element->parent ? svg_enter_in_place(user, element->parent) : svg_outside(user->import, user->scale);
	parent.depth = user->depth;
	parent.is_copy = true;
	parent.is_clip = svg_is(element, "clipPath");
	return svg_enter(&parent, element);
}

struct svg_context svg_outside(struct svg_import *import, struct svg_scale scale) {
	scale.font_size = scale.root_font_size = 16;
	return (struct svg_context){
		.import = import, .document = &import->document, .scale = scale, .font_weight = 400
	};
}

double svg_length(const struct svg_context *context, const char *name, enum svg_axis axis, double fallback) {
	svg_parse_length(svg_attribute(context->element, name), &context->scale, axis, &fallback);
	return fallback;
}

bool svg_is_user_space(const char *units) {
	return units && strcmp(units, "userSpaceOnUse") == 0;
}

struct bounds svg_region(const struct svg_context *context, const char *units_name, struct bounds bounds) {
	bool is_absolute = svg_is_user_space(svg_attribute(context->element, units_name));
	struct svg_context own = *context;
	struct point whole = own.scale.viewport = is_absolute ? own.scale.viewport : (struct point){ 1, 1 };
	struct bounds region = svg_box(svg_length(&own, "x", SVG_ACROSS, -0.1 * whole.x),
		svg_length(&own, "y", SVG_DOWN, -0.1 * whole.y), svg_length(&own, "width", SVG_ACROSS, 1.2 * whole.x),
		svg_length(&own, "height", SVG_DOWN, 1.2 * whole.y));
	return is_absolute ? region : matrix_apply_bounds(svg_box_units(bounds), region);
}

const char *svg_template_attribute(
	struct svg_document *document, const struct svg_element *element, const char *names, const char *name) {
	for (int i = 0; i < MAX_TEMPLATES && svg_is(element, names); i++) {
		svg_spend(document, element->size);
		const char *value = svg_attribute(element, name);
		if (value) {
			return value;
		}
		element = svg_find_href(document, element);
	}
	return NULL;
}

struct svg_element *svg_template_content(
	struct svg_document *document, struct svg_element *element, const char *names) {
	for (int i = 0; i < MAX_TEMPLATES && svg_is(element, names); i++) {
		if (element->first_child) {
			return element;
		}
		element = svg_find_href(document, element);
	}
	return NULL;
}

const char *svg_id(struct svg_document *document, const struct svg_element *element) {
	const char *id = svg_attribute(element, "id");
	if (!id || !*id || (size_t)json_integer_value(json_object_get(document->ids, id)) != element->index) {
		return NULL;
	}
	if (strlen(id) > SCENE_MAX_NAME_LENGTH) {
		svg_skip(document, "ids of more than %d bytes", SCENE_MAX_NAME_LENGTH);
		return NULL;
	}
	return id;
}
