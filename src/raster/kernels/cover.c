#include "raster/kernels/cover.h"

#include "raster/kernels/merge.h"
#include "raster/kernels/warnock.h"

static size_t list_large(struct tile *tile, size_t lane, size_t count, const struct covering *covering) {
	// The pairs that wait come first, as their patches must.
	merge_pairs(tile, count, covering);
	return warnock_survey(tile, lane, covering);
}

INLINE size_t list_thin(struct tile *tile, size_t lane, size_t count) {
	const struct edges *edges = &tile->edges;
	for (int row = 0, last = edges->bottom[lane] - edges->top[lane]; row <= last; row++) {
		vi names = vi_lanes() + edges->row_starts[row][lane];
		unrolled (part, PARTS) {
			vi_store(tile->pairs.names + count + part * LANES, names + part * LANES);
		}
		count += edges->row_lengths[row][lane];
	}
	return count;
}

INLINE size_t list_small(struct tile *tile, size_t lane, size_t count) {
	static const int32_t offsets[SMALL_SPAN * SMALL_SPAN] = { 0, 1, 2, 3, 16, 17, 18, 19, 32, 33, 34, 35, 48,
		49, 50, 51 };
	unsigned touched = tile->edges.touched[lane];
	vi corner = vi_splat(tile->edges.corner[lane]);
	unrolled (part, PARTS) {
		count = append_lanes(tile->pairs.names, count, corner + vi_load(offsets + part * LANES),
			touched >> part * LANES & ALL_LANES);
	}
	return count;
}

void cover_shapes(struct tile *tile, int first, enum cover_goal goal) {
	struct edges *edges = &tile->edges;
	struct covering covering = { goal, tile->frame.samples, tile->shapes.sides, tile->shapes.source + first,
		tile->draw->is_smooth || tile->draw->is_stippled };
	edges_set_up(edges, &tile->shapes, first, &tile->frame);
	if (covering.shapes_lines) {
		lines_set_up(tile, first);
	}
	depth_make_room(&tile->depth);
	size_t count = 0;
	unsigned small = edges->small, thin = edges->thin;
	for (size_t lane = 0, lanes = MIN(tile->shapes.count - first, LANES); lane < lanes; lane++) {
		if (count > ENOUGH_PAIRS) {
			merge_pairs(tile, count, &covering);
			count = 0;
		}
		count = small >> lane & 1 ? list_small(tile, lane, count)
			: thin >> lane & 1    ? list_thin(tile, lane, count)
								  : list_large(tile, lane, count, &covering);
	}
	merge_pairs(tile, count, &covering);
}

void cover_commit_pending(struct tile *tile, int first) {
	struct covering covering = { COVER_OPAQUE, tile->frame.samples, 0, tile->shapes.source + first, false };
	for (size_t done = 0; done < tile->pending_count; done += TILE_BLOCKS) {
		size_t count = MIN(tile->pending_count - done, TILE_BLOCKS);
		for (size_t i = 0; i < count; i++) {
			const struct patch *patch = &tile->pending[done + i];
			tile->pairs.names[i] = patch->block | patch->lane << PAIR_LANE_SHIFT;
			pairs_set_coverage(&tile->pairs, i, patch->coverage);
		}
		merge_pairs(tile, count, &covering);
	}
	tile->pending_count = 0;
}
