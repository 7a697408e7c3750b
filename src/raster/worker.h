// The memory of a pass's workers, which is kept from one pass to the next.
#pragma once

#include "raster/pass.h"

// A zeroed worker can be finished, even if this fails.
bool worker_init(struct worker *worker, const struct kernels *kernels);
void worker_finish(struct worker *worker);
// Readies it for a pass that has its plan, and `bins` for its views. Returns false when out of memory.
bool worker_begin(struct worker *worker, const struct pass *pass, size_t bins);

size_t workers_count(const struct pass *pass, enum worker_array array);
// Next time any worker may get the largest share, and a steady frame is not to allocate. So these two give
// each room for what all have made: in one array, or in all that last for a pass.
void workers_level_array(struct pass *pass, enum worker_array array);
void workers_level(struct pass *pass);
