// The pages of a stack of trees, and the damage that they do to a surface. Zeroed is empty.
#pragma once

#include "frame/cursor.h"
#include "frame/page/listing.h"
#include "frame/page/page.h"

// A layer has more than one while it fades, for its scene may be replaced again before a fade ends.
enum { PAINTING_LAYER_PAGES = 3, PAINTING_MAX_PAGES = PAINTING_LAYER_PAGES * SCENE_MAX_LAYERS };

struct painting {
	struct page *pages[PAINTING_MAX_PAGES]; // those that show, from the bottom up
	size_t count;
	struct page *kept; // a list of all; those that do not show are not kept up to date
	uint64_t backdrop_serial; // of the first page with a view, or 0
	float background[4];
	bool has_alpha;
	struct damage damage;
	struct glyph_cache *glyphs;
	struct placing placing;
	struct listing listing;
	struct cursor cursor;
	bool is_animating, is_fading;
	uint64_t next_change_ns;
	int64_t wall_offset_ns; // the Unix time at which the frame's clock reads 0
};

// Brings the pages up to the job's time and surface. Returns false when out of memory, like the next.
bool painting_update(struct painting *painting, struct pool *pool, const struct tree_stack *stack,
	const struct frame_job *job);
// Fills the listing with what reaches some tiles.
bool painting_list(struct painting *painting, const struct tile_choice *choice);
// It reads nothing of the trees.
void painting_finish(struct painting *painting);

// A time on a tree's clock as one on the frame's. The end of time stays so.
static inline uint64_t frame_time(const struct tree *tree, int64_t time_ns) {
	return time_ns == INT64_MAX ? UINT64_MAX : tree->epoch_ns + time_ns;
}
