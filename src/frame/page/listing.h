// The flat list of items that paints some tiles.
#pragma once

#include "frame/page/instance.h"

// Its memory is kept from one list to the next. Zeroed is empty.
struct listing {
	struct array items; // of struct raster_item, which point into the instances
	uint64_t visited; // instances
	bool has_failed; // for lack of memory
};

void listing_begin(struct listing *listing);
void listing_add_item(struct listing *listing, const struct raster_item *item);
void listing_add_color(struct listing *listing, struct area area, const float color[4]);
void listing_add_tree(struct listing *listing, const struct instance *root, const struct tile_choice *choice);

// What is added before the turn fades into what is added after it, of which `share` shows.
void listing_begin_fade(struct listing *listing, struct area area, float share);
void listing_turn_fade(struct listing *listing, struct area area, float share);
void listing_end_fade(struct listing *listing, struct area area);
