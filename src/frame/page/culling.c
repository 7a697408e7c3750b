#include "frame/page/culling.h"

#include "frame/page/layout.h"
#include "text/text.h"

// Of antialiasing and of glyphs that are fitted to pixels.
enum { SLACK_PIXELS = 4 };

static float distance_beyond(struct bounds box, struct bounds content) {
	return MAX(MAX(MAX(box.left - content.left, content.right - box.right), 0),
		MAX(box.top - content.top, content.bottom - box.bottom));
}

static float length_of(const float pair[2]) {
	return fabsf(pair[0]) + fabsf(pair[1]);
}

static float pen_reach(const struct style *style) {
	return style->stroke_width * style->miter_limit;
}

// Wherever a turn, a scale or a transform may take something that lies within `spill` of the box.
static float spill_when_transformed(const struct element *element, struct bounds box, float spill) {
	const float *m = element->transform;
	const float stretch = (length_of(m) + length_of(m + 2) + 1) * (length_of(element->scale) + 1);
	const float extent =
		2 * (spill + distance_beyond((struct bounds){ 0 }, box)) + length_of(element->origin);
	return length_of(element->shear) > 0 ? INFINITY : 4 * stretch * (extent + length_of(m + 4));
}

static float own_spill(struct instance *instance, float below, struct point page_size) {
	const struct element *element = instance->element;
	const bool is_stack = element->type == ELEMENT_ROW || element->type == ELEMENT_COLUMN;
	if (instance->is_running || instance->still_until != INT64_MAX || element->anchor ||
		(is_stack && element->stack.gap < 0)) {
		return INFINITY;
	}
	struct bounds content = layout_content(instance, page_size);
	if (element->type == ELEMENT_TEXT) {
		content = bounds_union(content, text_layout_ink(element->text->layout));
	}
	float spill = below + distance_beyond(instance->box, content) + length_of(element->scroll_offset) +
		pen_reach(&element->style);
	spill = element->clip.kind == CLIP_BOX ? 0 : spill;
	spill += 4 * (element->blur + element->shadow.blur) + length_of(element->shadow.offset);
	spill = layout_is_transformed(element) ? spill_when_transformed(element, instance->box, spill) : spill;
	// Elsewhere, its position is part of its parent's box already.
	const struct element *parent = element->parent;
	bool is_lined_up = parent && (parent->type == ELEMENT_ROW || parent->type == ELEMENT_COLUMN);
	return spill + (is_lined_up ? length_of(element->position) : 0);
}

// How far outside its box it may draw, at most.
// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds it.
static float find_spill(struct instance *instance, struct point page_size) {
	if (instance_marks(instance) & MARK_SPILL) {
		instance_clear_marks(instance, MARK_SPILL);
		float below = 0;
		FOR_EACH_CHILD(child, instance) {
			if (child->role == ROLE_BUNDLE || (child->role == ROLE_CHILD && child->element->visible)) {
				float spill = find_spill(child, page_size);
				below = spill < below ? below : spill;
			}
		}
		instance->spill = instance->role == ROLE_BUNDLE ? below : own_spill(instance, below, page_size);
	}
	return instance->spill;
}

bool culling_hides(struct instance *bundle, struct point page_size) {
	const struct setting *from = bundle->from;
	const float spill = find_spill(bundle, page_size) + pen_reach(&from->style);
	if (!isfinite(spill)) {
		return false;
	}
	struct bounds bounds = bounds_grow(layout_bundle_bounds(bundle, page_size), spill);
	struct area area =
		area_around(bounds_grow(matrix_apply_bounds(from->space.matrix, bounds), SLACK_PIXELS));
	return !area_is_empty(area) && area_is_empty(area_intersect(area, from->space.clip));
}
