// Runs a pass on the pool: bin each view's draws, then draw each tile.
#include "raster/raster.h"

#include <errno.h>
#include <stdlib.h>

#include "base/pool.h"
#include "raster/isa.h"
#include "raster/pass.h"
#include "raster/sort.h"

enum {
	DRAWS_PER_TASK = 16,
	MAX_TILES = (RASTER_MAX_SURFACE_SIZE / TILE_SIZE) * (RASTER_MAX_SURFACE_SIZE / TILE_SIZE),
	// Untouched memory costs nothing, so arrays start with room for most scenes.
	FIRST_CAPACITY = 1 << 14,
};

static const size_t item_sizes[WORKER_ARRAY_COUNT] = {
	[WORKER_VISITS] = sizeof(struct visit[PAGE_VISITS]),
	[WORKER_RUNS] = sizeof(struct cluster_run),
	[WORKER_TILE_VISITS] = sizeof(struct keyed),
	[WORKER_HELD_SHAPES] = sizeof(struct held_shape),
	[WORKER_SHAPE_ORDER] = sizeof(struct keyed),
};

struct raster {
	struct worker workers[POOL_MAX_THREADS];
	struct pool *pool;
	const struct isa *isa;
	struct pass pass;
	struct array views, draws, lights;
	const struct view *binning;
};

static bool worker_init(struct worker *worker, const struct kernels *kernels) {
	worker->tile = aligned_alloc(64, kernels->tile_size);
	worker->tile_primitives = calloc(MAX_TILES, sizeof(*worker->tile_primitives));
	bool ok = worker->tile && worker->tile_primitives;
	for (int i = 0; ok && i < WORKER_ARRAY_COUNT; i++) {
		ok = array_reserve(&worker->arrays[i], FIRST_CAPACITY, item_sizes[i]);
	}
	return ok;
}

static void worker_finish(struct worker *worker) {
	for (int i = 0; i < WORKER_ARRAY_COUNT; i++) {
		array_finish(&worker->arrays[i]);
	}
	array_finish(&worker->bins);
	free(worker->tile_primitives);
	free(worker->tile);
}

struct raster *raster_create(struct pool *pool, const char *isa_name) {
	const struct isa *isa = isa_find(isa_name);
	if (!isa) {
		errno = ENOTSUP;
		return NULL;
	}
	struct raster *raster = aligned_alloc(_Alignof(struct raster), sizeof(*raster));
	if (!raster) {
		return NULL;
	}
	*raster = (struct raster){
		.pool = pool,
		.isa = isa,
		.pass = { .workers = raster->workers, .worker_count = pool_threads(pool) },
	};
	for (int i = 0; i < raster->pass.worker_count; i++) {
		if (!worker_init(&raster->workers[i], isa->kernels)) {
			raster_destroy(raster);
			errno = ENOMEM;
			return NULL;
		}
	}
	return raster;
}

void raster_destroy(struct raster *raster) {
	if (!raster) {
		return;
	}
	for (int i = 0; i < raster->pass.worker_count; i++) {
		worker_finish(&raster->workers[i]);
	}
	array_finish(&raster->views);
	array_finish(&raster->draws);
	array_finish(&raster->lights);
	free(raster);
}

const char *raster_isa(const struct raster *raster) {
	return raster->isa->name;
}

static bool reserve_views(struct raster *raster, const struct raster_job *job) {
	size_t draws = 1, lights = 1;
	for (size_t i = 0; i < job->item_count; i++) {
		draws += job->items[i].view ? job->items[i].view->draw_count : 0;
		lights += job->items[i].view ? job->items[i].view->light_count : 0;
	}
	return array_reserve(&raster->views, job->item_count, sizeof(struct view)) &&
		array_reserve(&raster->draws, draws, sizeof(struct draw)) &&
		array_reserve(&raster->lights, lights, sizeof(struct raster_light));
}

// Returns the number of bins.
static size_t prepare_views(struct raster *raster, const struct raster_job *job) {
	struct area surface = { 0, 0, job->surface.width, job->surface.height };
	struct draw *draws = raster->draws.items;
	struct raster_light *lights = raster->lights.items;
	size_t bins = 0;
	for (size_t i = 0; i < job->item_count; i++) {
		const struct raster_view *source = job->items[i].view;
		struct raster_rect rect = job->items[i].rect;
		struct view *view = &raster->pass.views[i];
		*view = (struct view){
			.area = area_intersect(
				surface, area_move((struct area){ 0, 0, rect.width, rect.height }, rect.x, rect.y)),
			.first_bin = bins,
			.draws = draws,
			.lights = lights,
		};
		if (!source || !(source->opacity > 0) || area_is_empty(view->area)) {
			continue;
		}
		view->source = source;
		view->tiles = area_cells(view->area, TILE_SIZE);
		view_prepare(view, rect);
		draws += source->draw_count;
		lights += source->light_count;
		bins += (size_t)(view->tiles.right - view->tiles.left) * (view->tiles.bottom - view->tiles.top);
	}
	return bins;
}

static bool begin_pass(struct raster *raster, const struct raster_job *job) {
	if (!reserve_views(raster, job)) {
		return false;
	}
	raster->pass.job = job;
	raster->pass.views = raster->views.items;
	raster->pass.out_of_memory = false;
	size_t bins = prepare_views(raster, job);
	for (int i = 0; i < raster->pass.worker_count; i++) {
		struct worker *worker = &raster->workers[i];
		if (!array_reserve(&worker->bins, bins + 1, sizeof(uint32_t))) {
			return false;
		}
		memset(worker->bins.items, 0, bins * sizeof(uint32_t));
		worker->arrays[WORKER_VISITS].count = 0;
		worker->stats = (struct raster_stats){ 0 };
	}
	return true;
}

static void bin_draws(void *context, size_t task, int worker_index) {
	struct raster *raster = context;
	struct worker *worker = &raster->workers[worker_index];
	size_t end = MIN((task + 1) * DRAWS_PER_TASK, raster->binning->source->draw_count);
	worker_start_clock(&raster->pass, worker);
	for (size_t i = task * DRAWS_PER_TASK; i < end && !pass_stopped(&raster->pass); i++) {
		raster->isa->kernels->bin_draw(&raster->pass, worker, raster->binning, (uint32_t)i);
	}
	worker_charge(&raster->pass, worker, RASTER_STAGE_BIN);
}

static void bin_run(void *context, size_t task, int worker_index) {
	struct raster *raster = context;
	if (pass_stopped(&raster->pass)) {
		return;
	}
	const struct worker *owner = raster->workers;
	for (; task >= owner->arrays[WORKER_RUNS].count; owner++) {
		task -= owner->arrays[WORKER_RUNS].count;
	}
	const struct cluster_run *runs = owner->arrays[WORKER_RUNS].items;
	struct worker *worker = &raster->workers[worker_index];
	worker_start_clock(&raster->pass, worker);
	raster->isa->kernels->bin_run(&raster->pass, worker, raster->binning, runs[task]);
	worker_charge(&raster->pass, worker, RASTER_STAGE_BIN);
}

static size_t count_items(const struct raster *raster, enum worker_array array) {
	size_t count = 0;
	for (int i = 0; i < raster->pass.worker_count; i++) {
		count += raster->workers[i].arrays[array].count;
	}
	return count;
}

// Next time any worker may get the largest share, and a steady frame is not to allocate.
static void reserve_everywhere(struct raster *raster, enum worker_array array, size_t count) {
	for (int i = 0; i < raster->pass.worker_count; i++) {
		array_reserve(&raster->workers[i].arrays[array], count, item_sizes[array]);
	}
}

static void bin_view(struct raster *raster, const struct view *view) {
	raster->binning = view;
	for (int i = 0; i < raster->pass.worker_count; i++) {
		raster->workers[i].arrays[WORKER_RUNS].count = 0;
	}
	pool_run(raster->pool, howmany(view->source->draw_count, DRAWS_PER_TASK), bin_draws, raster);
	pool_run(raster->pool, count_items(raster, WORKER_RUNS), bin_run, raster);
	reserve_everywhere(raster, WORKER_RUNS, count_items(raster, WORKER_RUNS));
}

static void draw_tile(void *context, size_t task, int worker_index) {
	struct raster *raster = context;
	int columns = howmany(raster->pass.job->surface.width, TILE_SIZE);
	if (!pass_stopped(&raster->pass)) {
		raster->isa->kernels->draw_tile(
			&raster->pass, &raster->workers[worker_index], (int)task % columns, (int)task / columns);
	}
}

static void end_pass(struct raster *raster, struct raster_stats *stats) {
	reserve_everywhere(raster, WORKER_VISITS, count_items(raster, WORKER_VISITS));
	for (int i = 0; i < raster->pass.worker_count; i++) {
		const struct worker *worker = &raster->workers[i];
		for (int array = WORKER_TILE_VISITS; array < WORKER_ARRAY_COUNT; array++) {
			if (worker->arrays[array].capacity > FIRST_CAPACITY) {
				reserve_everywhere(raster, array, worker->arrays[array].capacity);
			}
		}
		for (int stage = 0; stats && stage < RASTER_STAGE_COUNT; stage++) {
			stats->stage_ns[stage] += worker->stats.stage_ns[stage];
		}
		for (int counter = 0; stats && counter < RASTER_COUNTER_COUNT; counter++) {
			stats->counters[counter] += worker->stats.counters[counter];
		}
	}
}

int raster_render(struct raster *raster, const struct raster_job *job) {
	if (!begin_pass(raster, job)) {
		return -ENOMEM;
	}
	for (size_t i = 0; i < job->item_count; i++) {
		if (raster->pass.views[i].source) {
			bin_view(raster, &raster->pass.views[i]);
		}
	}
	size_t tiles = (size_t)howmany(job->surface.width, TILE_SIZE) * howmany(job->surface.height, TILE_SIZE);
	pool_run(raster->pool, tiles, draw_tile, raster);
	if (pass_stopped(&raster->pass)) {
		return raster->pass.out_of_memory ? -ENOMEM : -ECANCELED;
	}
	end_pass(raster, job->stats);
	return 0;
}
