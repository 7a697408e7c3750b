// The pages of a stack of trees, and the damage that they do to a surface. Zeroed is empty.
#pragma once

#include "frame/listing.h"
#include "frame/page.h"

struct painting {
	struct page *pages[SCENE_MAX_LAYERS];
	size_t count;
	size_t lowest; // nothing shows from under it, and what is there is not kept up to date
	uint64_t backdrop_serial; // of the first page with a view, or 0
	float background[4];
	bool has_alpha;
	struct damage damage;
	struct glyph_cache *glyphs;
	struct placing placing;
	struct listing listing;
	bool is_animating;
	uint64_t next_change_ns;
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
