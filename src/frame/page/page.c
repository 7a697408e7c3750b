#include "frame/page/page.h"

#include <stdlib.h>

#include "frame/page/anchors.h"
#include "frame/page/brood.h"
#include "frame/page/layout.h"

enum { MAX_ANCHOR_ROUNDS = 4 };

static const struct element *first_view(const struct tree *tree) {
	return tree->view_count > 0 ? tree->views[0] : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): SCENE_MAX_ELEMENT_DEPTH bounds it.
static uint64_t find_flat_end(const struct element *element) {
	uint64_t end = 0;
	for (const struct element *child = element->last_child; child && !end; child = child->previous_sibling) {
		end = find_flat_end(child);
	}
	enum element_type type = element->type;
	bool is_flat =
		type != ELEMENT_VIEW && type != ELEMENT_GROUP && type != ELEMENT_ROW && type != ELEMENT_COLUMN;
	return !end && is_flat ? element->index + 1 : end;
}

static void restart(struct instance *instance) {
	instance_prune(instance);
	instance_mark(instance, MARK_PLACE | MARK_GROW);
}

// Starts afresh.
static void page_fit(struct page *page) {
	const struct area region = page->region;
	const float *size = page->tree->size;
	struct space space = { .matrix = { 1, 0, 0, 1, region.left, region.top }, .clip = region, .alpha = 1 };
	page->scenery.page_size = (struct point){ region.right - region.left, region.bottom - region.top };
	if (size[0] > 0 && size[1] > 0) {
		page->scenery.page_size = (struct point){ size[0], size[1] };
		space.matrix = layout_fit(
			size, FIT_CONTAIN, (struct bounds){ region.left, region.top, region.right, region.bottom });
		space.matrix.e = floor(space.matrix.e);
		space.matrix.f = floor(space.matrix.f);
		space.clip = area_intersect(region,
			area_nearest(matrix_apply_bounds(space.matrix, (struct bounds){ 0, 0, size[0], size[1] })));
	}
	page->setting.space = space;
	restart(&page->root);
	page->root.is_shown = page->is_misfit = false;
}

struct page *page_create(
	struct tree *tree, struct area region, struct damage *damage, struct glyph_cache *glyphs) {
	struct page *page = calloc(1, sizeof(*page));
	if (!page) {
		return NULL;
	}
	worlds_init(&page->worlds, tree);
	page->tree = tree;
	page->region = region;
	page->first_view = first_view(tree);
	page->first_view_index = page->first_view ? page->first_view->index : 0;
	memcpy(page->background, tree->background, sizeof(page->background));
	page->flat_end = find_flat_end(tree->page->root);
	page->scenery = (struct scenery){ .damage = damage, .glyphs = glyphs, .worlds = &page->worlds };
	instance_init_root(&page->root, tree->page->root, &page->setting);
	page_fit(page);
	return page;
}

void page_destroy(struct page *page) {
	if (page) {
		instance_finish(&page->root, false);
		murals_finish(&page->murals);
		worlds_finish(&page->worlds);
		timeline_finish(&page->timeline);
		free(page);
	}
}

void page_erase(struct page *page) {
	placing_erase(&page->scenery, &page->root);
	instance_mark(&page->root, MARK_PLACE);
}

static void mark_views(const struct tree *tree) {
	for (size_t i = 0; i < tree->view_count; i++) {
		element_mark(tree->views[i], MARK_PLACE);
	}
}

void page_set_in_backdrop(struct page *page, bool is_in_backdrop) {
	const struct element *view = first_view(page->tree);
	const uint64_t view_index = view ? view->index : 0;
	if (page->first_view != view || page->first_view_index != view_index) {
		// Every instance knows whether it is under that.
		page->first_view = view;
		page->first_view_index = view_index;
		page->is_misfit = true;
		damage_add(page->scenery.damage, page->scenery.damage->surface, true);
	}
	view = is_in_backdrop ? view : NULL;
	if (page->scenery.is_in_backdrop != is_in_backdrop || page->scenery.backdrop_view != view) {
		page->scenery.is_in_backdrop = is_in_backdrop;
		page->scenery.backdrop_view = view;
		mark_views(page->tree);
	}
}

static void take_touch(struct page *page, struct element *element, unsigned touches) {
	timeline_touch(&page->timeline, element);
	if (element->type == ELEMENT_VIEW) {
		worlds_touch(&page->worlds, element);
	}
	FOR_EACH_INSTANCE(instance, element) {
		const bool rearranges = (touches & TOUCH_CHILDREN) && instance->is_grown;
		if ((touches & TOUCH_STRUCTURE) ||
			(rearranges && !brood_arrange(instance, first_view(page->tree), &page->scenery))) {
			placing_erase(&page->scenery, instance);
			instance_prune(instance);
		}
		const bool may_grow = rearranges || !instance->is_grown;
		instance_mark(
			instance, MARK_PLACE | (touches & TOUCH_STYLE ? MARK_RESTYLE : 0) | (may_grow ? MARK_GROW : 0));
	}
}

// Each further round places the labels that the one before found the places of. They may nest.
static bool place(struct page *page, const struct page_context *context) {
	for (int round = 0; round < MAX_ANCHOR_ROUNDS; round++) {
		if (round > 0 && !anchors_follow(&page->scenery, &page->root)) {
			break;
		}
		if (!placing_run(context->placing, context->pool, &page->scenery, &page->root, context->stats)) {
			return false;
		}
	}
	return true;
}

bool page_update(struct page *page, const struct page_context *context) {
	struct tree *tree = page->tree;
	struct scenery *scenery = &page->scenery;
	scenery->time_ns = tree_time(tree, context->time_ns);
	if (page->is_misfit) {
		page_fit(page);
	}
	unsigned touches;
	unsigned all_touches = 0;
	for (struct element *element; (element = tree_take_touched(tree, &touches));) {
		take_touch(page, element, touches);
		all_touches |= touches;
	}
	if (all_touches & TOUCH_CHILDREN) {
		page->flat_end = find_flat_end(tree->page->root);
	}
	uint64_t covered_end = context->is_overlaid ? UINT64_MAX : page->flat_end;
	if (scenery->covered_end != covered_end) {
		scenery->covered_end = covered_end;
		mark_views(tree);
	}
	if (!instance_grow(&page->root, first_view(tree)) ||
		!timeline_run(
			&page->timeline, tree, context->pool, (struct moment){ scenery->time_ns, context->wall_ns }) ||
		!worlds_pose(&page->worlds, context->pool, scenery->time_ns) ||
		!murals_update(&page->murals, &page->worlds, scenery, context->pool)) {
		return false;
	}
	if (place(page, context)) {
		return true;
	}
	damage_add(scenery->damage, scenery->damage->surface, true);
	page_fit(page);
	return false;
}
