#include "frame/artwork.h"

#include <stdlib.h>

#include "frame/ink.h"
#include "frame/layout.h"
#include "frame/viewport.h"
#include "text/text.h"

// How far fitting glyphs to pixels can move them.
enum { TEXT_SNAP = 2 };

bool artwork_add(struct easel *easel, const struct raster_item *item) {
	struct artwork *artwork = &easel->instance->artwork;
	struct area area = area_intersect(rect_area(item->rect), easel->setting.space.clip);
	// Room is made even for what is out of sight, so that coming into sight allocates nothing.
	struct raster_item *added = array_push(&artwork->items, sizeof(*added));
	if (!added) {
		return false;
	}
	if (area_is_empty(area) || !(item->color[3] > 0)) {
		artwork->items.count--;
		return true;
	}
	*added = *item;
	added->rect = area_rect(area);
	artwork->area = area_union(artwork->area, area);
	return true;
}

static bool fill(struct easel *easel, struct shape *shape, struct bounds paint_bounds) {
	const struct style *style = &easel->setting.style;
	if (style->fill.is_none) {
		return true;
	}
	struct raster_item item = { 0 };
	return shape_fill(shape, &item) &&
		ink_apply(easel, INK_FILL, &style->fill, style->fill_opacity, paint_bounds, &item) &&
		artwork_add(easel, &item);
}

static bool stroke_with(struct easel *easel, struct shape *shape, const struct ink *ink, float opacity,
	struct bounds paint_bounds) {
	const struct style *style = &easel->setting.style;
	if (ink->is_none || !(style->stroke_width > 0)) {
		return true;
	}
	const struct stroke pen = {
		.width = style->stroke_width,
		.miter_limit = style->miter_limit,
		.cap = style->line_cap,
		.join = style->line_join,
		.dashes = style->dash ? style->dash->lengths : NULL,
		.dash_count = style->dash ? style->dash->count : 0,
		.dash_offset = style->dash_offset,
	};
	// A level line has no height for a gradient to take shares of.
	if (paint_bounds.left == paint_bounds.right || paint_bounds.top == paint_bounds.bottom) {
		paint_bounds = bounds_grow(paint_bounds, pen.width / 2);
	}
	struct raster_item item = { 0 };
	return shape_stroke(shape, &pen, &item) &&
		ink_apply(easel, INK_STROKE, ink, opacity, paint_bounds, &item) && artwork_add(easel, &item);
}

static bool stroke(struct easel *easel, struct shape *shape, struct bounds paint_bounds) {
	const struct style *style = &easel->setting.style;
	return stroke_with(easel, shape, &style->stroke, style->stroke_opacity, paint_bounds);
}

static struct matrix fit_image(const struct easel *easel) {
	return layout_fit(easel->element->image.picture->size, easel->element->image.fit, easel->layout.box);
}

struct shape artwork_outline(const struct easel *easel, struct figure **figure) {
	const struct element *element = easel->element;
	struct shape shape = shape_rect(easel->layout.box, element->radius, easel->setting.space.matrix, figure);
	if (element->type == ELEMENT_IMAGE) {
		const float *size = element->image.picture->size;
		struct bounds whole =
			matrix_apply_bounds(fit_image(easel), (struct bounds){ 0, 0, size[0], size[1] });
		shape.bounds = bounds_intersect(shape.bounds, whole);
	}
	shape.kind = element->type == ELEMENT_ELLIPSE ? SHAPE_ELLIPSE : SHAPE_RECT;
	shape.is_aliased = !easel->setting.style.antialias;
	return shape;
}

static struct shape path_shape(const struct easel *easel) {
	return (struct shape){
		.kind = SHAPE_PATH,
		.figure = &easel->instance->artwork.figure,
		.matrix = easel->setting.space.matrix,
		.is_even_odd = easel->setting.style.fill_rule == RULE_EVENODD,
		.is_aliased = !easel->setting.style.antialias,
	};
}

// Returns whether it has an inside.
static bool trace(const struct element *element, struct bounds box, struct path *path) {
	if (element->type == ELEMENT_ARC) {
		path_add_arc(path, box, element->arc.start, element->arc.sweep, element->arc.closure);
		return element->arc.closure != ARC_OPEN;
	}
	bool is_closed = element->type == ELEMENT_POLYGON;
	if (element->type == ELEMENT_LINE) {
		path_move(path, (struct point){ element->line.from[0], element->line.from[1] });
		path_line(path, (struct point){ element->line.to[0], element->line.to[1] });
	} else if (element->points.sides > 0) {
		path_add_regular_polygon(path, box, (int)element->points.sides);
	} else {
		path_add_points(path, element->points.list->points, element->points.list->count, is_closed);
	}
	return is_closed;
}

static bool paint_traced(struct easel *easel) {
	const struct style *style = &easel->setting.style;
	const struct bounds box = easel->layout.box;
	struct shape shape = path_shape(easel);
	struct path *path = shape_begin_path(&shape);
	if (!path) {
		return false;
	}
	bool has_inside = trace(easel->element, box, path);
	shape.bounds = path_bounds(path);
	if (!has_inside && style->stroke.is_none) {
		return stroke_with(easel, &shape, &style->fill, style->fill_opacity, box);
	}
	return (!has_inside || fill(easel, &shape, box)) && stroke(easel, &shape, box);
}

static bool paint_path(struct easel *easel) {
	struct shape shape = path_shape(easel);
	shape.path = &easel->element->path->path;
	shape.bounds = easel->element->path->bounds;
	return fill(easel, &shape, shape.bounds) && stroke(easel, &shape, shape.bounds);
}

static bool fill_text(struct easel *easel, const struct text_layout *layout, bool is_stroked) {
	const struct style *style = &easel->setting.style;
	const struct space *space = &easel->setting.space;
	struct artwork *artwork = &easel->instance->artwork;
	struct bounds ink = matrix_apply_bounds(space->matrix, text_layout_ink(layout));
	if (area_is_empty(area_intersect(area_around(bounds_grow(ink, TEXT_SNAP)), space->clip))) {
		return true;
	}
	if (!artwork->text && !(artwork->text = calloc(1, sizeof(*artwork->text)))) {
		return false;
	}
	artwork->text->is_stroked = is_stroked;
	struct raster_item inked = { 0 };
	bool ok = ink_apply(easel, INK_FILL, &style->fill, style->fill_opacity, easel->layout.box, &inked) &&
		text_place(artwork->text, easel->scenery->glyphs, layout, &space->matrix, area_rect(space->clip));
	const struct text_mark *marks = artwork->text->marks.items;
	for (size_t i = 0; ok && i < artwork->text->marks.count; i++) {
		struct raster_item item = marks[i].item;
		if (marks[i].takes_paint) {
			memcpy(item.color, inked.color, sizeof(item.color));
			item.paint = inked.paint;
		} else {
			item.color[3] *= style->fill_opacity;
		}
		ok = artwork_add(easel, &item);
	}
	return ok;
}

static bool paint_text(struct easel *easel) {
	const struct text_layout *layout = easel->element->text->layout;
	if (easel->setting.style.stroke.is_none) {
		return fill_text(easel, layout, false);
	}
	struct shape shape = path_shape(easel);
	struct path *path = shape_begin_path(&shape);
	if (!path) {
		return false;
	}
	text_layout_trace(layout, path);
	shape.bounds = path_bounds(path);
	return fill_text(easel, layout, true) && stroke(easel, &shape, easel->layout.box);
}

static bool paint_image(struct easel *easel) {
	const struct element *element = easel->element;
	if (element->image.picture->drawing) {
		return true;
	}
	const struct raster_paint paint = {
		.kind = RASTER_PAINT_IMAGE,
		.to_surface = matrix_multiply(easel->setting.space.matrix, fit_image(easel)),
		.image = { ink_frame(easel, element->image.picture, element->image.start_ns),
			element->image.filter == FILTER_NEAREST },
	};
	struct raster_item item = { .color = { 1, 1, 1, 1 }, .paint = ink_keep(easel, INK_FILL, &paint) };
	struct shape shape = artwork_outline(easel, &easel->instance->artwork.figure);
	return item.paint && shape_fill(&shape, &item) && artwork_add(easel, &item);
}

static bool paint_element(struct easel *easel) {
	switch (easel->element->type) {
	case ELEMENT_RECT:
	case ELEMENT_ELLIPSE: {
		struct shape shape = artwork_outline(easel, &easel->instance->artwork.figure);
		return fill(easel, &shape, shape.bounds) && stroke(easel, &shape, shape.bounds);
	}
	case ELEMENT_ARC:
	case ELEMENT_LINE:
	case ELEMENT_POLYLINE:
	case ELEMENT_POLYGON:
		return paint_traced(easel);
	case ELEMENT_PATH:
		return paint_path(easel);
	case ELEMENT_TEXT:
		return paint_text(easel);
	case ELEMENT_IMAGE:
		return paint_image(easel);
	case ELEMENT_VIEW:
		return viewport_paint(easel);
	default:
		return true;
	}
}

bool artwork_paint(struct easel *easel) {
	struct artwork *artwork = &easel->instance->artwork;
	artwork_clear(artwork);
	bool ok = paint_element(easel);
	if (artwork->items.count == 0) {
		artwork->period = PERIOD_ALWAYS;
	}
	return ok;
}

void artwork_clear(struct artwork *artwork) {
	artwork->items.count = 0;
	artwork->area = (struct area){ 0 };
	artwork->period = PERIOD_ALWAYS;
}

void artwork_finish(struct artwork *artwork) {
	array_finish(&artwork->items);
	figure_destroy(artwork->figure);
	free(artwork->paints);
	if (artwork->text) {
		text_placement_finish(artwork->text);
		free(artwork->text);
	}
	viewport_destroy(artwork->viewport);
}
