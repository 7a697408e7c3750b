// The views that a pass draws: the plan's, then those of the shadow maps that are out of date.
#pragma once

#include "raster/plan.h"
#include "raster/view/view.h"

// Zeroed is empty.
struct views {
	struct array items; // of struct view
	struct array draws, lamps; // that they point into
	struct shadows shadows;
	size_t bin_count;
};

// Returns false when out of memory.
bool views_prepare(struct views *views, const struct plan *plan, const struct raster_job *job);
void views_finish(struct views *views);
