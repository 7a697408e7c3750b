// Clipping paths and masks.
#include "rasterd-decode/svg/import.h"

// Whether it shows all of its inside and no more, as far as its own properties go.
static bool is_plain(const json_t *node) {
	const json_t *opacity = json_object_get(node, "fill_opacity");
	return !json_object_get(node, "clip") && !json_object_get(node, "mask") &&
		!json_object_get(node, "visible") &&
		(!json_object_get(node, "stroke") || svg_has_string(node, "stroke", "none")) &&
		(!opacity || json_number_value(opacity) == 1);
}

json_t *svg_clip_to(struct svg_import *import, json_t *node, json_t *cover) {
	// One path makes a clip, which is quicker to draw than a mask.
	struct matrix matrix = MATRIX_IDENTITY;
	json_t *rule = NULL;
	for (const json_t *inner = cover; inner && is_plain(inner);) {
		matrix = matrix_multiply(matrix, svg_transform_of(inner));
		rule = json_object_get(inner, "fill_rule") ? json_object_get(inner, "fill_rule") : rule;
		if (svg_has_string(inner, "type", "path")) {
			struct path path = { 0 };
			svg_read_path(&import->document, json_string_value(json_object_get(inner, "d")), &path, NULL);
			svg_spend(&import->document, 5 * path.points.count * SVG_NUMBER_COST);
			node = svg_add_effect(node, "clip", svg_path_data(&path, matrix));
			json_object_set(node, "clip_rule", rule);
			path_finish(&path);
			json_decref(cover);
			return node;
		}
		const json_t *children = json_object_get(inner, "children");
		inner = json_array_size(children) == 1 ? json_array_get(children, 0) : NULL;
	}
	node = svg_add_effect(node, "mask", svg_define(import, cover));
	svg_set(node, "mask_mode", json_string("alpha"));
	return node;
}

static struct svg_element *find_effect(
	const struct svg_context *context, enum svg_property property, const char *name) {
	if (!svg_style_is(context, property, "none") && !svg_after_url(svg_style(context, property))) {
		svg_skip(context->document, "CSS shapes and images in place of a <%s>", name);
	}
	return svg_style_link(context, property, name);
}

static struct matrix read_units(const struct svg_context *effect, const char *name, struct svg_part part) {
	if (!svg_attribute_is(effect->element, name, "objectBoundingBox")) {
		return MATRIX_IDENTITY;
	}
	if (part.is_estimate) {
		svg_skip(effect->document, "the exact bounds of text, for a clip or a mask");
	}
	return svg_box_units(svg_has_area(part.bounds) ? part.bounds : (struct bounds){ 0 });
}

json_t *svg_apply_clip(const struct svg_context *context, struct svg_part part) {
	struct svg_element *element = find_effect(context, SVG_CLIP_PATH, "clipPath");
	if (!element) {
		return part.node;
	}
	struct svg_context clip = svg_enter_in_place(context, element);
	json_t *cover = svg_convert_content(&clip).node;
	svg_transform(cover, read_units(&clip, "clipPathUnits", part));
	svg_transform(cover, svg_own_transform(&clip, part.bounds));
	part.node = svg_clip_to(context->import, part.node, cover);
	element->is_open = true;
	part.node = svg_apply_clip(&clip, part);
	element->is_open = false;
	return part.node;
}

json_t *svg_clip_to_region(const struct svg_context *effect, const char *units_name, struct svg_part part) {
	// A guess at the bounds of text might cut it off.
	if (part.is_estimate && !svg_is_user_space(svg_attribute(effect->element, units_name))) {
		return part.node;
	}
	return svg_add_effect(part.node, "clip", svg_rectangle(svg_region(effect, units_name, part.bounds)));
}

json_t *svg_apply_mask(const struct svg_context *context, struct svg_part part) {
	struct svg_element *element = find_effect(context, SVG_MASK, "mask");
	if (!element) {
		return part.node;
	}
	struct svg_context mask = svg_enter_in_place(context, element);
	json_t *cover =
		svg_transform(svg_convert_content(&mask).node, read_units(&mask, "maskContentUnits", part));
	part.node = svg_add_effect(part.node, "mask", svg_define(context->import, cover));
	svg_set(part.node, "mask_mode", json_string(svg_style(&mask, SVG_MASK_TYPE)));
	part.node = svg_clip_to_region(&mask, "maskUnits", part);
	element->is_open = true;
	part.node = svg_apply_mask(&mask, part);
	element->is_open = false;
	return part.node;
}
