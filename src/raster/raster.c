// Runs a pass on the pool: bin the items and each view's draws, then draw each tile.
#include "raster/raster.h"

#include <errno.h>
#include <stdlib.h>

#include "base/pool.h"
#include "raster/isa.h"
#include "raster/page/effects.h"
#include "raster/target.h"
#include "raster/view/views.h"
#include "raster/worker.h"

enum {
	DRAWS_PER_TASK = 16,
	FEW_TILES = 6, // of a light job, are drawn sooner than another thread wakes
};

struct raster {
	struct worker workers[POOL_MAX_THREADS];
	struct pool *pool;
	const struct isa *isa;
	struct effects *effects;
	struct pass pass;
	struct views views;
	struct array brushes;
	const struct view *binning;
	const struct raster_target *scaling;
};

static effects_draw run_pass;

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
	raster->effects = effects_create(pool, isa, run_pass, raster);
	bool ok = raster->effects;
	for (int i = 0; ok && i < raster->pass.worker_count; i++) {
		ok = worker_init(&raster->workers[i], isa->kernels);
	}
	if (!ok) {
		raster_destroy(raster);
		errno = ENOMEM;
		return NULL;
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
	views_finish(&raster->views);
	array_finish(&raster->brushes);
	plan_finish(&raster->pass.plan);
	effects_destroy(raster->effects);
	free(raster);
}

const char *raster_isa(const struct raster *raster) {
	return raster->isa->name;
}

static bool begin_pass(struct raster *raster, const struct raster_job *job) {
	struct pass *pass = &raster->pass;
	pass->job = job;
	pass->out_of_memory = false;
	if (!plan_make(&pass->plan, job) || !views_prepare(&raster->views, &pass->plan, job) ||
		!array_reserve(&raster->brushes, pass->plan.brush_count, sizeof(struct brush))) {
		return false;
	}
	pass->views = raster->views.items.items;
	pass->brushes = raster->brushes.items;
	for (int i = 0; i < pass->worker_count; i++) {
		if (!worker_begin(&raster->workers[i], pass, raster->views.bin_count)) {
			return false;
		}
	}
	return true;
}

static void bin_items(void *context, size_t task, int worker_index) {
	struct raster *raster = context;
	struct worker *worker = &raster->workers[worker_index];
	worker_start_clock(&raster->pass, worker);
	entries_add(&raster->pass, worker, (const struct errand *)raster->pass.plan.errands.items + task);
	worker_charge(&raster->pass, worker, RASTER_STAGE_BIN);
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

static void bin_view(struct raster *raster, const struct view *view) {
	raster->binning = view;
	for (int i = 0; i < raster->pass.worker_count; i++) {
		raster->workers[i].arrays[WORKER_RUNS].count = 0;
	}
	pool_run(raster->pool, howmany(view->source->draw_count, DRAWS_PER_TASK), bin_draws, raster);
	pool_run(raster->pool, workers_count(&raster->pass, WORKER_RUNS), bin_run, raster);
	workers_level_array(&raster->pass, WORKER_RUNS);
}

static bool is_shown(const struct raster_job *job, struct area tile) {
	for (size_t i = 0; i < job->target_count; i++) {
		if (!area_is_empty(area_intersect(tile, rect_area(job->targets[i].rect)))) {
			return true;
		}
	}
	return job->target_count == 0;
}

static void draw_tile(void *context, size_t task, int worker_index) {
	struct raster *raster = context;
	const struct plan *plan = &raster->pass.plan;
	int tile = ((const uint16_t *)plan->tiles.items)[task];
	int column = tile % plan->columns, row = tile / plan->columns;
	if (!pass_stopped(&raster->pass) && is_shown(raster->pass.job, tile_area(column, row))) {
		raster->isa->kernels->draw_tile(&raster->pass, &raster->workers[worker_index], column, row);
	}
}

static void draw_tiles(struct raster *raster) {
	const struct plan *plan = &raster->pass.plan;
	if (plan->tiles.count > FEW_TILES || plan->errands.count > 1 || plan->views.count > 0) {
		pool_run(raster->pool, plan->tiles.count, draw_tile, raster);
		return;
	}
	for (size_t i = 0; i < plan->tiles.count; i++) {
		draw_tile(raster, i, 0);
	}
}

static void scale_row(void *context, size_t row, int worker_index) {
	struct raster *raster = context;
	struct pass *pass = &raster->pass;
	struct worker *worker = &raster->workers[worker_index];
	const struct area room = rect_area(raster_target_upright(raster->scaling));
	worker_start_clock(pass, worker);
	for (int column = 0; column * TILE_SIZE < room.right && !pass_stopped(pass); column++) {
		const struct area tile = area_intersect(tile_area(column, (int)row), room);
		if (plan_reaches(&pass->plan, pass->job, raster_target_sources(raster->scaling, tile))) {
			raster->isa->kernels->deliver_scaled(raster->scaling, worker->layers, tile);
		}
	}
	worker_charge(pass, worker, RASTER_STAGE_STORE);
}

// A filter reaches across tiles, so this waits until they are all in the targets' copies.
static void scale_targets(struct raster *raster, const struct raster_job *job) {
	for (size_t i = 0; i < job->target_count; i++) {
		raster->scaling = &job->targets[i];
		if (raster_target_is_scaled(raster->scaling)) {
			pool_run(raster->pool, howmany(raster_target_upright(raster->scaling).height, TILE_SIZE),
				scale_row, raster);
		}
	}
}

static void draw_shadow_tile(void *context, size_t task, int worker_index) {
	struct raster *raster = context;
	if (!pass_stopped(&raster->pass)) {
		raster->isa->kernels->draw_shadow_tile(
			&raster->pass, &raster->workers[worker_index], raster->binning, task);
	}
}

// Follows the binning of the view.
static void draw_shadow(struct raster *raster, const struct view *view) {
	view->shadow->drawn = 0;
	pool_run(raster->pool, (size_t)view->tiles.right * view->tiles.bottom, draw_shadow_tile, raster);
	view->shadow->drawn = pass_stopped(&raster->pass) ? 0 : view->shadow->wanted;
	raster->workers[0].stats.counters[RASTER_SHADOW_MAPS_DRAWN]++;
}

static void add_stats(struct raster_stats *stats, const struct raster_stats *more) {
	for (int stage = 0; stage < RASTER_STAGE_COUNT; stage++) {
		stats->stage_ns[stage] += more->stage_ns[stage];
	}
	for (int counter = 0; counter < RASTER_COUNTER_COUNT; counter++) {
		stats->counters[counter] += more->counters[counter];
	}
}

static int run_pass(void *context, const struct raster_job *job) {
	struct raster *raster = context;
	struct pass *pass = &raster->pass;
	if (!begin_pass(raster, job)) {
		return -ENOMEM;
	}
	pool_run(raster->pool, pass->plan.errands.count, bin_items, raster);
	for (size_t i = 0; i < raster->views.items.count; i++) {
		bin_view(raster, &pass->views[i]);
		if (pass->views[i].shadow) {
			draw_shadow(raster, &pass->views[i]);
		}
	}
	draw_tiles(raster);
	scale_targets(raster, job);
	if (pass_stopped(pass)) {
		return pass->out_of_memory ? -ENOMEM : -ECANCELED;
	}
	workers_level(pass);
	for (int i = 0; job->stats && i < pass->worker_count; i++) {
		add_stats(job->stats, &raster->workers[i].stats);
	}
	return 0;
}

int raster_render(struct raster *raster, const struct raster_job *job) {
	return effects_render(raster->effects, job);
}
