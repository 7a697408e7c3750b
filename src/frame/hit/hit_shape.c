#include "frame/hit/hit_shape.h"

#include "frame/page/artwork.h"
#include "frame/page/layout.h"
#include "frame/page/wrapping.h"

struct matrix hit_matrix(const struct instance *instance) {
	return layout_matrix(instance, instance->box);
}

static bool is_within(struct bounds box, struct point at) {
	return box.left <= at.x && at.x < box.right && box.top <= at.y && at.y < box.bottom;
}

bool hit_area(struct area area, struct point at) {
	return is_within((struct bounds){ area.left, area.top, area.right, area.bottom }, at);
}

bool hit_box(const struct instance *instance, struct point at) {
	struct matrix to_own;
	return matrix_invert(hit_matrix(instance), &to_own) && is_within(instance->box, matrix_apply(to_own, at));
}

// In the box, shrunk by `inset` all round.
static bool is_in_rounded_box(const struct raster_rounded_box *box, float inset, struct point at) {
	const struct bounds bounds = bounds_grow(box->bounds, -inset);
	for (int corner = 0; corner < 4; corner++) {
		const float radius = box->radii[corner] - inset;
		const float across = radius - (corner == 1 || corner == 2 ? bounds.right - at.x : at.x - bounds.left);
		const float down = radius - (corner >= 2 ? bounds.bottom - at.y : at.y - bounds.top);
		if (across > 0 && down > 0 && hypotf(across, down) > radius) {
			return false;
		}
	}
	return is_within(bounds, at);
}

// How many times the outline's polygons go round the origin.
static int winding_at_origin(const struct outline *outline) {
	const struct point *points = outline->points.items;
	const uint32_t *ends = outline->ends.items;
	int winding = 0;
	for (size_t run = 0, start = 0; run < outline->ends.count; start = ends[run++]) {
		for (size_t i = start, before = ends[run] - 1; i < ends[run]; before = i++) {
			const struct point from = points[before];
			const struct point to = points[i];
			const double side = (double)from.x * to.y - (double)to.x * from.y;
			winding += (from.y <= 0 && to.y > 0 && side > 0) - (from.y > 0 && to.y <= 0 && side < 0);
		}
	}
	return winding;
}

// The outline is made for one pixel, so the rest of a long path costs little.
static bool is_in_path(const struct raster_path *shape, struct point at) {
	const struct matrix matrix = matrix_multiply(matrix_translation(-at.x, -at.y), shape->matrix);
	const struct bounds pixel = { 0, 0, 1, 1 };
	struct outline outline = { 0 };
	bool is_traced = shape->stroke ? outline_stroke(&outline, shape->path, shape->stroke, &matrix, pixel)
								   : outline_fill(&outline, shape->path, &matrix, pixel);
	int winding = is_traced ? winding_at_origin(&outline) : 0;
	outline_finish(&outline);
	return shape->is_even_odd ? winding % 2 != 0 : winding != 0;
}

static bool is_on_item(const struct raster_item *item, struct point at) {
	if (!hit_area(rect_area(item->rect), at)) {
		return false;
	}
	if (item->kind == RASTER_ITEM_BOX) {
		const struct raster_rounded_box *box = &item->box;
		return is_in_rounded_box(box, 0, at) && !(box->border > 0 && is_in_rounded_box(box, box->border, at));
	}
	return item->kind != RASTER_ITEM_PATH || is_in_path(&item->path, at);
}

bool hit_clip(const struct instance *instance, struct point at) {
	return !instance->is_wrapped || !instance->wrapping->has_clip ||
		is_on_item(&instance->wrapping->clip, at);
}

static bool is_on_artwork(const struct artwork *artwork, struct point at) {
	const struct raster_item *items = artwork->items.items;
	for (size_t i = 0; i < artwork->items.count; i++) {
		if (is_on_item(&items[i], at)) {
			return true;
		}
	}
	return false;
}

static bool needs_repainting(const struct ink *ink, float opacity) {
	return !ink->is_none && (ink->paint || !(ink->color[3] * opacity > 0));
}

static struct ink solid(struct ink ink) {
	return (struct ink){ .color = { 1, 1, 1, 1 }, .is_none = ink.is_none };
}

// A transparent ink leaves no item, and a picture's may be cut, so the shape is painted again in plain ink.
static bool is_on_repainted(
	const struct scenery *scenery, const struct instance *instance, struct style style, struct point at) {
	style.fill = solid(style.fill);
	style.stroke = solid(style.stroke);
	style.fill_opacity = style.stroke_opacity = 1;
	struct instance scratch = { .element = instance->element, .from = instance->from, .box = instance->box };
	struct draft draft = {
		.scenery = scenery,
		.instance = &scratch,
		.element = instance->element,
		.layout.box = instance->box,
		.setting = { .space = instance->from->space, .style = style },
	};
	draft.setting.space.matrix = hit_matrix(instance);
	bool is_hit = artwork_paint(&draft) && is_on_artwork(&scratch.artwork, at);
	artwork_finish(&scratch.artwork);
	return is_hit;
}

bool hit_shape(const struct scenery *scenery, const struct instance *instance, struct point at) {
	const struct element *element = instance->element;
	const struct area drawn = instance->artwork.area;
	// The usual case, and the quickest: it has drawn something, elsewhere.
	if (!area_is_empty(drawn) && !hit_area(drawn, at) && element->style.stroke.is_none) {
		return false;
	}
	if (element->type == ELEMENT_IMAGE) {
		return is_on_artwork(&instance->artwork, at);
	}
	const struct style style =
		style_cascade(instance->role == ROLE_CHILD ? &instance->from->style : &element->style, element);
	if (needs_repainting(&style.fill, style.fill_opacity) ||
		needs_repainting(&style.stroke, style.stroke_opacity)) {
		return is_on_repainted(scenery, instance, style, at);
	}
	return is_on_artwork(&instance->artwork, at);
}
