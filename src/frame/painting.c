#include "frame/painting.h"

#include "scene/layer.h"
#include "text/text.h"

// The pages that a stack shows, as they are being gathered.
struct lineup {
	struct page *pages[PAINTING_MAX_PAGES];
	size_t count;
	uint64_t time_ns, next_change_ns;
	struct area region; // of the layer in hand
	bool is_fading;
};

static bool follow_surface(struct painting *painting, const struct frame_job *job) {
	struct damage *damage = &painting->damage;
	const struct area surface = { 0, 0, job->surface.width, job->surface.height };
	if (!same_bytes(&surface, &damage->surface, sizeof(surface))) {
		if (!damage_resize(damage, surface)) {
			return false;
		}
		for (struct page *page = painting->kept; page; page = page->next) {
			page->is_misfit = true;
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

static struct area find_region(const struct frame_job *job, const struct tree *tree) {
	for (size_t i = 0; i < job->region_count; i++) {
		if (strcasecmp(job->regions[i].output, layer_of(tree)->output) == 0) {
			return rect_area(job->regions[i].rect);
		}
	}
	return job->regions ? (struct area){ 0 } : (struct area){ 0, 0, job->surface.width, job->surface.height };
}

static bool keep_page(struct painting *painting, struct tree *tree, struct area region) {
	if (!tree->shown) {
		tree->shown = page_create(tree, region, &painting->damage, painting->glyphs);
		if (!tree->shown) {
			return false;
		}
		tree->shown->next = painting->kept;
		painting->kept = tree->shown;
	}
	if (!same_bytes(&tree->shown->region, &region, sizeof(region))) {
		tree->shown->region = region;
		tree->shown->is_misfit = true;
		damage_add(&painting->damage, painting->damage.surface, true);
	}
	tree->shown->is_in_stack = true;
	return true;
}

// Adds a tree's page, after those that it is fading in from.
// NOLINTNEXTLINE(misc-no-recursion): `room` bounds it.
static bool line_up(
	struct painting *painting, struct lineup *lineup, struct tree *tree, bool shows, int room) {
	const int64_t time_ns = tree_time(tree, lineup->time_ns);
	shows = shows && !tree_has_expired(tree, time_ns);
	const bool is_fading = shows && room > 1 && tree->fade_ns > MAX(time_ns, 0);
	const size_t first = lineup->count;
	if (!is_fading) {
		tree->fading = NULL;
		tree->fade_ns = 0;
	}
	if (!keep_page(painting, tree, lineup->region) ||
		(tree->fading && !line_up(painting, lineup, tree->fading, true, room - 1))) {
		return false;
	}
	if (!shows) {
		return true;
	}
	struct page *page = tree->shown;
	page->fade = is_fading ? (float)((double)MAX(time_ns, 0) / (double)tree->fade_ns) : 1;
	page->fades_from = lineup->count - first;
	page->is_leaving = room < PAINTING_LAYER_PAGES;
	lineup->is_fading |= is_fading;
	lineup->pages[lineup->count++] = page;
	if (tree->expires_ns > 0) {
		lineup->next_change_ns = MIN(lineup->next_change_ns, frame_time(tree, tree->expires_ns));
	}
	return true;
}

// Leaves out those pages before the last that it hides.
static void drop_covered(struct lineup *lineup) {
	struct page *last = lineup->pages[lineup->count - 1];
	size_t kept = 0;
	for (size_t i = 0; i < lineup->count; i++) {
		if (lineup->pages[i] == last || !area_contains(last->region, lineup->pages[i]->region)) {
			lineup->pages[kept++] = lineup->pages[i];
		}
	}
	lineup->count = kept;
}

static bool line_up_stack(struct painting *painting, struct lineup *lineup, const struct tree_stack *stack,
	const struct frame_job *job) {
	for (struct page *page = painting->kept; page; page = page->next) {
		page->is_in_stack = false;
	}
	for (size_t i = 0; i < stack->count; i++) {
		struct tree *tree = stack->trees[i];
		const size_t first = lineup->count;
		lineup->region = find_region(job, tree);
		const bool shows = !tree->is_hidden && !area_is_empty(lineup->region);
		if (!line_up(painting, lineup, tree, shows, PAINTING_LAYER_PAGES)) {
			return false;
		}
		if (lineup->count > first && tree->background[3] == 1 && tree->fade_ns == 0) {
			drop_covered(lineup);
		}
	}
	return true;
}

// Either may be NULL.
static bool have_same_background(const struct page *a, const struct page *b) {
	static const float clear[4];
	return same_bytes(a ? a->background : clear, b ? b->background : clear, sizeof(clear)) &&
		(!a || !b || same_bytes(&a->region, &b->region, sizeof(a->region)));
}

// Takes off the pages that have gone or changed places. Those that are still shown are placed afresh.
static void follow_lineup(struct painting *painting, const struct lineup *lineup) {
	size_t old_end = painting->count;
	size_t new_end = lineup->count;
	while (old_end > 0 && new_end > 0 && painting->pages[old_end - 1] == lineup->pages[new_end - 1]) {
		old_end--;
		new_end--;
	}
	bool is_in_backdrop = true;
	for (size_t i = 0; i < MAX(old_end, new_end); i++) {
		struct page *old = i < old_end ? painting->pages[i] : NULL;
		const struct page *fresh = i < new_end ? lineup->pages[i] : NULL;
		if (!have_same_background(old, fresh)) {
			damage_add(&painting->damage, painting->damage.surface, is_in_backdrop);
		}
		is_in_backdrop &= !(fresh && old == fresh && fresh->tree->view_count > 0);
		if (old && old != fresh) {
			page_erase(old);
		}
	}
	painting->count = lineup->count;
	memcpy((void *)painting->pages, (void *)lineup->pages, lineup->count * sizeof(*lineup->pages));
}

static void drop_pages(struct painting *painting, bool drops_all) {
	for (struct page **link = &painting->kept; *link;) {
		struct page *page = *link;
		if (page->is_in_stack && !drops_all) {
			link = &page->next;
			continue;
		}
		*link = page->next;
		page_destroy(page);
		// It may have been sized for a far larger page.
		array_finish(&painting->listing.items);
	}
}

// A fade changes every pixel, and leaves nothing still to keep in a backdrop.
static void choose_backdrop(struct painting *painting, bool is_fading) {
	uint64_t backdrop_serial = 0;
	for (size_t i = 0; i < painting->count; i++) {
		struct page *page = painting->pages[i];
		page_set_in_backdrop(page, backdrop_serial == 0 && !is_fading);
		if (backdrop_serial == 0 && !is_fading && page->tree->view_count > 0) {
			backdrop_serial = page->tree->serial;
		}
	}
	if (painting->backdrop_serial != backdrop_serial || is_fading || painting->is_fading) {
		damage_add(&painting->damage, painting->damage.surface, true);
	}
	painting->backdrop_serial = backdrop_serial;
	painting->is_fading = is_fading;
}

static bool follow_stack(
	struct painting *painting, const struct tree_stack *stack, const struct frame_job *job) {
	struct lineup lineup;
	lineup.count = 0;
	lineup.time_ns = job->time_ns;
	lineup.next_change_ns = UINT64_MAX;
	lineup.is_fading = false;
	if (!line_up_stack(painting, &lineup, stack, job)) {
		return false;
	}
	follow_lineup(painting, &lineup);
	drop_pages(painting, false);
	choose_backdrop(painting, lineup.is_fading);
	painting->is_animating = lineup.is_fading;
	painting->next_change_ns = lineup.next_change_ns;
	return true;
}

bool painting_update(struct painting *painting, struct pool *pool, const struct tree_stack *stack,
	const struct frame_job *job) {
	if (!painting->glyphs && !(painting->glyphs = glyph_cache_create())) {
		return false;
	}
	if (!follow_surface(painting, job) || !follow_stack(painting, stack, job)) {
		return false;
	}
	cursor_move(&painting->cursor, job->cursor, &painting->damage);
	struct page_context context = { .pool = pool,
		.placing = &painting->placing,
		.stats = job->stats,
		.time_ns = job->time_ns,
		.wall_ns = (int64_t)job->time_ns + painting->wall_offset_ns };
	for (size_t i = painting->count; i-- > 0;) {
		struct page *page = painting->pages[i];
		if (!page_update(page, &context)) {
			return false;
		}
		const uint64_t until_ns = frame_time(page->tree, page->root.period.until);
		context.is_overlaid |= page->flat_end > 0 || page->background[3] > 0;
		painting->is_animating |= page->root.is_animating || until_ns == job->time_ns + 1;
		painting->next_change_ns = MIN(painting->next_change_ns, until_ns);
	}
	return true;
}

// Lists a page together with those before it that it fades in from.
// NOLINTNEXTLINE(misc-no-recursion): PAINTING_LAYER_PAGES bounds it.
static void list_page(struct painting *painting, size_t index, const struct tile_choice *choice) {
	struct listing *listing = &painting->listing;
	const struct page *page = painting->pages[index];
	const struct area region = page->region;
	if (page->fade < 1) {
		listing_begin_fade(listing, region, page->fade);
		if (page->fades_from > 0) {
			list_page(painting, index - 1, choice);
		}
		listing_turn_fade(listing, region, page->fade);
	}
	listing_add_color(listing, region, page->background);
	listing_add_tree(listing, &page->root, choice);
	if (page->fade < 1) {
		listing_end_fade(listing, region);
	}
}

static bool is_covered(const struct painting *painting) {
	const struct page *lowest = painting->count > 0 ? painting->pages[0] : NULL;
	return lowest && !lowest->is_leaving && lowest->fade == 1 && lowest->background[3] == 1 &&
		area_contains(lowest->region, painting->damage.surface);
}

bool painting_list(struct painting *painting, const struct tile_choice *choice) {
	listing_begin(&painting->listing);
	if (!is_covered(painting)) {
		listing_add_color(&painting->listing, painting->damage.surface, painting->background);
	}
	for (size_t i = 0; i < painting->count; i++) {
		if (!painting->pages[i]->is_leaving) {
			list_page(painting, i, choice);
		}
	}
	cursor_list(&painting->cursor, &painting->listing);
	return !painting->listing.has_failed;
}

void painting_finish(struct painting *painting) {
	drop_pages(painting, true);
	if (painting->glyphs) {
		glyph_cache_destroy(painting->glyphs);
	}
	cursor_finish(&painting->cursor);
	damage_finish(&painting->damage);
	placing_finish(&painting->placing);
	array_finish(&painting->listing.items);
}
