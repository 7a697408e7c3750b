// A pattern is drawn tile by tile, so it stays sharp at any size. An image fill from Figma is one tile.
#include <string.h>

#include "rasterd-decode/svg/import.h"

// All the tiles of a file together. Past this, patterns are skipped and the rest is still drawn.
enum { PATTERN_BUDGET = 100000 * SVG_ELEMENT_COST };

static const char *attribute(const struct svg_context *pattern, const char *name) {
	return svg_template_attribute(pattern->document, pattern->element, "pattern", name);
}

static struct bounds read_cell(const struct svg_context *pattern, struct bounds bounds) {
	static const char *const names[] = { "x", "y", "width", "height" };
	bool is_absolute = svg_is_user_space(attribute(pattern, "patternUnits"));
	struct svg_scale scale = pattern->scale;
	scale.viewport = is_absolute ? scale.viewport : (struct point){ 1, 1 };
	double values[4] = { 0 };
	for (size_t i = 0; i < LENGTH(names); i++) {
		svg_parse_length(attribute(pattern, names[i]), &scale, i % 2 ? SVG_DOWN : SVG_ACROSS, &values[i]);
	}
	struct bounds cell = svg_box(values[0], values[1], values[2], values[3]);
	return is_absolute ? cell : matrix_apply_bounds(svg_box_units(bounds), cell);
}

static json_t *draw_tile(
	const struct svg_context *pattern, struct svg_element *source, struct point size, struct bounds bounds) {
	struct bounds tile = svg_box(0, 0, size.x, size.y), view_box;
	struct svg_context content = svg_enter_in_place(pattern, source);
	struct matrix fit = MATRIX_IDENTITY;
	const char *units = attribute(pattern, "patternContentUnits");
	if (svg_parse_view_box(attribute(pattern, "viewBox"), &view_box)) {
		fit = svg_fit(view_box, svg_parse_aspect(attribute(pattern, "preserveAspectRatio")), tile);
	} else if (units && strcmp(units, "objectBoundingBox") == 0) {
		fit = matrix_scaling(svg_size(bounds).x, svg_size(bounds).y);
	}
	return svg_close_viewport(pattern, svg_convert_content(&content).node, tile, fit);
}

static json_t *repeat(struct svg_import *import, json_t *node, int count, double x, double y) {
	if (count == 1) {
		return node;
	}
	json_t *id = svg_define(import, node), *copies = json_array();
	for (int i = 0; i < count; i++) {
		json_t *copy = json_pack("{ss sO}", "type", "use", "node", id);
		json_array_append_new(copies, svg_transform(copy, matrix_translation(i * x, i * y)));
	}
	return svg_group(copies);
}

json_t *svg_pattern(const struct svg_context *context, struct svg_element *pattern, struct bounds bounds,
	struct bounds area) {
	struct svg_context own = svg_enter_in_place(context, pattern);
	struct svg_element *source = svg_template_content(context->document, pattern, "pattern");
	struct bounds cell = read_cell(&own, bounds);
	struct matrix transform = MATRIX_IDENTITY, inverse;
	svg_parse_transform(attribute(&own, "patternTransform"), &transform);
	if (!source || source->is_open || !svg_has_area(cell) ||
		!matrix_invert(matrix_multiply(transform, svg_box_units(cell)), &inverse)) {
		return NULL;
	}
	// In tiles, without those that only rounding reaches.
	area = bounds_grow(matrix_apply_bounds(inverse, area), -1e-4f);
	double left = floorf(area.left), top = floorf(area.top);
	double columns = fmax(ceilf(area.right) - left, 1), rows = fmax(ceilf(area.bottom) - top, 1);
	struct point size = svg_size(cell);
	size_t spent = context->document->cost, nested = context->import->pattern_cost;
	json_t *tile = draw_tile(&own, source, size, bounds);
	nested = context->import->pattern_cost - nested;
	double cost = (columns * rows - 1) * (double)(context->document->cost - spent + nested);
	if (!(cost <= (double)(PATTERN_BUDGET - context->import->pattern_cost))) {
		svg_skip(context->document, "patterns with very many tiles");
		return NULL;
	}
	context->import->pattern_cost += (size_t)cost;
	json_t *row = repeat(context->import, tile, (int)columns, size.x, 0);
	json_t *tiles = repeat(context->import, row, (int)rows, 0, size.y);
	svg_transform(tiles, matrix_translation(cell.left + left * size.x, cell.top + top * size.y));
	return svg_transform(tiles, transform);
}
