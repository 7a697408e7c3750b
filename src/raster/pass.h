// What the threads share while they draw one surface, and what each keeps for itself.
#pragma once

#include "base/array.h"
#include "base/clock.h"
#include "raster/mesh/mesh.h"
#include "raster/page/brush.h"
#include "raster/page/entry.h"
#include "raster/page/layer.h"
#include "raster/page/trace.h"
#include "raster/sort.h"
#include "raster/view/view.h"

// A cluster in a tile's bin. Bins hold no geometry: transforming it again costs less than fetching it.
struct visit {
	uint64_t primitives; // a bit for each that may reach the tile
	uint32_t draw, cluster;
	float nearest; // depth
	uint32_t next; // of the first in a page: the last of the bin's page before, plus one
	uint8_t left, top, right, bottom; // the blocks it may reach
	bool needs_clipping, is_ordered;
};

// A bin takes visits a page at a time, so that reading it is not one cache miss after another.
enum { PAGE_VISITS = 8 };

// Part of a large mesh, left for any worker to bin.
struct cluster_run {
	uint32_t draw, first;
};

// A triangle or parallelogram on the surface, waiting for its turn to be blended.
struct held_shape {
	int32_t x[3], y[3];
	float depth[3];
	int32_t source;
	uint32_t number;
};

enum worker_array {
	WORKER_VISITS, // pages of struct visit
	WORKER_RUNS, // struct cluster_run
	WORKER_PHASES, // float: for each line of a stippled strip, the bit of the pattern at its start
	WORKER_ENTRIES, // struct entry
	WORKER_TILE_ENTRIES, // struct keyed
	WORKER_TILE_VISITS, // struct keyed
	WORKER_HELD_SHAPES, // struct held_shape
	WORKER_SHAPE_ORDER, // struct keyed
	WORKER_RANKS, // uint32_t
	WORKER_STACK, // struct stacked_patch
	WORKER_ARRAY_COUNT,
};

struct worker {
	_Alignas(64) struct array arrays[WORKER_ARRAY_COUNT];
	struct array bins; // uint32_t, for each tile of each view: its latest visit, plus one
	uint64_t *tile_primitives; // for each tile of the largest surface; zero between uses
	uint32_t *entry_bins; // for each tile of the largest surface: its latest entry, plus one
	struct tracing tracing;
	struct tile *tile;
	struct easel *easel;
	struct layer *layers; // one for the tile, and two for each level of groups
	int layer_count;
	struct raster_stats stats;
	uint64_t stage_start;
};

struct pass {
	const struct raster_job *job;
	struct plan plan;
	struct view *views;
	struct brush *brushes;
	struct worker *workers;
	int worker_count;
	atomic_bool out_of_memory;
};

enum { RUN_CLUSTERS = 64 };

// The entry points of the code in kernels/, which is compiled once for each instruction set.
struct kernels {
	size_t tile_size, easel_size;
	// Puts a draw's clusters in the worker's bins, or if they are many, runs of them in its list.
	void (*bin_draw)(struct pass *pass, struct worker *worker, const struct view *view, uint32_t index);
	void (*bin_run)(
		struct pass *pass, struct worker *worker, const struct view *view, struct cluster_run run);
	void (*draw_tile)(struct pass *pass, struct worker *worker, int column, int row);
	void (*draw_shadow_tile)(struct pass *pass, struct worker *worker, const struct view *view, size_t index);
	void (*cover_mask)(
		struct raster_mask *mask, int column, int row, const struct pen_memory *memory, struct trace trace);
	void (*deliver_scaled)(const struct raster_target *target, struct layer *layer, struct area tile);
};

static inline bool pass_stopped(const struct pass *pass) {
	return pass->out_of_memory || (pass->job->cancel && *pass->job->cancel);
}

static inline uint32_t *worker_bin(
	const struct worker *worker, const struct view *view, int column, int row) {
	int place = (row - view->tiles.top) * (view->tiles.right - view->tiles.left) + column - view->tiles.left;
	return (uint32_t *)worker->bins.items + view->first_bin + place;
}

// `visits` is a tile's, and `source` a patch's.
static inline const struct visit *source_visit(const struct array *visits, uint32_t source) {
	return ((const struct keyed *)visits->items)[source / CLUSTER_SIZE].item;
}

// Returns NULL, and stops the pass, when out of memory.
static inline void *worker_push(
	struct pass *pass, struct worker *worker, enum worker_array array, size_t size) {
	void *item = array_push(&worker->arrays[array], size);
	if (!item) {
		pass->out_of_memory = true;
	}
	return item;
}

static inline void worker_start_clock(const struct pass *pass, struct worker *worker) {
	if (pass->job->stats) {
		worker->stage_start = clock_now_ns();
	}
}

// Counts the time since the last call, or since worker_start_clock(), towards a stage.
static inline void worker_charge(const struct pass *pass, struct worker *worker, enum raster_stage stage) {
	uint64_t start = worker->stage_start;
	worker_start_clock(pass, worker);
	worker->stats.stage_ns[stage] += worker->stage_start - start;
}
