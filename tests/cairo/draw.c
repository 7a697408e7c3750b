#include "page.h"

struct painter {
	cairo_t *cairo;
	double time;
	enum quality quality;
};

static double value_at(const struct track *track, int axis, double time) {
	double share = track->duration > 0 ? time / track->duration : 0;
	share = track->repeats ? fmod(share, 1) : fmin(share, 1);
	return track->from[axis] + (track->to[axis] - track->from[axis]) * share;
}

static void place(cairo_t *cairo, const struct node *node, double time) {
	const struct track *tracks = node->tracks;
	double x = node->origin[0], y = node->origin[1], degree = M_PI / 180;
	cairo_matrix_transform_point(&node->transform, &x, &y);
	cairo_matrix_t matrix;
	cairo_matrix_init_translate(
		&matrix, value_at(&tracks[POSITION], 0, time) + x, value_at(&tracks[POSITION], 1, time) + y);
	cairo_matrix_rotate(&matrix, value_at(&tracks[ROTATION], 0, time) * degree);
	cairo_matrix_t shear = { 1, tan(node->shear[1] * degree), tan(node->shear[0] * degree), 1, 0, 0 };
	cairo_matrix_multiply(&matrix, &shear, &matrix);
	cairo_matrix_scale(&matrix, value_at(&tracks[SCALE], 0, time), value_at(&tracks[SCALE], 1, time));
	cairo_matrix_translate(&matrix, -x, -y);
	cairo_matrix_multiply(&matrix, &node->transform, &matrix);
	cairo_transform(cairo, &matrix);
}

static void set_paint(cairo_t *cairo, const struct paint *paint, struct box box, double opacity) {
	opacity *= paint->opacity;
	if (paint->kind == PAINT_COLOR) {
		cairo_set_source_rgba(
			cairo, paint->color[0], paint->color[1], paint->color[2], paint->color[3] * opacity);
		return;
	}
	if (opacity < 1) {
		errx(1, "unsupported scene: a gradient with an opacity of its own");
	}
	cairo_matrix_t matrix;
	cairo_get_matrix(cairo, &matrix);
	if (paint->is_in_box_units) {
		cairo_transform(
			cairo, &(cairo_matrix_t){ box.right - box.left, 0, 0, box.bottom - box.top, box.left, box.top });
	}
	cairo_set_source(cairo, paint->gradient);
	cairo_set_matrix(cairo, &matrix);
}

static bool is_in_sight(cairo_t *cairo, const struct node *node) {
	struct box clip, box = node->bounds;
	cairo_clip_extents(cairo, &clip.left, &clip.top, &clip.right, &clip.bottom);
	double reach = node->style.stroke_width * fmax(node->style.miter_limit / 2, 1);
	return box.right + reach > clip.left && box.left - reach < clip.right && box.bottom + reach > clip.top &&
		box.top - reach < clip.bottom;
}

static void draw_shape(cairo_t *cairo, const struct node *node, double opacity) {
	const struct style *style = &node->style;
	cairo_append_path(cairo, node->path);
	if (node->has_inside && style->fill.kind != PAINT_NONE) {
		set_paint(cairo, &style->fill, node->bounds, opacity);
		cairo_set_fill_rule(cairo, style->fill_rule);
		cairo_fill_preserve(cairo);
	}
	const struct paint *stroke =
		node->has_inside || style->stroke.kind != PAINT_NONE ? &style->stroke : &style->fill;
	if (stroke->kind != PAINT_NONE) {
		set_paint(cairo, stroke, node->bounds, opacity);
		cairo_set_line_width(cairo, style->stroke_width);
		cairo_set_line_cap(cairo, style->cap);
		cairo_set_line_join(cairo, style->join);
		cairo_set_miter_limit(cairo, style->miter_limit);
		cairo_set_dash(cairo, style->dashes, style->dash_count, style->dash_offset);
		cairo_stroke_preserve(cairo);
	}
	cairo_new_path(cairo);
}

static void draw_text(const struct painter *painter, const struct node *node, double opacity) {
	set_paint(painter->cairo, &node->style.fill, node->bounds, opacity);
	if (painter->quality == QUALITY_FAST) {
		pango_cairo_show_layout(painter->cairo, node->layout);
	} else {
		text_trace(painter->cairo, node->layout);
		cairo_set_fill_rule(painter->cairo, CAIRO_FILL_RULE_WINDING);
		cairo_fill(painter->cairo);
	}
}

static void draw_image(cairo_t *cairo, const struct node *node, double opacity) {
	cairo_save(cairo);
	cairo_rectangle(cairo, 0, 0, node->size[0], node->size[1]);
	cairo_clip(cairo);
	cairo_set_source(cairo, node->image);
	cairo_paint_with_alpha(cairo, opacity);
	cairo_restore(cairo);
}

static void draw_node(const struct painter *painter, const struct node *node);

static void draw_content(const struct painter *painter, const struct node *node, double opacity) {
	if (node->path && is_in_sight(painter->cairo, node)) {
		draw_shape(painter->cairo, node, opacity);
	} else if (node->layout) {
		draw_text(painter, node, opacity);
	} else if (node->image) {
		draw_image(painter->cairo, node, opacity);
	}
	for (size_t i = 0; i < node->child_count; i++) {
		draw_node(painter, &node->children[i]);
	}
}

// If so, it fades without a surface of its own.
static bool is_one_coat(const struct node *node) {
	const struct style *style = &node->style;
	return node->child_count == 0 && style->fill.kind + style->stroke.kind == PAINT_NONE + PAINT_COLOR;
}

static void draw_node(const struct painter *painter, const struct node *node) {
	cairo_t *cairo = painter->cairo;
	double opacity = value_at(&node->tracks[OPACITY], 0, painter->time);
	cairo_save(cairo);
	place(cairo, node, painter->time);
	if (node->clip) {
		cairo_append_path(cairo, node->clip);
		cairo_set_fill_rule(cairo, node->clip_rule);
		cairo_clip(cairo);
	}
	bool is_clipped_whole = node->clip && painter->quality == QUALITY_EXACT;
	if (!is_clipped_whole && (opacity == 1 || is_one_coat(node))) {
		draw_content(painter, node, opacity);
	} else {
		cairo_push_group(cairo);
		cairo_reset_clip(cairo); // or it would apply twice
		draw_content(painter, node, 1);
		cairo_pop_group_to_source(cairo);
		cairo_paint_with_alpha(cairo, opacity);
	}
	cairo_restore(cairo);
}

static void fit_page(cairo_t *cairo, const double size[2], double width, double height) {
	double scale = fmin(width / size[0], height / size[1]);
	cairo_transform(cairo,
		&(cairo_matrix_t){
			scale, 0, 0, scale, (width - size[0] * scale) / 2, (height - size[1] * scale) / 2 });
	cairo_rectangle(cairo, 0, 0, size[0], size[1]);
	cairo_clip(cairo);
}

void page_draw(const struct page *page, cairo_surface_t *surface, double time, enum quality quality) {
	cairo_t *cairo = cairo_create(surface);
	// A page with no background starts with a picture that covers it.
	if (page->background[3] > 0) {
		cairo_set_source_rgb(cairo, page->background[0], page->background[1], page->background[2]);
		cairo_paint(cairo);
	}
	if (page->size[0] > 0) {
		fit_page(cairo, page->size, cairo_image_surface_get_width(surface),
			cairo_image_surface_get_height(surface));
	}
	draw_content(&(struct painter){ cairo, time, quality }, &page->root, 1);
	if (cairo_status(cairo)) {
		errx(1, "%s", cairo_status_to_string(cairo_status(cairo)));
	}
	cairo_destroy(cairo);
}
