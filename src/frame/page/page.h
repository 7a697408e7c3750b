// One layer's tree as it lies on a surface, kept from one draw to the next.
#pragma once

#include "frame/page/murals.h"
#include "frame/page/placing.h"
#include "frame/page/timeline.h"
#include "frame/world/world.h"

struct page {
	struct page *next; // of its painting
	struct tree *tree; // freed, unless it is in the stack
	bool is_in_stack;
	struct area region; // of the surface, which it is fitted to
	bool is_misfit; // that or the surface has changed since it was updated
	bool is_leaving; // it has been replaced, and is fading out
	float fade; // how far it has faded in
	size_t fades_from; // so many pages before it
	const struct element *first_view;
	uint64_t first_view_index; // which tells that it has moved
	float background[4];
	uint64_t flat_end; // the index after that of the last element that draws in 2D, or 0
	struct scenery scenery;
	struct setting setting; // of the root
	struct instance root;
	struct worlds worlds;
	struct murals murals;
	struct timeline timeline;
};

// What the rest of the stack means for a page.
struct page_context {
	struct pool *pool;
	struct placing *placing;
	struct frame_stats *stats; // or NULL
	uint64_t time_ns;
	int64_t wall_ns;
	bool is_overlaid; // a later layer draws in 2D
};

// Returns NULL when out of memory.
struct page *page_create(
	struct tree *tree, struct area region, struct damage *damage, struct glyph_cache *glyphs);
// It reads nothing of the tree, which may have gone.
void page_destroy(struct page *page);
// Takes it off the surface, until its next update. It reads nothing of the tree either.
void page_erase(struct page *page);
// Says whether no layer under it has a view.
void page_set_in_backdrop(struct page *page, bool is_in_backdrop);
// Brings it up to date. Returns false when out of memory.
bool page_update(struct page *page, const struct page_context *context);
