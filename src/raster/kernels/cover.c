#include "raster/kernels/cover.h"

#include "raster/kernels/merge.h"

INLINE void store_where(void *to, vm mask, vi value) {
	vi_store(to, vi_select(mask, value, vi_load(to)));
}

INLINE void take_blocks(struct depth_buffer *buffer, size_t first, vm taken, vf nearest, vf farthest) {
	buffer->patches.overlap |= vm_any(taken & vf_less(vf_splat(DEPTH_FAR), vf_load(buffer->nearest + first)));
	store_where(buffer->nearest + first, taken, (vi)nearest);
	store_where(buffer->farthest + first, taken, (vi)farthest);
	store_where(buffer->open[0] + first, taken, vi_splat(0));
	store_where(buffer->open[1] + first, taken, vi_splat(0));
}

// Makes patches of the blocks that a large shape wins whole, lists pairs for the rest, and returns how many.
INLINE size_t survey_as(struct tile *tile, size_t lane, const struct covering *covering, int sides) {
	size_t count = 0;
	bool takes_blocks = !area_cuts_blocks(tile->frame.area);
	const struct edges *edges = &tile->edges;
	struct depth_buffer *buffer = &tile->depth;
	int32_t won[TILE_BLOCKS + LANES];
	size_t won_count = 0;
	int left = edges->left[lane], right = edges->right[lane], top = edges->top[lane],
		bottom = edges->bottom[lane];
	for (int column = left / LANES * LANES; column <= right; column += LANES) {
		vi columns = vi_lanes() + column, x = columns * BLOCK_SIZE, values[4];
		vm spanned = vi_less(vi_splat(left - 1), columns) & vi_less(columns, vi_splat(right + 1));
		unrolled (edge, sides) {
			values[edge] = edges->a[edge][lane] * x + edges->b[edge][lane] * top * BLOCK_SIZE;
		}
		vf across = edges->middle[lane] + edges->slope_x[lane] * vf_from(x);
		for (int row = top; row <= bottom; row++) {
			int first = row * TILE_COLUMNS + column;
			vf depth = across + edges->slope_y[lane] * (float)(row * BLOCK_SIZE);
			vf nearest = depth + edges->range[lane], farthest = depth - edges->range[lane];
			vm touched = spanned & ~depth_hides_blocks(buffer, first, nearest);
			unrolled (edge, sides) {
				touched &= vi_less(vi_splat(edges->touch[edge][lane]), values[edge]);
			}
			if (takes_blocks) {
				vm lost = ~(spanned & vf_less(vf_load(buffer->nearest + first), farthest));
				unrolled (edge, sides) {
					lost |= vi_less(values[edge], vi_splat(edges->fill[edge][lane]));
				}
				touched &= lost;
				if (vm_any(~lost)) {
					won_count = append_lanes(won, won_count, vi_lanes() + first, vm_bits(~lost));
					if (covering->goal == COVER_OPAQUE) {
						take_blocks(buffer, first, ~lost, nearest, farthest);
					}
				}
			}
			count = append_lanes(tile->pairs.names, count,
				vi_lanes() + (first | (int)lane << PAIR_LANE_SHIFT), vm_bits(touched));
			unrolled (edge, sides) {
				values[edge] += edges->b[edge][lane] * BLOCK_SIZE;
			}
		}
	}
	merge_whole_blocks(tile, lane, won, won_count, covering);
	return count;
}

static size_t list_large(struct tile *tile, size_t lane, size_t count, const struct covering *covering) {
	// The pairs that wait come first, as their patches must.
	merge_pairs(tile, count, covering);
	return covering->sides == 3 ? survey_as(tile, lane, covering, 3) : survey_as(tile, lane, covering, 4);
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

static void cover(struct tile *tile, int first, enum cover_goal goal) {
	struct edges *edges = &tile->edges;
	struct covering covering = { goal, tile->frame.samples, tile->shapes.sides, tile->shapes.source + first };
	edges_set_up(edges, &tile->shapes, first, &tile->frame);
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

void cover_opaque(struct tile *tile, int first) {
	cover(tile, first, COVER_OPAQUE);
}

void cover_pending(struct tile *tile, int first, bool with_ties) {
	cover(tile, first, with_ties ? COVER_CANDIDATES : COVER_BLEND);
}

void cover_commit_pending(struct tile *tile, int first) {
	struct covering covering = { COVER_OPAQUE, tile->frame.samples, 0, tile->shapes.source + first };
	for (size_t done = 0; done < tile->pending_count; done += TILE_BLOCKS) {
		size_t count = MIN(tile->pending_count - done, TILE_BLOCKS);
		for (size_t i = 0; i < count; i++) {
			const struct patch *patch = &tile->pending[done + i];
			tile->pairs.names[i] = patch->block | patch->link << PAIR_LANE_SHIFT;
			tile->pairs.coverage[0][i] = (int32_t)patch->coverage;
			tile->pairs.coverage[1][i] = (int32_t)(patch->coverage >> 32);
		}
		merge_pairs(tile, count, &covering);
	}
	tile->pending_count = 0;
}
