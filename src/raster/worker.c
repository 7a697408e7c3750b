#include "raster/worker.h"

#include <stdlib.h>

#include "raster/view/stack.h"

enum {
	MAX_TILES = (RASTER_MAX_SURFACE_SIZE / TILE_SIZE) * (RASTER_MAX_SURFACE_SIZE / TILE_SIZE),
	// Untouched memory costs nothing, so arrays start with room for most scenes.
	FIRST_CAPACITY = 1 << 14,
};

static const size_t item_sizes[WORKER_ARRAY_COUNT] = {
	[WORKER_VISITS] = sizeof(struct visit[PAGE_VISITS]),
	[WORKER_RUNS] = sizeof(struct cluster_run),
	[WORKER_PHASES] = sizeof(float),
	[WORKER_ENTRIES] = sizeof(struct entry),
	[WORKER_TILE_ENTRIES] = sizeof(struct keyed),
	[WORKER_TILE_VISITS] = sizeof(struct keyed),
	[WORKER_HELD_SHAPES] = sizeof(struct held_shape),
	[WORKER_RANKS] = sizeof(uint32_t),
	[WORKER_STACK] = sizeof(struct stacked_patch),
	[WORKER_SHAPE_ORDER] = sizeof(struct keyed),
};

bool worker_init(struct worker *worker, const struct kernels *kernels) {
	worker->tile = aligned_alloc(64, kernels->tile_size);
	worker->easel = aligned_alloc(64, kernels->easel_size);
	worker->tile_primitives = calloc(MAX_TILES, sizeof(*worker->tile_primitives));
	worker->entry_bins = calloc(MAX_TILES, sizeof(*worker->entry_bins));
	bool ok = worker->tile && worker->easel && worker->tile_primitives && worker->entry_bins;
	for (int i = 0; ok && i < WORKER_ARRAY_COUNT; i++) {
		ok = array_reserve(&worker->arrays[i], FIRST_CAPACITY, item_sizes[i]);
	}
	if (ok) {
		memset(worker->easel, 0, kernels->easel_size);
	}
	return ok;
}

void worker_finish(struct worker *worker) {
	for (int i = 0; i < WORKER_ARRAY_COUNT; i++) {
		array_finish(&worker->arrays[i]);
	}
	array_finish(&worker->bins);
	tracing_finish(&worker->tracing);
	free(worker->layers);
	free(worker->entry_bins);
	free(worker->tile_primitives);
	free(worker->easel);
	free(worker->tile);
}

static bool reserve_layers(struct worker *worker, int count) {
	if (count > worker->layer_count) {
		free(worker->layers);
		worker->layers = aligned_alloc(_Alignof(struct layer), count * sizeof(struct layer));
		worker->layer_count = worker->layers ? count : 0;
	}
	return worker->layers;
}

bool worker_begin(struct worker *worker, const struct pass *pass, size_t bins) {
	if (!array_reserve(&worker->bins, bins + 1, sizeof(uint32_t)) ||
		!reserve_layers(worker, 1 + 2 * pass->plan.depth)) {
		return false;
	}
	memset(worker->bins.items, 0, bins * sizeof(uint32_t));
	const uint16_t *tiles = pass->plan.tiles.items;
	for (size_t i = 0; i < pass->plan.tiles.count; i++) {
		worker->entry_bins[tiles[i]] = 0;
	}
	worker->arrays[WORKER_VISITS].count = worker->arrays[WORKER_ENTRIES].count = 0;
	worker->arrays[WORKER_PHASES].count = 0;
	worker->arrays[WORKER_RANKS].count = 0;
	worker->tracing.memory.words.count = 0;
	worker->stats = (struct raster_stats){ 0 };
	return true;
}

size_t workers_count(const struct pass *pass, enum worker_array array) {
	size_t count = 0;
	for (int i = 0; i < pass->worker_count; i++) {
		count += pass->workers[i].arrays[array].count;
	}
	return count;
}

void workers_level_array(struct pass *pass, enum worker_array array) {
	size_t count = workers_count(pass, array);
	for (int i = 0; i < pass->worker_count; i++) {
		array_reserve(&pass->workers[i].arrays[array], count, item_sizes[array]);
	}
}

// Gives the array at `offset` in each worker the most room that any has.
static void match_capacity(struct pass *pass, size_t offset, size_t item_size) {
	size_t capacity = 0;
	for (int i = 0; i < pass->worker_count; i++) {
		capacity = MAX(capacity, ((struct array *)((char *)&pass->workers[i] + offset))->capacity);
	}
	for (int i = 0; i < pass->worker_count; i++) {
		array_reserve_exactly((struct array *)((char *)&pass->workers[i] + offset), capacity, item_size);
	}
}

static void level_tracings(struct pass *pass) {
	size_t words = 0, spare = 0;
	for (int i = 0; i < pass->worker_count; i++) {
		const struct tracing *tracing = &pass->workers[i].tracing;
		words += tracing->memory.words.count;
		spare = MAX(spare, tracing->outline.points.capacity);
	}
	// A chain in a tile that is not wanted is written before it is dropped.
	for (int i = 0; spare && i < pass->worker_count; i++) {
		array_reserve(
			&pass->workers[i].tracing.memory.words, words + 2 * spare + CHAIN_PADDING, sizeof(uint32_t));
	}
	match_capacity(pass, offsetof(struct worker, tracing.memory.slots), sizeof(struct trace));
	for (int i = 1; i < pass->worker_count; i++) {
		outline_reserve_like(&pass->workers[0].tracing.outline, &pass->workers[i].tracing.outline);
	}
	for (int i = 1; i < pass->worker_count; i++) {
		outline_reserve_like(&pass->workers[i].tracing.outline, &pass->workers[0].tracing.outline);
	}
}

void workers_level(struct pass *pass) {
	workers_level_array(pass, WORKER_VISITS);
	workers_level_array(pass, WORKER_PHASES);
	workers_level_array(pass, WORKER_ENTRIES);
	workers_level_array(pass, WORKER_RANKS);
	for (int array = WORKER_TILE_ENTRIES; array < WORKER_ARRAY_COUNT; array++) {
		match_capacity(
			pass, offsetof(struct worker, arrays) + array * sizeof(struct array), item_sizes[array]);
	}
	level_tracings(pass);
}
