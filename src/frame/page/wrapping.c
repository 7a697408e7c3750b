#include "frame/page/wrapping.h"

#include <stdlib.h>

#include "frame/page/artwork.h"
#include "frame/page/marquee.h"

// In pixels. Any number of nested reaches then stays within what a rectangle can hold.
#define MAX_SPREAD 4096.0
// Of an edge that is meant to lie between two pixels: too little to show.
#define PIXEL_SLACK (1.0F / 512)

static struct wrapping *need_wrapping(struct draft *draft) {
	struct instance *instance = draft->instance;
	if (!instance->wrapping && !(instance->wrapping = calloc(1, sizeof(*instance->wrapping)))) {
		return NULL;
	}
	if (!instance->is_wrapped) {
		instance->is_wrapped = true;
		*instance->wrapping = (struct wrapping){ .outer_clip = instance->from->space.clip,
			.figure = instance->wrapping->figure };
	}
	return instance->wrapping;
}

bool wrapping_fade(struct draft *draft) {
	struct wrapping *wrapping = need_wrapping(draft);
	if (!wrapping) {
		return false;
	}
	wrapping->has_group = true;
	wrapping->group.opacity = (float)draft->setting.space.alpha;
	draft->setting.space.alpha = 1;
	draft->setting.space.groups++;
	return true;
}

static float to_spread(double pixels) {
	return (float)fmin(fmax(pixels, -MAX_SPREAD), MAX_SPREAD);
}

static struct raster_group effects_of(const struct draft *draft) {
	const struct element *element = draft->element;
	const struct matrix m = draft->setting.space.matrix;
	const double scale = sqrt(fabs(m.a * m.d - m.b * m.c));
	struct raster_group group = { .grayscale = element->grayscale, .blur = to_spread(element->blur * scale) };
	const struct shadow *shadow = &element->shadow;
	if (shadow->color[3] > 0) {
		group.shadow.offset = (struct point){ to_spread(m.a * shadow->offset[0] + m.c * shadow->offset[1]),
			to_spread(m.b * shadow->offset[0] + m.d * shadow->offset[1]) };
		group.shadow.blur = to_spread(shadow->blur * scale);
		memcpy(group.shadow.color, shadow->color, sizeof(shadow->color));
	}
	return group;
}

static struct area shadow_area(const struct raster_group *group, struct area caster) {
	if (!(group->shadow.color[3] > 0)) {
		return (struct area){ 0 };
	}
	struct area area = area_widen(caster, raster_blur_reach(group->shadow.blur) + 1);
	return area_move(area, (int)group->shadow.offset.x, (int)group->shadow.offset.y);
}

static int reach_of(const struct raster_group *group) {
	struct area shadow = shadow_area(group, (struct area){ 0, 0, 1, 1 });
	return raster_blur_reach(group->blur) +
		MAX(MAX(-shadow.left, shadow.right), MAX(-shadow.top, shadow.bottom));
}

static bool is_solid(const struct draft *draft) {
	const struct element *element = draft->element;
	const struct style *style = &draft->setting.style;
	if (element->type == ELEMENT_IMAGE) {
		const struct picture *picture = element->image.picture;
		return picture->frame_count == 1 && !element->first_child &&
			paint_is_opaque((struct raster_paint){
				.kind = RASTER_PAINT_IMAGE, .image.source = picture->frames[0].image });
	}
	const struct paint *paint = style->fill.paint;
	return (element->type == ELEMENT_RECT || element->type == ELEMENT_ELLIPSE) &&
		style->fill.color[3] * style->fill_opacity == 1 &&
		(!paint || (!paint->picture && paint_is_opaque(paint->raster)));
}

// How far a stroke moves the shadow's edge, or less than 0 if it changes its shape.
static float stroke_margin(const struct draft *draft) {
	const struct style *style = &draft->setting.style;
	if (style->stroke.is_none || draft->element->type == ELEMENT_IMAGE ||
		draft->element->clip.kind == CLIP_BOX) {
		return 0;
	}
	bool is_blurred_away = style->stroke_width <= draft->element->shadow.blur;
	return is_blurred_away ? style->stroke_width / 2 * style->stroke.color[3] * style->stroke_opacity : -1;
}

// The shadow of an opaque box is a blurred box, which needs no pass of its own.
static bool find_soft_box(
	const struct draft *draft, const struct raster_group *group, struct raster_item *item) {
	const struct element *element = draft->element;
	bool is_within =
		element->clip.kind == CLIP_NONE ? !draft->layout.has_overhang : element->clip.kind == CLIP_BOX;
	float margin = stroke_margin(draft);
	if (!is_within || group->blur > 0 || element->mask || margin < 0 || !is_solid(draft)) {
		return false;
	}
	struct shape shape = artwork_outline(draft, NULL);
	shape.bounds = bounds_grow(shape.bounds, margin);
	for (int i = 0; i < 4; i++) {
		shape.radii[i] += shape.radii[i] > 0 ? margin : 0;
	}
	shape.matrix.e += group->shadow.offset.x;
	shape.matrix.f += group->shadow.offset.y;
	*item = (struct raster_item){ .kind = RASTER_ITEM_BOX };
	if (!shape_as_box(&shape, &item->box)) {
		return false;
	}
	item->box.blur = group->shadow.blur;
	memcpy(item->color, group->shadow.color, sizeof(item->color));
	struct area area = area_widen(area_around(item->box.bounds), (int)ceilf(3 * item->box.blur) + 1);
	item->rect = area_rect(area_intersect(area, draft->setting.space.clip));
	return true;
}

static bool plan_effects(struct draft *draft) {
	struct wrapping *wrapping = need_wrapping(draft);
	if (!wrapping) {
		return false;
	}
	struct raster_group *group = &wrapping->group;
	*group = effects_of(draft);
	if (group->shadow.color[3] > 0 && find_soft_box(draft, group, &wrapping->shadow)) {
		wrapping->has_shadow = true;
		group->shadow.color[3] = 0;
	}
	struct space *space = &draft->setting.space;
	int reach = reach_of(group);
	space->reach += reach;
	space->clip = area_widen(space->clip, reach);
	bool needs_group = reach > 0 || group->grayscale > 0 || draft->element->mask || space->alpha != 1;
	return !needs_group || wrapping_fade(draft);
}

static bool is_on_whole_pixels(struct bounds bounds) {
	struct area inner = area_around(bounds_grow(bounds, -PIXEL_SLACK));
	struct area outer = area_around(bounds_grow(bounds, PIXEL_SLACK));
	return area_contains(outer, area_widen(inner, 1));
}

static struct shape clip_of(const struct draft *draft, struct figure **figure) {
	const struct instance *instance = draft->instance;
	const struct element *element = draft->element;
	if (instance->role == ROLE_DRAWING) {
		const struct element *image = instance->parent->element;
		const struct draft outer = {
			.element = image, .layout.box = instance->parent->box, .setting = *instance->from
		};
		return artwork_outline(&outer, figure);
	}
	struct shape shape = shape_rect(draft->layout.box, element->radius, draft->setting.space.matrix, figure);
	if (element->clip.kind == CLIP_NONE && marquee_runs(element)) {
		shape.bounds = marquee_window(element);
	} else if (element->clip.kind == CLIP_RECT) {
		shape.bounds = clip_rectangle(&element->clip);
		memset(shape.radii, 0, sizeof(shape.radii));
	} else if (element->clip.kind == CLIP_PATH) {
		shape.kind = SHAPE_PATH;
		shape.path = &element->clip.path->path;
		shape.bounds = element->clip.path->bounds;
		shape.is_even_odd = element->clip_rule == RULE_EVENODD;
	}
	return shape;
}

static bool plan_clip(struct draft *draft) {
	struct space *space = &draft->setting.space;
	struct shape shape = clip_of(draft, NULL);
	struct raster_rounded_box box;
	// What a drawing has at its very edge is antialiased already, so its clip may take in whole pixels.
	if (shape_is_square_cornered(&shape) && shape_as_box(&shape, &box) &&
		(draft->instance->role == ROLE_DRAWING || is_on_whole_pixels(box.bounds))) {
		space->clip = area_intersect(space->clip, area_around(bounds_grow(box.bounds, -PIXEL_SLACK)));
		return true;
	}
	struct wrapping *wrapping = need_wrapping(draft);
	if (!wrapping) {
		return false;
	}
	shape.figure = &wrapping->figure;
	wrapping->clip = (struct raster_item){ .color = { 1, 1, 1, 1 } };
	wrapping->has_clip = shape_fill(&shape, &wrapping->clip);
	space->clip = area_intersect(space->clip, rect_area(wrapping->clip.rect));
	space->groups++;
	return wrapping->has_clip;
}

bool wrapping_plan(struct draft *draft) {
	const struct element *element = draft->element;
	bool has_effects =
		element->mask || element->grayscale > 0 || element->blur > 0 || element->shadow.color[3] > 0;
	bool has_clip =
		element_is_clipped(element) || draft->instance->role == ROLE_DRAWING || marquee_runs(element);
	draft->instance->is_wrapped = false;
	return (!has_effects || plan_effects(draft)) && (!has_clip || plan_clip(draft));
}

struct area wrapping_fit(struct wrapping *wrapping, struct area content, const struct area *mask) {
	wrapping->content = content;
	struct area area = mask ? area_intersect(content, *mask) : content;
	area = area_widen(area, raster_blur_reach(wrapping->group.blur));
	area = area_union(
		area, wrapping->has_shadow ? rect_area(wrapping->shadow.rect) : shadow_area(&wrapping->group, area));
	return area_intersect(area, wrapping->outer_clip);
}

void wrapping_destroy(struct wrapping *wrapping) {
	if (wrapping) {
		figure_destroy(wrapping->figure);
		free(wrapping);
	}
}
