#include "frame/page/artwork.h"

#include <stdlib.h>

#include "frame/page/ink.h"
#include "frame/page/layout.h"
#include "frame/page/marquee.h"
#include "frame/page/viewport.h"
#include "text/text.h"

// How far fitting glyphs to pixels can move them.
enum { TEXT_SNAP = 2 };

bool artwork_add(struct draft *draft, const struct raster_item *item) {
	struct artwork *artwork = &draft->instance->artwork;
	struct area area = area_intersect(rect_area(item->rect), draft->setting.space.clip);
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

// A paint has no edge of its own, so where a contained picture does not cover the item, that is cut.
static bool add_inked(struct draft *draft, const struct ink *ink, struct raster_item item) {
	const struct paint *paint = ink->paint;
	if (!item.paint || !paint->picture || paint->fit != FIT_CONTAIN || !(item.color[3] > 0)) {
		return artwork_add(draft, &item);
	}
	const struct matrix matrix = item.paint->to_surface;
	const struct bounds edge = matrix_apply_bounds(matrix, path_bounds(&paint->edge));
	if (only_scales_and_moves(matrix)) {
		item.rect = area_rect(area_intersect(rect_area(item.rect), area_nearest(edge)));
		return artwork_add(draft, &item);
	}
	const struct raster_item masked[] = {
		{ .kind = RASTER_ITEM_BEGIN_GROUP, .group.opacity = 1 },
		item,
		{ .kind = RASTER_ITEM_BEGIN_MASK },
		{ .kind = RASTER_ITEM_PATH,
			.color = { 1, 1, 1 },
			.path = { .path = &paint->edge, .matrix = matrix } },
		{ .kind = RASTER_ITEM_END_GROUP },
	};
	bool ok = true;
	for (size_t i = 0; ok && i < LENGTH(masked); i++) {
		struct raster_item step = masked[i];
		step.rect = item.rect;
		step.color[3] = step.paint ? step.color[3] : 1; // or it would be left out
		ok = artwork_add(draft, &step);
	}
	return ok;
}

static bool fill(struct draft *draft, struct shape *shape, struct bounds paint_bounds) {
	const struct style *style = &draft->setting.style;
	if (style->fill.is_none) {
		return true;
	}
	struct raster_item item = { 0 };
	return shape_fill(shape, &item) &&
		ink_apply(draft, INK_FILL, &style->fill, style->fill_opacity, paint_bounds, &item) &&
		add_inked(draft, &style->fill, item);
}

struct stroke artwork_pen(const struct style *style) {
	return (struct stroke){
		.width = style->stroke_width,
		.miter_limit = style->miter_limit,
		.cap = style->line_cap,
		.join = style->line_join,
		.dashes = style->dash ? style->dash->lengths : NULL,
		.dash_count = style->dash ? style->dash->count : 0,
		.dash_offset = style->dash_offset,
	};
}

static bool stroke_with(struct draft *draft, struct shape *shape, const struct ink *ink, float opacity,
	struct bounds paint_bounds) {
	const struct style *style = &draft->setting.style;
	if (ink->is_none || !(style->stroke_width > 0)) {
		return true;
	}
	const struct stroke pen = artwork_pen(style);
	// A level line has no height for a gradient to take shares of.
	if (paint_bounds.left == paint_bounds.right || paint_bounds.top == paint_bounds.bottom) {
		paint_bounds = bounds_grow(paint_bounds, pen.width / 2);
	}
	struct raster_item item = { 0 };
	return shape_stroke(shape, &pen, &item) &&
		ink_apply(draft, INK_STROKE, ink, opacity, paint_bounds, &item) && add_inked(draft, ink, item);
}

static bool stroke(struct draft *draft, struct shape *shape, struct bounds paint_bounds) {
	const struct style *style = &draft->setting.style;
	return stroke_with(draft, shape, &style->stroke, style->stroke_opacity, paint_bounds);
}

static struct matrix fit_image(const struct draft *draft) {
	return layout_fit(draft->element->image.picture->size, draft->element->image.fit, draft->layout.box);
}

struct shape artwork_outline(const struct draft *draft, struct figure **figure) {
	const struct element *element = draft->element;
	struct shape shape = shape_rect(draft->layout.box, element->radius, draft->setting.space.matrix, figure);
	if (element->type == ELEMENT_IMAGE) {
		const float *size = element->image.picture->size;
		struct bounds whole =
			matrix_apply_bounds(fit_image(draft), (struct bounds){ 0, 0, size[0], size[1] });
		shape.bounds = bounds_intersect(shape.bounds, whole);
	}
	shape.kind = element->type == ELEMENT_ELLIPSE ? SHAPE_ELLIPSE : SHAPE_RECT;
	shape.is_aliased = !draft->setting.style.antialias;
	return shape;
}

static struct shape path_shape(const struct draft *draft) {
	return (struct shape){
		.kind = SHAPE_PATH,
		.figure = &draft->instance->artwork.figure,
		.matrix = draft->setting.space.matrix,
		.is_even_odd = draft->setting.style.fill_rule == RULE_EVENODD,
		.is_aliased = !draft->setting.style.antialias,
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

static bool paint_traced(struct draft *draft) {
	const struct style *style = &draft->setting.style;
	const struct bounds box = draft->layout.box;
	struct shape shape = path_shape(draft);
	struct path *path = shape_begin_path(&shape);
	if (!path) {
		return false;
	}
	bool has_inside = trace(draft->element, box, path);
	shape.bounds = path_bounds(path);
	if (!has_inside && style->stroke.is_none) {
		return stroke_with(draft, &shape, &style->fill, style->fill_opacity, box);
	}
	return (!has_inside || fill(draft, &shape, box)) && stroke(draft, &shape, box);
}

static bool paint_path(struct draft *draft) {
	struct shape shape = path_shape(draft);
	shape.path = &draft->element->path->path;
	shape.bounds = draft->element->path->bounds;
	return fill(draft, &shape, shape.bounds) && stroke(draft, &shape, shape.bounds);
}

static bool fill_text(struct draft *draft, const struct text_layout *layout, int copy, double shift) {
	const struct style *style = &draft->setting.style;
	const struct area clip = draft->setting.space.clip;
	struct matrix matrix = draft->setting.space.matrix;
	matrix.e += matrix.a * shift;
	matrix.f += matrix.b * shift;
	struct bounds ink = matrix_apply_bounds(matrix, text_layout_ink(layout));
	if (area_is_empty(area_intersect(area_around(bounds_grow(ink, TEXT_SNAP)), clip))) {
		return true;
	}
	struct artwork *artwork = &draft->instance->artwork;
	if (!artwork->text && !(artwork->text = calloc(MARQUEE_COPIES, sizeof(*artwork->text)))) {
		return false;
	}
	struct text_placement *placement = &artwork->text[copy];
	placement->is_stroked = !style->stroke.is_none;
	struct raster_item inked = { 0 };
	bool ok = ink_apply(draft, INK_FILL, &style->fill, style->fill_opacity, draft->layout.box, &inked) &&
		text_place(placement, draft->scenery->glyphs, layout, &matrix, area_rect(clip));
	const struct text_mark *marks = placement->marks.items;
	for (size_t i = 0; ok && i < placement->marks.count; i++) {
		struct raster_item item = marks[i].item;
		if (marks[i].takes_paint) {
			memcpy(item.color, inked.color, sizeof(item.color));
			item.paint = inked.paint;
		} else {
			item.color[3] *= style->fill_opacity;
		}
		ok = marks[i].takes_paint ? add_inked(draft, &style->fill, item) : artwork_add(draft, &item);
	}
	return ok;
}

static bool stroke_text(
	struct draft *draft, const struct text_layout *layout, int copies, const double *shifts) {
	struct shape shape = path_shape(draft);
	struct path *path = shape_begin_path(&shape);
	if (!path) {
		return false;
	}
	for (int copy = 0; copy < copies; copy++) {
		size_t first = path->points.count;
		text_layout_trace(layout, path);
		for (size_t i = first; shifts[copy] != 0 && i < path->points.count; i++) {
			((struct point *)path->points.items)[i].x += (float)shifts[copy];
		}
	}
	shape.bounds = path_bounds(path);
	return stroke(draft, &shape, draft->layout.box);
}

static bool paint_text(struct draft *draft) {
	const struct text_layout *layout = draft->element->text->layout;
	double shifts[MARQUEE_COPIES];
	const int copies = marquee_plan(draft, shifts);
	bool ok = true;
	for (int copy = 0; ok && copy < copies; copy++) {
		ok = fill_text(draft, layout, copy, shifts[copy]);
	}
	return ok && (draft->setting.style.stroke.is_none || stroke_text(draft, layout, copies, shifts));
}

static bool paint_image(struct draft *draft) {
	const struct element *element = draft->element;
	if (element->image.picture->drawing) {
		return true;
	}
	const struct raster_paint paint = {
		.kind = RASTER_PAINT_IMAGE,
		.to_surface = matrix_multiply(draft->setting.space.matrix, fit_image(draft)),
		.image = { ink_frame(draft, element->image.picture, element->image.start_ns),
			element->image.filter == FILTER_NEAREST },
	};
	struct raster_item item = { .color = { 1, 1, 1, 1 }, .paint = ink_keep(draft, INK_FILL, &paint) };
	struct shape shape = artwork_outline(draft, &draft->instance->artwork.figure);
	return item.paint && shape_fill(&shape, &item) && artwork_add(draft, &item);
}

static bool paint_element(struct draft *draft) {
	switch (draft->element->type) {
	case ELEMENT_RECT:
	case ELEMENT_ELLIPSE: {
		struct shape shape = artwork_outline(draft, &draft->instance->artwork.figure);
		return fill(draft, &shape, shape.bounds) && stroke(draft, &shape, shape.bounds);
	}
	case ELEMENT_ARC:
	case ELEMENT_LINE:
	case ELEMENT_POLYLINE:
	case ELEMENT_POLYGON:
		return paint_traced(draft);
	case ELEMENT_PATH:
		return paint_path(draft);
	case ELEMENT_TEXT:
		return paint_text(draft);
	case ELEMENT_IMAGE:
		return paint_image(draft);
	case ELEMENT_VIEW:
		return viewport_paint(draft);
	default:
		return true;
	}
}

bool artwork_paint(struct draft *draft) {
	struct artwork *artwork = &draft->instance->artwork;
	artwork_clear(artwork);
	bool ok = paint_element(draft);
	// A marquee may be in the gap between its copies.
	if (artwork->items.count == 0 &&
		(!marquee_runs(draft->element) || area_is_empty(draft->setting.space.clip))) {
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
	for (int copy = 0; artwork->text && copy < MARQUEE_COPIES; copy++) {
		text_placement_finish(&artwork->text[copy]);
	}
	free(artwork->text);
	viewport_destroy(artwork->viewport);
}
