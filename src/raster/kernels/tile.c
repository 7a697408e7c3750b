// Draws a view in a tile: finds and shades what is opaque, then blends the rest over it.
#include "raster/kernels/tile.h"

#include "raster/kernels/cover.h"
#include "raster/kernels/order.h"
#include "raster/kernels/shade.h"

static const uint64_t ordered_key = (uint64_t)1 << 63;

// The z-buffer's clusters from the front, so that they hide the most; then the ordered draws: those that are
// not blended as they were given, and the rest from the back.
static uint64_t visit_key(const struct visit *visit, const struct draw *draw) {
	if (visit->is_ordered) {
		return ordered_key | (uint64_t)(draw->blended ? ~float_key(draw->distance) >> 1 : 0) << 32 |
			visit->draw;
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
	const struct draw *draw = tile->draw = &tile->view->draws[visit->draw];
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
		.view = tile->view,
		.draw = draw,
		.cluster = &draw->mesh->clusters[visit->cluster],
		.primitives = visit->primitives,
		.needs_clipping = visit->needs_clipping,
		.first_source = (int32_t)(index * CLUSTER_SIZE),
		.area = area_move(tile->frame.area, tile->frame.x, tile->frame.y),
		.exposure = &tile->frame.exposure,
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
			cover_shapes(tile, first, COVER_OPAQUE);
			continue;
		}
		cover_shapes(tile, first, COVER_CANDIDATES);
		shade_patches(tile, tile->pending, tile->pending + tile->pending_count, SHADE_TEST_ALPHA);
		cover_commit_pending(tile, first);
	}
}

static void begin_exposure(struct tile *tile, int index) {
	struct tile_frame *frame = &tile->frame;
	frame->exposure = sampling_exposure(&tile->view->sampling, index);
	frame->samples = frame->exposure.samples;
	frame->shift_x = (float)frame->exposure.shift_x / SUBPIXELS;
	frame->shift_y = (float)frame->exposure.shift_y / SUBPIXELS;
	tile->pending_count = 0;
	tile->has_colorless = false;
	depth_clear(&tile->depth, &frame->exposure, tile->visits, tile->view->draws);
}

// Returns the first of the ordered visits.
static size_t cover_unordered(struct tile *tile) {
	size_t index = 0;
	for (; index < tile->visits->count && key_at(tile, index) < ordered_key && !pass_stopped(tile->pass);
		 index++) {
		cover_visit(tile, index);
		tile->has_colorless |= draw_state(tile->draw)->hides_color;
	}
	return index;
}

static void paint_unordered(struct tile *tile, const struct layer *under) {
	canvas_begin_view(
		&tile->canvas, under, tile->view->source->opacity, tile->has_colorless ? NULL : &tile->depth);
	struct patch_range visible = depth_finish(&tile->depth);
	if (tile->has_colorless) {
		visible = patches_drop_colorless(&tile->depth.patches, visible, tile->visits, tile->view->draws);
	}
	shade_patches(tile, visible.first, visible.end, SHADE_PAINT);
}

static void draw_ordered(struct tile *tile, size_t index) {
	size_t count = tile->visits->count;
	tile->paints_pending = false;
	for (size_t end = index; index < count && !pass_stopped(tile->pass); index = end) {
		while (end < count && key_at(tile, end) == key_at(tile, index)) {
			end++;
		}
		blend_begin_draw(tile, &tile->view->draws[source_visit(tile->visits, index * CLUSTER_SIZE)->draw]);
		blend_draw(tile, index, end);
	}
	blend_pending(tile);
}

static bool begin_tile(
	struct pass *pass, struct worker *worker, const struct view *view, struct tile_frame frame) {
	struct tile *tile = worker->tile;
	tile->pass = pass;
	tile->worker = worker;
	tile->view = view;
	tile->frame = frame;
	return collect_visits(tile);
}

bool tile_draw_view(struct pass *pass, struct worker *worker, const struct view *view,
	struct tile_frame frame, const struct layer *under) {
	struct tile *tile = worker->tile;
	if (!begin_tile(pass, worker, view, frame)) {
		return false;
	}
	for (int index = 0, count = view->sampling.exposures; index < count; index++) {
		begin_exposure(tile, index);
		size_t ordered = cover_unordered(tile);
		if (count == 1 && ordered == tile->visits->count && tile->depth.patches.count == 0) {
			return false;
		}
		paint_unordered(tile, under);
		draw_ordered(tile, ordered);
		worker_charge(pass, worker, RASTER_STAGE_COVER);
		canvas_end_view(&tile->canvas, view->source->opacity);
		if (count > 1) {
			canvas_accumulate(&tile->canvas, index, count);
		}
		worker_charge(pass, worker, RASTER_STAGE_STORE);
	}
	return true;
}

static void export_shadow(struct tile *tile, const struct shadow *shadow) {
	size_t x = tile->frame.x, y = tile->frame.y, stride = shadow_stride(shadow->size);
	size_t columns = shadow->size / BLOCK_SIZE;
	depth_export(&tile->depth, (float *)shadow->depths.items + y * stride + x, stride);
	depth_export_bounds(
		&tile->depth, (float *)shadow->bounds.items + (y * 2 * columns + x) / BLOCK_SIZE, columns);
}

void tile_draw_shadow(struct pass *pass, struct worker *worker, const struct view *view, size_t index) {
	struct tile *tile = worker->tile;
	struct area area = tile_area((int)index % view->tiles.right, (int)index / view->tiles.right);
	struct tile_frame frame = { .x = area.left, .y = area.top, .area = tile_area(0, 0) };
	bool *is_clear = (bool *)view->shadow->is_clear.items + index;
	worker_start_clock(pass, worker);
	if (!begin_tile(pass, worker, view, frame) && *is_clear) {
		return;
	}
	begin_exposure(tile, 0);
	cover_unordered(tile);
	bool was_clear = *is_clear;
	*is_clear = tile->depth.patches.count == 0;
	if (!(*is_clear && was_clear)) {
		export_shadow(tile, view->shadow);
	}
	worker_charge(pass, worker, RASTER_STAGE_COVER);
}
