// Filters that come down to a blur, shadows and a backdrop. Each primitive is worked out on a description of
// its input, not on pixels.
#include <string.h>

#include "rasterd-decode/svg/import.h"

enum { MAX_LAYERS = 6, MAX_RESULTS = 64 };

struct layer {
	enum { GRAPHIC, SILHOUETTE, FLOOD } kind;
	double x, y, blur;
	float color[4]; // of the last two kinds
};

// Layers from the bottom.
struct picture {
	struct layer layers[MAX_LAYERS];
	size_t count;
	const char *name;
};

struct filter {
	struct picture results[MAX_RESULTS]; // the first is the source
	size_t count;
	struct point unit;
	struct svg_context primitive;
};

static double number(const struct filter *filter, const char *name, double fallback) {
	svg_parse_number(svg_attribute(filter->primitive.element, name), &fallback);
	return fallback;
}

static struct picture find_input(
	const struct filter *filter, const struct svg_element *element, const char *slot) {
	if (svg_attribute_is(element, slot, "SourceAlpha")) {
		return (struct picture){ { { SILHOUETTE, .color = { 0, 0, 0, 1 } } }, .count = 1 };
	}
	for (size_t i = filter->count; i-- > 0;) {
		if (filter->results[i].name && svg_attribute_is(element, slot, filter->results[i].name)) {
			return filter->results[i];
		}
	}
	return filter->results[filter->count - 1];
}

static bool lay_over(struct picture *below, struct picture above) {
	for (size_t i = 0; i < above.count; i++) {
		if (below->count == MAX_LAYERS) {
			return false;
		}
		below->layers[below->count++] = above.layers[i];
	}
	return true;
}

static void blur_and_move(const struct filter *filter, struct picture *picture, double fallback) {
	const char *text = svg_attribute(filter->primitive.element, "stdDeviation");
	double across = fallback, down;
	if (!text || !svg_take_number(&text, &across) || !svg_take_number(&text, &down)) {
		down = across;
	}
	across = fmax(across * filter->unit.x, 0), down = fmax(down * filter->unit.y, 0);
	if (fabs(across - down) > 0.1 * across) {
		svg_skip(filter->primitive.document, "blurs that differ across and down");
	}
	for (struct layer *layer = picture->layers; layer < picture->layers + picture->count; layer++) {
		layer->blur = hypot(layer->blur, (across + down) / 2);
		layer->x += number(filter, "dx", fallback) * filter->unit.x;
		layer->y += number(filter, "dy", fallback) * filter->unit.y;
	}
}

static bool tint(struct picture *picture, const float color[4]) {
	struct layer *layer = picture->layers;
	float alpha = layer->kind == GRAPHIC ? 1 : layer->color[3];
	memcpy(layer->color, color, sizeof(layer->color));
	layer->color[3] = fminf(color[3] * alpha, 1);
	layer->kind = layer->kind == FLOOD ? FLOOD : SILHOUETTE;
	return picture->count == 1;
}

static float encode_srgb(double linear) {
	return (float)(linear > 0.0031308 ? 1.055 * pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear);
}

// Only a matrix that changes nothing, as in Illustrator's masks, or that makes one colour of everything.
static bool apply_matrix(const struct filter *filter, struct picture *picture) {
	const char *text = svg_attribute(filter->primitive.element, "values");
	const struct layer *layer = picture->layers;
	bool is_black = layer->kind != GRAPHIC && layer->color[0] + layer->color[1] + layer->color[2] == 0;
	bool is_identity = true, is_flat = true;
	double m[4][5];
	for (int row = 0; row < 4; row++) {
		for (int column = 0; column < 5; column++) {
			if (!text || !svg_take_number(&text, &m[row][column])) {
				return false;
			}
			is_identity &= m[row][column] == (row == column);
			is_flat &= m[row][column] == 0 || column == (row < 3 ? 4 : 3) || (is_black && column < 3);
		}
	}
	bool is_linear = !svg_style_is(&filter->primitive, SVG_COLOR_INTERPOLATION_FILTERS, "srgb auto");
	float color[4] = { [3] = (float)fmax(m[3][3], 0) };
	for (int i = 0; i < 3; i++) {
		color[i] = CLAMP(is_linear ? encode_srgb(m[i][4]) : (float)m[i][4], 0, 1);
	}
	return is_identity || (is_flat && tint(picture, color));
}

// Only one that fades a shadow.
static bool apply_transfer(const struct svg_element *element, struct picture *picture) {
	const struct svg_element *function = element->first_child;
	if (!svg_is(function, "feFuncA") || function->next || !svg_attribute_is(function, "type", "linear")) {
		return false;
	}
	double slope = 1;
	svg_parse_number(svg_attribute(function, "slope"), &slope);
	picture->layers->color[3] = (float)CLAMP(picture->layers->color[3] * slope, 0, 1);
	return picture->count == 1 && picture->layers->kind != GRAPHIC;
}

static bool combine(const struct filter *filter, const struct svg_element *element, struct picture *picture) {
	struct picture first = *picture;
	*picture = find_input(filter, element, "in2");
	const char *mode = svg_attribute(element, svg_is(element, "feBlend") ? "mode" : "operator");
	if (!mode || svg_has_word("over normal", mode)) {
		return lay_over(picture, first);
	}
	if (strcmp(mode, "in") == 0) {
		return first.count == 1 && first.layers->kind == FLOOD && tint(picture, first.layers->color);
	}
	// Figma cuts the shape out of its shadow, which shows only if the shape is translucent.
	bool is_cut_out = strcmp(mode, "out") == 0 && picture->count == 1 && picture->layers->blur == 0 &&
		picture->layers->x == 0 && picture->layers->y == 0 && first.layers->kind == SILHOUETTE;
	*picture = first;
	return is_cut_out;
}

// Returns false if the result has no description.
static bool run_primitive(const struct filter *filter, struct picture *picture) {
	const struct svg_element *element = filter->primitive.element;
	struct picture input = *picture = find_input(filter, element, "in");
	struct layer flood = { .kind = FLOOD };
	svg_style_color(&filter->primitive, SVG_FLOOD_COLOR, flood.color);
	bool is_known = true;
	if (svg_is(element, "feFlood")) {
		*picture = (struct picture){ { flood }, .count = flood.color[3] > 0 };
	} else if (svg_is(element, "feGaussianBlur feOffset")) {
		blur_and_move(filter, picture, 0);
	} else if (svg_is(element, "feDropShadow")) {
		blur_and_move(filter, picture, 2);
		is_known = tint(picture, flood.color) && lay_over(picture, input);
	} else if (svg_is(element, "feMerge")) {
		picture->count = 0;
		for (const struct svg_element *child = element->first_child; child && is_known; child = child->next) {
			svg_spend(filter->primitive.document, SVG_ELEMENT_COST);
			is_known = lay_over(picture, find_input(filter, child, "in"));
		}
	} else if (svg_is(element, "feMorphology") && input.layers->kind == SILHOUETTE) {
		svg_skip(filter->primitive.document, "the spread of shadows");
	} else {
		is_known = (svg_is(element, "feColorMatrix") && apply_matrix(filter, picture)) ||
			(svg_is(element, "feComponentTransfer") && apply_transfer(element, picture)) ||
			(svg_is(element, "feComposite feBlend") && combine(filter, element, picture));
	}
	return is_known;
}

static bool has_graphic_on_top(const struct picture *picture) {
	for (size_t i = 0; i < picture->count; i++) {
		if ((picture->layers[i].kind == GRAPHIC) != (i + 1 == picture->count)) {
			return false;
		}
	}
	return picture->count > 0;
}

static bool run_filter(const struct svg_context *context, struct bounds bounds, struct picture *result) {
	struct filter *filter = svg_allocate(sizeof(*filter));
	filter->results[filter->count++] = *result = (struct picture){ .count = 1, .name = "SourceGraphic" };
	bool is_relative = svg_attribute_is(context->element, "primitiveUnits", "objectBoundingBox");
	filter->unit = is_relative ? svg_size(bounds) : (struct point){ 1, 1 };
	struct svg_element *source = svg_template_content(context->document, context->element, "filter");
	struct svg_element *child = source ? source->first_child : NULL;
	for (; child && filter->count < MAX_RESULTS; child = child->next) {
		filter->primitive = svg_enter(context, child);
		if (!run_primitive(filter, result)) {
			break;
		}
		result->name = svg_attribute(child, "result");
		filter->results[filter->count++] = *result;
	}
	free(filter);
	if (child) {
		svg_skip(context->document, "filters with <%s>", child->name);
	} else if (!has_graphic_on_top(result)) {
		svg_skip(context->document, "filters other than blurs and drop shadows");
	}
	return !child && has_graphic_on_top(result);
}

static json_t *lay_on_flood(json_t *node, struct bounds region, const float color[4]) {
	region = svg_has_area(region) ? region : (struct bounds){ 0 };
	json_t *flood = json_pack("{ss ss si so so}", "type", "rect", "stroke", "none", "fill_opacity", 1, "fill",
		svg_color(color), "size", SVG_NUMBERS(svg_size(region).x, svg_size(region).y));
	return svg_group(
		json_pack("[oo]", svg_transform(flood, matrix_translation(region.left, region.top)), node));
}

json_t *svg_apply_filter(const struct svg_context *context, struct svg_part part) {
	const char *rest = svg_after_url(svg_style(context, SVG_FILTER));
	if (rest ? *rest : !svg_style_is(context, SVG_FILTER, "none")) {
		svg_skip(context->document, "CSS filter functions and lists");
	}
	struct svg_element *element = svg_style_link(context, SVG_FILTER, "filter");
	if (!element) {
		return part.node;
	}
	struct svg_context filter = svg_enter_in_place(context, element);
	struct picture picture;
	if (!run_filter(&filter, part.bounds, &picture)) {
		return part.node;
	}
	struct layer top = picture.layers[--picture.count];
	if (top.blur > 0) {
		part.node = svg_add_effect(part.node, "blur", svg_number(top.blur));
	}
	while (picture.count > 0) {
		struct layer layer = picture.layers[--picture.count];
		if (layer.kind == FLOOD) {
			part.node = lay_on_flood(part.node, svg_region(&filter, "filterUnits", part.bounds), layer.color);
			continue;
		}
		json_t *shadow = json_pack("{so so so}", "offset", SVG_NUMBERS(layer.x - top.x, layer.y - top.y),
			"blur", svg_number(sqrt(fmax(layer.blur * layer.blur - top.blur * top.blur, 0))), "color",
			svg_color(layer.color));
		part.node = svg_add_effect(part.node, "shadow", shadow);
	}
	svg_transform(part.node, matrix_translation(top.x, top.y));
	return svg_clip_to_region(&filter, "filterUnits", part);
}
