// The choices below are in the order of Cairo's own enumerations.
#include "page.h"

#include <string.h>

static void add_stops(cairo_pattern_t *gradient, const json_t *stops) {
	size_t count = json_array_size(stops);
	for (size_t i = 0; i < count; i++) {
		const json_t *stop = json_array_get(stops, i);
		bool has_offset = json_array_size(stop) == 2;
		double offset =
			has_offset ? json_number_value(json_array_get(stop, 0)) : (double)i / (double)(count - 1);
		vec4 color;
		read_color(has_offset ? json_array_get(stop, 1) : stop, color);
		cairo_pattern_add_color_stop_rgba(gradient, offset, color[0], color[1], color[2], color[3]);
	}
}

static cairo_pattern_t *read_linear(json_t *object) {
	double from[] = { 0, 0 }, to[] = { 0, 1 };
	take_numbers(object, "from", from, 2);
	take_numbers(object, "to", to, 2);
	return cairo_pattern_create_linear(from[0], from[1], to[0], to[1]);
}

static cairo_pattern_t *read_radial(json_t *object) {
	double center[] = { 0.5, 0.5 }, radius = 0.5, focus_radius = 0;
	take_numbers(object, "center", center, 2);
	take_numbers(object, "radius", &radius, 1);
	double focus[] = { center[0], center[1] };
	take_numbers(object, "focus", focus, 2);
	take_numbers(object, "focus_radius", &focus_radius, 1);
	return cairo_pattern_create_radial(focus[0], focus[1], focus_radius, center[0], center[1], radius);
}

static void read_gradient(struct paint *paint, json_t *object) {
	bool is_radial = take_choice(object, "type", (const char *[]){ "linear", "radial", NULL }, 0);
	paint->kind = PAINT_GRADIENT;
	paint->gradient = is_radial ? read_radial(object) : read_linear(object);
	paint->is_in_box_units = take_choice(object, "units", (const char *[]){ "pixels", "box", NULL }, 1);
	int spread = take_choice(
		object, "spread", (const char *[]){ "", "repeat", "reflect", "pad", NULL }, CAIRO_EXTEND_PAD);
	cairo_pattern_set_extend(paint->gradient, spread);
	cairo_matrix_t matrix = take_transform(object);
	cairo_matrix_invert(&matrix);
	cairo_pattern_set_matrix(paint->gradient, &matrix);
	add_stops(paint->gradient, take(object, "stops"));
	refuse_the_rest(object);
}

static void read_paint(struct paint *paint, json_t *value) {
	if (json_is_object(value)) {
		read_gradient(paint, value);
	} else if (json_is_string(value) && strcmp(json_string_value(value), "none") == 0) {
		paint->kind = PAINT_NONE;
	} else if (value) {
		paint->kind = PAINT_COLOR;
		read_color(value, paint->color);
	}
}

cairo_fill_rule_t take_fill_rule(json_t *object, const char *key, cairo_fill_rule_t otherwise) {
	return take_choice(object, key, (const char *[]){ "nonzero", "evenodd", NULL }, otherwise);
}

void style_read(struct style *style, json_t *object) {
	read_paint(&style->fill, take(object, "fill"));
	read_paint(&style->stroke, take(object, "stroke"));
	take_numbers(object, "fill_opacity", &style->fill.opacity, 1);
	take_numbers(object, "stroke_opacity", &style->stroke.opacity, 1);
	style->fill_rule = take_fill_rule(object, "fill_rule", style->fill_rule);
	style->cap =
		take_choice(object, "line_cap", (const char *[]){ "butt", "round", "square", NULL }, style->cap);
	style->join =
		take_choice(object, "line_join", (const char *[]){ "miter", "round", "bevel", NULL }, style->join);
	take_numbers(object, "stroke_width", &style->stroke_width, 1);
	take_numbers(object, "miter_limit", &style->miter_limit, 1);
	take_numbers(object, "dash_offset", &style->dash_offset, 1);
	const json_t *dashes = json_object_get(object, "dash");
	if (dashes) {
		style->dash_count = MIN((int)json_array_size(dashes), MAX_DASHES);
		take_numbers(object, "dash", style->dashes, style->dash_count);
	}
	take_numbers(object, "font_size", &style->font_size, 1);
	style->is_bold =
		take_choice(object, "font_weight", (const char *[]){ "normal", "bold", NULL }, style->is_bold);
}
