// One layer's tree as it lies on a surface, kept from one draw to the next.
#pragma once

#include "frame/placing.h"
#include "frame/timeline.h"
#include "frame/world.h"

struct page {
	struct tree *tree; // freed when it is replaced, which `serial` tells
	uint64_t serial;
	float background[4];
	uint32_t flat_end; // the index after that of the last element that draws in 2D, or 0
	struct scenery scenery;
	struct setting setting; // of the root
	struct instance root;
	struct worlds worlds;
	struct timeline timeline;
};

// What the rest of the stack means for a page.
struct page_context {
	struct pool *pool;
	struct placing *placing;
	struct frame_stats *stats; // or NULL
	uint64_t time_ns;
	bool is_overlaid; // a later layer draws in 2D
};

// Returns NULL when out of memory.
struct page *page_create(struct tree *tree, struct damage *damage, struct glyph_cache *glyphs);
// It reads nothing of the tree, which may have gone.
void page_destroy(struct page *page);
// For when the damage has another surface. Starts afresh.
void page_fit(struct page *page);
// Says whether no layer under it has a view.
void page_set_in_backdrop(struct page *page, bool is_in_backdrop);
// Brings it up to date. Returns false when out of memory.
bool page_update(struct page *page, const struct page_context *context);
