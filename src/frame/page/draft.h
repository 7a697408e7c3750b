// What is at hand while an instance is placed.
#pragma once

#include "frame/page/instance.h"

// The same for a whole page, in one draw.
struct scenery {
	struct damage *damage;
	struct glyph_cache *glyphs;
	const struct worlds *worlds;
	struct point page_size;
	int64_t time_ns; // on the tree's clock
	bool is_in_backdrop; // as far as its first view, if it has one
	const struct element *backdrop_view; // or NULL, if that is on another page
	uint64_t covered_end; // something 2D is painted after the elements before this one
};

struct draft {
	const struct scenery *scenery;
	struct instance *instance;
	const struct element *element;
	struct layout layout;
	struct setting setting; // for itself and its children
};
