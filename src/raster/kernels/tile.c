// Draws a view in a tile: finds and shades what is opaque, then blends the rest over it.
#include "raster/kernels/tile.h"

#include "raster/kernels/cover.h"
#include "raster/kernels/order.h"
#include "raster/kernels/shade.h"

static const uint64_t blended_key = (uint64_t)1 << 63;

// Opaque clusters from the front, so that they hide the most; then blended draws from the back.
static uint64_t visit_key(const struct visit *visit, const struct draw *draw) {
	if (visit->is_blended) {
		return blended_key | (uint64_t)(~float_key(draw->distance) >> 1) << 32 | visit->draw;
	}
	return (uint64_t)(~float_key(visit->nearest) >> 1) << 32 |
		(uint32_t)(visit->draw * 0x10001 + visit->cluster);
}

static bool collect_visits(struct tile *tile) {
	struct pass *pass = tile->pass;
	struct array *visits = &tile->worker->arrays[WORKER_TILE_VISITS];
	visits->count = 0;
	tile->visits = visits;
	for (const struct worker *owner = pass->workers; owner < pass->workers + pass->worker_count; owner++) {
		const struct visit *owned = owner->arrays[WORKER_VISITS].items;
		uint32_t link = *worker_bin(owner, tile->view, tile->frame.x / TILE_SIZE, tile->frame.y / TILE_SIZE);
		while (link) {
			const struct visit *page = owned + (link - 1) / PAGE_VISITS * (size_t)PAGE_VISITS,
							   *end = owned + link;
			link = page->next;
			if (!array_reserve(visits, visits->count + PAGE_VISITS, sizeof(struct keyed))) {
				pass->out_of_memory = true;
				return false;
			}
			for (const struct visit *visit = page; visit < end; visit++) {
				((struct keyed *)visits->items)[visits->count++] =
					(struct keyed){ visit_key(visit, &tile->view->draws[visit->draw]), visit };
			}
		}
	}
	if (visits->count > INT32_MAX / CLUSTER_SIZE || !sort_keyed(visits)) {
		pass->out_of_memory = true;
		return false;
	}
	return visits->count > 0;
}

static uint64_t key_at(const struct tile *tile, size_t index) {
	return ((const struct keyed *)tile->visits->items)[index].key;
}

INLINE void prefetch_span(const void *start, size_t size) {
	for (size_t offset = 0; offset < size; offset += CACHE_LINE) {
		__builtin_prefetch((const char *)start + offset);
	}
}

// A visit leads to its draw, that to its cluster, and that to its positions. Each is fetched a turn ahead.
INLINE void prefetch_visits(const struct tile *tile, size_t index) {
	const struct draw *draws = tile->view->draws;
	size_t last = tile->visits->count - 1;
	const struct visit *visit = source_visit(tile->visits, MIN(index + 3, last) * CLUSTER_SIZE);
	prefetch_span(&draws[visit->draw], sizeof(struct draw));
	visit = source_visit(tile->visits, MIN(index + 2, last) * CLUSTER_SIZE);
	prefetch_span(&draws[visit->draw].mesh->clusters[visit->cluster], offsetof(struct cluster, vertices));
	visit = source_visit(tile->visits, MIN(index + 1, last) * CLUSTER_SIZE);
	const struct raster_mesh *mesh = draws[visit->draw].mesh;
	prefetch_span(
		mesh->positions + mesh->clusters[visit->cluster].first_position, sizeof(float[3][CLUSTER_SIZE]));
}

const struct draw *assemble_visit(struct tile *tile, size_t index) {
	const struct visit *visit = source_visit(tile->visits, index * CLUSTER_SIZE);
	const struct draw *draw = &tile->view->draws[visit->draw];
	uint64_t *counters = tile->worker->stats.counters;
	counters[RASTER_CLUSTER_VISITS]++;
	prefetch_visits(tile, index);
	struct area blocks = { visit->left, visit->top, visit->right, visit->bottom };
	if (index > 0 && depth_hides(&tile->depth, blocks, visit->nearest)) {
		counters[RASTER_CLUSTER_VISITS_OCCLUDED]++;
		tile->shapes.count = 0;
		return draw;
	}
	struct assembly assembly = {
		.draw = draw,
		.cluster = &draw->mesh->clusters[visit->cluster],
		.primitives = visit->primitives,
		.needs_clipping = visit->needs_clipping,
		.first_source = (int32_t)(index * CLUSTER_SIZE),
		.area = area_move(tile->frame.area, tile->frame.x, tile->frame.y),
		.samples = tile->frame.samples,
	};
	assemble_shapes(&assembly, &tile->shapes);
	counters[RASTER_PRIMITIVES_SET_UP] += tile->shapes.count;
	return draw;
}

static void cover_visit(struct tile *tile, size_t index) {
	const struct draw *draw = assemble_visit(tile, index);
	const struct cluster *cluster =
		&draw->mesh->clusters[source_visit(tile->visits, index * CLUSTER_SIZE)->cluster];
	const float *vertices = draw->mesh->vertices + cluster->first_vertex;
	for (int first = 0; first < tile->shapes.count; first += LANES) {
		// Shading will want these. A few at a time, they hold nothing up.
		prefetch_span(vertices + first * draw->mesh->vertex_floats, LANES * offsetof(struct vertex, uv2));
		__builtin_prefetch(cluster->vertices[first % CLUSTER_SIZE]);
		if (!draw->tests_alpha) {
			cover_opaque(tile, first);
			continue;
		}
		cover_pending(tile, first, true);
		shade_patches(tile, tile->pending, tile->pending + tile->pending_count, SHADE_TEST_ALPHA);
		cover_commit_pending(tile, first);
	}
}

void blend_pending(struct tile *tile) {
	shade_patches(tile, tile->pending, tile->pending + tile->pending_count, SHADE_BLEND);
	tile->pending_count = 0;
}

void blend_shapes(struct tile *tile) {
	for (int first = 0; first < tile->shapes.count; first += LANES) {
		cover_pending(tile, first, false);
		if (tile->pending_count >= PENDING_PATCHES) {
			blend_pending(tile);
		}
	}
}

static bool draw_visits(struct tile *tile, const struct layer *under) {
	const struct raster_view *source = tile->view->source;
	size_t index = 0, count = tile->visits->count;
	tile->frame.samples = source->samples;
	tile->pending_count = 0;

	depth_clear(&tile->depth, source->samples, tile->visits, tile->view->draws);
	for (; index < count && key_at(tile, index) < blended_key && !pass_stopped(tile->pass); index++) {
		cover_visit(tile, index);
	}
	if (index == count && tile->depth.patches.count == 0) {
		return false;
	}
	canvas_begin_view(&tile->canvas, under, source->opacity);
	struct patch_range visible = depth_finish(&tile->depth);
	shade_patches(tile, visible.first, visible.end, SHADE_PAINT);
	for (size_t end = index; index < count && !pass_stopped(tile->pass); index = end) {
		while (end < count && key_at(tile, end) == key_at(tile, index)) {
			end++;
		}
		blend_draw(tile, index, end);
	}
	blend_pending(tile);
	worker_charge(tile->pass, tile->worker, RASTER_STAGE_COVER);
	canvas_end_view(&tile->canvas, source->opacity);
	worker_charge(tile->pass, tile->worker, RASTER_STAGE_STORE);
	return true;
}

bool tile_draw_view(struct pass *pass, struct worker *worker, const struct view *view,
	struct tile_frame frame, const struct layer *under) {
	struct tile *tile = worker->tile;
	tile->pass = pass;
	tile->worker = worker;
	tile->view = view;
	tile->frame = frame;
	return collect_visits(tile) && draw_visits(tile, under);
}
