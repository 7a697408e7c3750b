#include "raster/page/entry.h"

#include "raster/page/mask.h"
#include "raster/pass.h"

enum { GLYPH_GAP = 4 }; // so many that miss a tile are cheaper to pass over than another entry is

struct lister {
	struct pass *pass;
	struct worker *worker;
	uint32_t item;
	struct area area;
};

static inline void add_entry(const struct lister *lister, int tile, struct entry entry) {
	const uint8_t *marks = lister->pass->job->tiles;
	if (marks && !marks[tile]) {
		return;
	}
	struct worker *worker = lister->worker;
	struct entry *added = worker_push(lister->pass, worker, WORKER_ENTRIES, sizeof(*added));
	if (added) {
		entry.item = lister->item;
		entry.next = worker->entry_bins[tile];
		*added = entry;
		worker->entry_bins[tile] = worker->arrays[WORKER_ENTRIES].count;
	}
}

static void add_trace(void *context, int column, int row, struct trace trace) {
	const struct lister *lister = context;
	add_entry(lister, row * lister->pass->plan.columns + column,
		(struct entry){ .trace = trace, .memory = &lister->worker->tracing.memory });
}

static void add_path(struct lister *lister, struct raster_path path, const struct path *part) {
	const struct raster_job *job = lister->pass->job;
	struct trace_target target = { job->surface.width, job->surface.height,
		area_cells(lister->area, TILE_SIZE), job->tiles, job->cancel, add_trace, lister };
	path.path = part ? part : path.path;
	if (!trace_path(&lister->worker->tracing, &path, &target)) {
		lister->pass->out_of_memory = true;
	}
}

static inline void add_run(const struct lister *lister, int tile, uint32_t first, uint32_t end) {
	uint32_t link = lister->worker->entry_bins[tile];
	if (link) {
		struct entry *last = (struct entry *)lister->worker->arrays[WORKER_ENTRIES].items + link - 1;
		if (last->item == lister->item && first <= last->glyphs.end + GLYPH_GAP) {
			last->glyphs.end = end;
			return;
		}
	}
	add_entry(lister, tile, (struct entry){ .glyphs = { first, end } });
}

// A run is of glyphs that start in one tile, and is listed in every tile that any of them reaches.
static void add_glyphs(const struct lister *lister, const struct raster_glyph *glyphs, size_t count) {
	for (uint32_t first = 0, end; first < count; first = end) {
		struct area area = glyph_area(&glyphs[first]);
		for (end = first + 1;
			 end < count && (unsigned)((glyphs[end].x ^ area.left) | (glyphs[end].y ^ area.top)) < TILE_SIZE;
			 end++) {
			area.right = MAX(area.right, glyph_area(&glyphs[end]).right);
			area.bottom = MAX(area.bottom, glyph_area(&glyphs[end]).bottom);
		}
		area = area_intersect(
			(struct area){ area.left & -TILE_SIZE, area.top & -TILE_SIZE, area.right, area.bottom },
			lister->area);
		struct area tiles = area_is_empty(area) ? (struct area){ 0 } : area_cells(area, TILE_SIZE);
		for (int row = tiles.top; row < tiles.bottom; row++) {
			for (int column = tiles.left; column < tiles.right; column++) {
				add_run(lister, row * lister->pass->plan.columns + column, first, end);
			}
		}
	}
}

static void add_area(const struct lister *lister) {
	struct area tiles = area_cells(lister->area, TILE_SIZE);
	for (int row = tiles.top; row < tiles.bottom; row++) {
		for (int column = tiles.left; column < tiles.right; column++) {
			add_entry(lister, row * lister->pass->plan.columns + column, (struct entry){ 0 });
		}
	}
}

void entries_add(struct pass *pass, struct worker *worker, const struct errand *errand) {
	for (uint32_t index = errand->first; index < errand->end && !pass_stopped(pass); index++) {
		const struct raster_item *item = &pass->job->items[index];
		const struct step *step = plan_step(&pass->plan, index);
		if (!item_draws(item) || area_is_empty(step->area)) {
			continue;
		}
		struct lister lister = { pass, worker, index, area_intersect(step->area, pass->plan.bounds) };
		const struct path *part = index == errand->first && errand->part.verbs.count ? &errand->part : NULL;
		if (item->paint && (!part || part->verbs.items == item->path.path->verbs.items)) {
			brush_prepare(&pass->brushes[step->brush], item->paint);
		}
		if (item->kind == RASTER_ITEM_PATH) {
			add_path(&lister, item->path, part);
		} else if (item->kind == RASTER_ITEM_GLYPHS) {
			add_glyphs(&lister, item->glyphs.items, item->glyphs.count);
		} else {
			add_area(&lister);
		}
	}
}

bool entries_collect(struct pass *pass, struct worker *worker, size_t tile) {
	struct array *collected = &worker->arrays[WORKER_TILE_ENTRIES];
	collected->count = 0;
	for (struct worker *owner = pass->workers; owner < pass->workers + pass->worker_count; owner++) {
		const struct entry *entries = owner->arrays[WORKER_ENTRIES].items;
		for (uint32_t link = owner->entry_bins[tile]; link; link = entries[link - 1].next) {
			struct keyed *keyed = worker_push(pass, worker, WORKER_TILE_ENTRIES, sizeof(*keyed));
			if (!keyed) {
				return false;
			}
			// One worker has all of an item's glyphs, and the parts of a path add up in any order.
			*keyed = (struct keyed){ ~((uint64_t)entries[link - 1].item << 32 | link), &entries[link - 1] };
		}
	}
	if (!sort_keyed(collected)) {
		pass->out_of_memory = true;
		return false;
	}
	return true;
}
