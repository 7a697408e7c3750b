#include "page.h"

// Unhinted, as rasterd's text is.
static PangoContext *create_context(void) {
	PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
	cairo_font_options_t *options = cairo_font_options_create();
	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
	cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
	pango_cairo_context_set_font_options(context, options);
	pango_context_set_round_glyph_positions(context, false);
	return context;
}

PangoLayout *text_read(const struct node *node, json_t *object) {
	static PangoContext *context;
	context = context ?: create_context();
	PangoFontDescription *font =
		pango_font_description_from_string(node->style.is_bold ? "sans-serif Bold" : "sans-serif");
	pango_font_description_set_absolute_size(font, node->style.font_size * PANGO_SCALE);
	PangoLayout *layout = pango_layout_new(context);
	pango_layout_set_font_description(layout, font);
	pango_layout_set_text(layout, json_string_value(take(object, "text")), -1);
	if (node->size[0] > 0) {
		pango_layout_set_width(layout, pango_units_from_double(node->size[0]));
		const char *const alignments[] = { "left", "center", "right", NULL };
		pango_layout_set_alignment(layout, take_choice(object, "text_align", alignments, PANGO_ALIGN_LEFT));
	}
	return layout;
}

void text_trace(cairo_t *cairo, PangoLayout *layout) {
	cairo_matrix_t matrix;
	cairo_get_matrix(cairo, &matrix);
	double first = pango_units_to_double(pango_layout_get_baseline(layout));
	PangoLayoutIter *lines = pango_layout_get_iter(layout);
	do {
		PangoRectangle box;
		pango_layout_iter_get_line_extents(lines, NULL, &box);
		double baseline = pango_units_to_double(pango_layout_iter_get_baseline(lines));
		if (matrix.yx == 0) {
			double row = rint(matrix.y0 + matrix.yy * first) + rint(matrix.yy * (baseline - first));
			baseline = (row - matrix.y0) / matrix.yy;
		}
		cairo_move_to(cairo, pango_units_to_double(box.x), baseline);
		pango_cairo_layout_line_path(cairo, pango_layout_iter_get_line_readonly(lines));
	} while (pango_layout_iter_next_line(lines));
	pango_layout_iter_free(lines);
}
