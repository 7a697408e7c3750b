// One walk over a job's items, which finds what can show and shares out the binning of it.
#pragma once

#include "base/array.h"
#include "raster/grid.h"
#include "raster/raster.h"

enum { NO_GROUP = INT32_MAX };

// What is known of an item.
struct step {
	struct area area; // that it may change; empty if that is in no tile to be drawn
	uint32_t group; // the beginning of the innermost one that does more than clip
	union {
		struct {
			uint32_t brush, view; // places in the pass's lists, if it has them
		};
		struct {
			uint32_t mask, end; // of a group: where those items are; the same if it has no mask
		};
	};
};

// Items for one thread to bin.
struct errand {
	uint32_t first, end;
	struct path part; // if it has verbs, they stand for those of the first item's path
};

struct plan {
	struct array steps; // one for each item
	struct array errands;
	struct array tiles; // of uint16_t: those to draw, numbered row by row
	struct area bounds; // of those, in pixels
	struct array views; // of uint32_t: the items that have one to draw
	size_t brush_count;
	int depth; // of groups
	int columns;
};

// Returns false when out of memory.
bool plan_make(struct plan *plan, const struct raster_job *job);
void plan_finish(struct plan *plan);
// Whether any of the area is in a tile to be drawn.
bool plan_reaches(const struct plan *plan, const struct raster_job *job, struct area area);

static inline struct step *plan_step(const struct plan *plan, uint32_t item) {
	return (struct step *)plan->steps.items + item;
}

static inline bool item_draws(const struct raster_item *item) {
	return item->kind < RASTER_ITEM_BEGIN_GROUP;
}

static inline bool item_has_view(const struct raster_item *item) {
	return item->kind == RASTER_ITEM_COAT && item->view && item->view->opacity > 0;
}
