#include "frame/painting.h"

#include "text/text.h"

static bool is_current(const struct page *page, const struct tree *tree) {
	return page && page->serial == tree->serial;
}

static bool follow_surface(
	struct painting *painting, const struct tree_stack *stack, const struct frame_job *job) {
	struct damage *damage = &painting->damage;
	const struct area surface = { 0, 0, job->surface.width, job->surface.height };
	if (!same_bytes(&surface, &damage->surface, sizeof(surface))) {
		if (!damage_resize(damage, surface)) {
			return false;
		}
		for (size_t i = 0; i < painting->count; i++) {
			if (is_current(painting->pages[i], stack->trees[i])) {
				page_fit(painting->pages[i]);
			}
		}
	}
	if (painting->has_alpha != job->surface.has_alpha ||
		!same_bytes(painting->background, job->background, sizeof(job->background))) {
		painting->has_alpha = job->surface.has_alpha;
		memcpy(painting->background, job->background, sizeof(job->background));
		damage_add(damage, surface, true);
	}
	return true;
}

static bool replace_page(struct painting *painting, size_t position, struct tree *tree, bool is_in_backdrop) {
	static const float clear[4];
	struct page *old = painting->pages[position];
	struct page *page = page_create(tree, &painting->damage, painting->glyphs);
	if (!page) {
		return false;
	}
	if (!same_bytes(old ? old->background : clear, page->background, sizeof(page->background))) {
		damage_add(&painting->damage, painting->damage.surface, is_in_backdrop);
	}
	if (old) {
		placing_erase(&old->scenery, &old->root);
		page_destroy(old);
		// It may have been sized for a far larger page.
		array_finish(&painting->listing.items);
	}
	painting->pages[position] = page;
	painting->count = MAX(painting->count, position + 1);
	return true;
}

static bool follow_stack(struct painting *painting, const struct tree_stack *stack) {
	uint64_t backdrop_serial = 0;
	painting->lowest = 0;
	for (size_t i = 0; i < stack->count; i++) {
		struct tree *tree = stack->trees[i];
		if (!is_current(painting->pages[i], tree) && !replace_page(painting, i, tree, backdrop_serial == 0)) {
			return false;
		}
		page_set_in_backdrop(painting->pages[i], backdrop_serial == 0);
		if (backdrop_serial == 0 && tree->view_count > 0) {
			backdrop_serial = tree->serial;
		}
		painting->lowest = tree->background[3] == 1 ? i : painting->lowest;
	}
	if (painting->backdrop_serial != backdrop_serial) {
		painting->backdrop_serial = backdrop_serial;
		damage_add(&painting->damage, painting->damage.surface, true);
	}
	return true;
}

bool painting_update(struct painting *painting, struct pool *pool, const struct tree_stack *stack,
	const struct frame_job *job) {
	if (!painting->glyphs && !(painting->glyphs = glyph_cache_create())) {
		return false;
	}
	if (!follow_surface(painting, stack, job) || !follow_stack(painting, stack)) {
		return false;
	}
	struct page_context context = {
		.pool = pool, .placing = &painting->placing, .stats = job->stats, .time_ns = job->time_ns
	};
	painting->is_animating = false;
	painting->next_change_ns = UINT64_MAX;
	for (size_t i = painting->count; i-- > painting->lowest;) {
		struct page *page = painting->pages[i];
		if (!page_update(page, &context)) {
			return false;
		}
		context.is_overlaid |= page->flat_end > 0 || page->background[3] > 0;
		painting->is_animating |= page->root.is_animating;
		painting->next_change_ns =
			MIN(painting->next_change_ns, frame_time(page->tree, page->root.period.until));
	}
	return true;
}

bool painting_list(struct painting *painting, const struct tile_choice *choice) {
	struct listing *listing = &painting->listing;
	listing_begin(listing);
	listing_add_color(listing, painting->damage.surface, painting->background);
	for (size_t i = painting->lowest; i < painting->count; i++) {
		listing_add_color(listing, painting->damage.surface, painting->pages[i]->background);
		listing_add_tree(listing, &painting->pages[i]->root, choice);
	}
	return !listing->has_failed;
}

void painting_finish(struct painting *painting) {
	for (size_t i = 0; i < painting->count; i++) {
		page_destroy(painting->pages[i]);
	}
	if (painting->glyphs) {
		glyph_cache_destroy(painting->glyphs);
	}
	damage_finish(&painting->damage);
	placing_finish(&painting->placing);
	array_finish(&painting->listing.items);
}
