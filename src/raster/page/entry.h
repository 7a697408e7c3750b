// Lists items under the tiles that they reach. Each worker has bins of its own, which a tile merges.
#pragma once

#include "raster/page/pen.h"
#include "raster/plan.h"

struct pass;
struct worker;

// An item's share of a tile. A path or a line of glyphs may have several.
struct entry {
	uint32_t item;
	uint32_t next; // the bin's entry before, plus one
	union {
		struct trace trace;
		struct {
			uint32_t first, end;
		} glyphs;
	};
	const struct pen_memory *memory; // that has the trace's chains
};

void entries_add(struct pass *pass, struct worker *worker, const struct errand *errand);
// Merges a tile's bins in the worker's WORKER_TILE_ENTRIES, topmost first. Fails when out of memory.
bool entries_collect(struct pass *pass, struct worker *worker, size_t tile);
