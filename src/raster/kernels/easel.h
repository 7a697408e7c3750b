// Draws one item's share of a tile.
#pragma once

#include "raster/kernels/box.h"
#include "raster/kernels/cells.h"

// What a worker holds for that. It starts zeroed.
struct easel {
	struct pass *pass;
	struct worker *worker;
	int x, y; // of the tile
	struct area clip; // within it
	struct cells cells;
	ALIGNED int32_t paint[TILE_PIXELS + 16]; // padded as a layer is
	ALIGNED int32_t spare[TILE_PIXELS];
};

// Entries of a tile, from the topmost down.
struct pile {
	const struct keyed *top, *end;
};

INLINE const struct entry *entry_of(const struct keyed *keyed) {
	return keyed->item;
}

// Takes those of the lowest item.
INLINE struct pile pile_take_item(struct pile *pile) {
	struct pile taken = { pile->end - 1, pile->end };
	while (taken.top > pile->top && entry_of(taken.top - 1)->item == entry_of(taken.top)->item) {
		taken.top--;
	}
	pile->end = taken.top;
	return taken;
}

// The part of a layer that an item may change.
INLINE struct area easel_area(const struct easel *easel, uint32_t item, const struct layer *layer) {
	struct area area = area_move(plan_step(&easel->pass->plan, item)->area, -easel->x, -easel->y);
	return area_intersect(area, area_intersect(easel->clip, layer->area));
}

// For these two, the pile has all the entries of one item, and no others. Neither looks at its view.
bool easel_hides(const struct easel *easel, struct pile pile, const struct layer *layer) PER_ISA(easel_hides);
void easel_draw(struct easel *easel, struct pile pile, struct layer *layer) PER_ISA(easel_draw);
