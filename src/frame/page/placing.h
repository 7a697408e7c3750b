// Brings marked instances up to date, and adds where they were and where they are to the damage.
#pragma once

#include "frame/page/draft.h"

struct pool;

// Memory that is kept from one draw to the next. Zeroed is empty.
struct placing {
	struct array branches, trunks; // of pointers to instances
};

// Returns false when out of memory, and then all of the tree needs placing again.
bool placing_run(struct placing *placing, struct pool *pool, const struct scenery *scenery,
	struct instance *root, struct frame_stats *stats);
void placing_finish(struct placing *placing);

// Takes it, and all below it, off the surface. It reads no element.
void placing_erase(const struct scenery *scenery, struct instance *instance);
