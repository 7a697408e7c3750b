// The textures of one tree that show 2D nodes, each drawn again only when its node has changed.
#pragma once

#include "frame/page/poster.h"
#include "frame/world/world.h"

// Zeroed is empty.
struct murals {
	struct array list; // of pointers; each comes after those that it shows, if it is stale
	struct array pixels;
	uint64_t listing; // of the worlds' materials, when they were last looked through
};

// Comes after the worlds are posed and before the page is placed, since it touches the views that show a
// changed texture. Returns false when out of memory.
bool murals_update(
	struct murals *murals, struct worlds *worlds, const struct scenery *page, struct pool *pool);
// `job` says what to cancel by and count in, and `scratch` is for pixels. Returns as raster_render() does.
int murals_draw(struct murals *murals, struct raster *raster, struct raster_job job, struct array *scratch);
// It reads nothing of the tree.
void murals_finish(struct murals *murals);
