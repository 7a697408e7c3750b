#include "frame/page/overhang.h"

#include "frame/page/artwork.h"
#include "frame/page/layout.h"
#include "frame/page/marquee.h"

// In deviations: how far a blur visibly spreads, and the overhang that it hides.
#define BLUR_SPREAD 2.0F
#define BLUR_HIDES (1.0F / 16)
#define ROUNDING (1.0F / 256)
#define EVERYWHERE ((struct bounds){ -1e9F, -1e9F, 1e9F, 1e9F })

static struct bounds move(struct bounds bounds, float x, float y) {
	return (struct bounds){ bounds.left + x, bounds.top + y, bounds.right + x, bounds.bottom + y };
}

// A rule from one side of a panel to the other ends where the panel does.
static struct bounds sweep_line(const struct element *line, const struct style *style) {
	const float *from = line->line.from, *to = line->line.to;
	const struct bounds ends = { MIN(from[0], to[0]), MIN(from[1], to[1]), MAX(from[0], to[0]),
		MAX(from[1], to[1]) };
	const bool is_butt = style->line_cap == CAP_BUTT;
	const float x = is_butt && from[1] == to[1] ? 0 : style->stroke_width / 2;
	const float y = is_butt && from[0] == to[0] ? 0 : style->stroke_width / 2;
	return bounds_union(move(ends, -x, -y), move(ends, x, y));
}

// What it draws itself.
static struct bounds sweep_artwork(
	struct instance *instance, const struct style *style, struct point page_size) {
	const struct element *element = instance->element;
	const struct stroke pen = artwork_pen(style);
	const float reach = style->stroke.is_none ? 0 : stroke_reach(&pen);
	switch (element->type) {
	case ELEMENT_RECT:
	case ELEMENT_ELLIPSE:
		return bounds_grow(instance->box, MIN(reach, pen.width / 2));
	case ELEMENT_ARC:
		return bounds_grow(instance->box, element->arc.closure == ARC_OPEN ? pen.width / 2 : reach);
	case ELEMENT_LINE:
		return sweep_line(element, style);
	case ELEMENT_POLYLINE:
		return bounds_grow(layout_content(instance, page_size), stroke_reach(&pen));
	case ELEMENT_POLYGON:
		return bounds_grow(
			element->points.sides ? instance->box : layout_content(instance, page_size), reach);
	case ELEMENT_PATH:
		return bounds_grow(element->path->bounds, reach);
	case ELEMENT_TEXT:
		return marquee_runs(element) ? marquee_window(element)
									 : bounds_grow(text_layout_ink(element->text->layout), reach);
	default:
		return element_is_container(element) ? BOUNDS_EMPTY : instance->box;
	}
}

static struct bounds apply_clip(const struct instance *instance, struct bounds drawn) {
	const struct clip *clip = &instance->element->clip;
	if (clip->kind == CLIP_PATH) {
		return bounds_intersect(drawn, clip->path->bounds);
	}
	if (clip->kind == CLIP_RECT) {
		return bounds_intersect(drawn, clip_rectangle(clip));
	}
	return element_is_clipped(instance->element) ? bounds_intersect(drawn, instance->box) : drawn;
}

static struct bounds apply_effects(const struct element *element, struct bounds drawn) {
	const struct shadow *shadow = &element->shadow;
	drawn = bounds_grow(drawn, BLUR_SPREAD * element->blur);
	const struct bounds cast =
		move(bounds_grow(drawn, BLUR_SPREAD * shadow->blur), shadow->offset[0], shadow->offset[1]);
	return shadow->color[3] > 0 ? bounds_union(drawn, cast) : drawn;
}

static struct bounds along(const struct flow *flow, struct bounds bounds, float distance) {
	return move(
		bounds, flow->direction == FLOW_ROW ? distance : 0, flow->direction == FLOW_COLUMN ? distance : 0);
}

static struct bounds sweep_children(
	struct instance *instance, const struct style *style, struct flow flow, struct point page_size);

// All that an instance and those below it draw, in its own coordinates.
// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds it, like the next.
static struct bounds sweep(struct instance *instance, const struct style *inherited, struct point page_size) {
	const struct element *element = instance->element;
	const struct style style = style_cascade(inherited, element);
	const struct flow flow = layout_measure(instance, page_size).flow;
	struct bounds drawn =
		sweep_children(instance, element_is_container(element) ? &style : inherited, flow, page_size);
	drawn = move(along(&flow, drawn, flow.start), -flow.scroll.x, -flow.scroll.y);
	drawn = bounds_union(drawn, sweep_artwork(instance, &style, page_size));
	return apply_effects(element, apply_clip(instance, drawn));
}

// Returns whether the children were last swept on other terms.
static bool renew_terms(struct brood *brood, const struct style *style, struct flow flow) {
	const struct sweep_terms terms = { style->stroke.is_none, style->line_cap, style->line_join,
		style->stroke_width, style->miter_limit, flow.gap, flow.side, flow.room, flow.share };
	const bool differ = !same_bytes(&terms, &brood->sweep_terms, sizeof(terms));
	brood->sweep_terms = terms;
	return differ;
}

// Along a row or a column, the first child counts as being at 0.
// NOLINTNEXTLINE(misc-no-recursion)
static struct bounds sweep_children(
	struct instance *instance, const struct style *style, struct flow flow, struct point page_size) {
	const bool has_new_terms = instance->brood && renew_terms(instance->brood, style, flow);
	struct bounds all = BOUNDS_EMPTY;
	float cursor = 0;
	FOR_EACH_CHILD(child, instance) {
		if (has_new_terms || (instance_marks(child) & MARK_SWEEP)) {
			instance_clear_marks(child, MARK_SWEEP);
			if (child->role == ROLE_BUNDLE) {
				child->swept = sweep_children(child, style, flow, page_size);
			} else if (child->role != ROLE_CHILD || !child->element->visible) {
				child->swept = BOUNDS_EMPTY;
			} else if (child->element->anchor) {
				child->swept = EVERYWHERE;
			} else {
				const struct bounds own = sweep(child, style, page_size);
				child->swept = matrix_apply_bounds(layout_matrix_in_flow(child, &flow), own);
			}
		}
		all = bounds_union(all, along(&flow, child->swept, cursor));
		cursor += layout_advance(child, &flow);
	}
	return all;
}

bool overhang_exists(struct instance *panel, const struct style *style, struct point page_size) {
	const struct bounds room = bounds_grow(panel->box, ROUNDING + BLUR_HIDES * panel->element->shadow.blur);
	const struct bounds all = bounds_union(room, sweep_children(panel, style, (struct flow){ 0 }, page_size));
	return !same_bytes(&all, &room, sizeof(all));
}
