#include "raster/kernels/cover.h"

#include <math.h>

enum cover_goal {
	COVER_OPAQUE,
	COVER_BLEND,
	COVER_CANDIDATES, // keeps ties too
};

// One vector of shapes on its way.
struct covering {
	enum cover_goal goal;
	int samples;
	int sides; // 0 when the coverage is known
	const int32_t *sources;
};

INLINE uint64_t join_halves(int32_t low, int32_t high, int samples) {
	return samples == 1 ? (uint32_t)low : (uint32_t)low | (uint64_t)(uint32_t)high << 32;
}

// Most pairs overlap nothing, or are clearly behind or in front. The rest are kept, to be tested at the end.
INLINE void merge_opaque(
	struct tile *restrict tile, size_t live, const int32_t *sources, int samples, bool is_crowded) {
	struct depth_buffer *buffer = &tile->depth;
	const struct pairs *pairs = &tile->pairs;
	size_t count = buffer->patches.count;
	uint64_t overlaps = 0, contests = 0;
	for (size_t k = 0; k < live; k++) {
		size_t i = (uint32_t)pairs->live[k], name = (uint32_t)pairs->names[i];
		size_t block = name % TILE_BLOCKS, lane = name >> PAIR_LANE_SHIFT;
		uint64_t open = join_halves(buffer->open[0][block], buffer->open[1][block], samples);
		uint64_t coverage = join_halves(pairs->coverage[0][i], pairs->coverage[1][i], samples);
		float nearest = pairs->nearest[i], farthest = pairs->farthest[i];
		// In a crowd a branch would be a toss-up.
		if (is_crowded || __builtin_expect((coverage & ~open) || farthest <= DEPTH_FAR, false)) {
			coverage &= open | -(uint64_t)(nearest >= buffer->farthest[block]);
			uint64_t overlap = coverage & (~open | -(uint64_t)(farthest <= DEPTH_FAR));
			uint64_t contest = overlap & -(uint64_t)(farthest <= buffer->nearest[block]);
			buffer->contested[block] |= contest;
			contests |= contest;
			overlaps |= overlap;
			// Over samples that are taken, a patch can only bring what shows nearer.
			farthest = (float[]){ INFINITY, farthest }[(coverage & open) != 0];
		}
		buffer->patches.items[count] = (struct patch){ coverage, sources[lane], (uint8_t)block, 0, 0 };
		buffer->planes[count] = tile->edges.planes[lane];
		count += coverage != 0;
		open &= ~coverage;
		buffer->open[0][block] = (int32_t)open;
		if (samples > 1) {
			buffer->open[1][block] = (int32_t)(open >> 32);
		}
		buffer->farthest[block] = MIN(farthest, buffer->farthest[block]);
		buffer->nearest[block] = MAX(nearest, buffer->nearest[block]);
	}
	buffer->patches.count = count;
	buffer->patches.overlap |= overlaps != 0;
	buffer->is_contested |= contests != 0;
}

static void merge_pending(struct tile *tile, size_t live, const struct covering *covering) {
	struct depth_buffer *buffer = &tile->depth;
	const struct pairs *pairs = &tile->pairs;
	struct patch *next = tile->pending + tile->pending_count;
	for (size_t k = 0; k < live; k++) {
		size_t i = (uint32_t)pairs->live[k], name = (uint32_t)pairs->names[i];
		size_t block = name % TILE_BLOCKS, lane = name >> PAIR_LANE_SHIFT;
		uint64_t open = join_halves(buffer->open[0][block], buffer->open[1][block], MAX_SAMPLES);
		uint64_t coverage = join_halves(pairs->coverage[0][i], pairs->coverage[1][i], MAX_SAMPLES);
		bool reaches_far = pairs->farthest[i] <= DEPTH_FAR;
		if (!reaches_far && pairs->nearest[i] < buffer->farthest[block]) {
			coverage &= open;
		} else if (pairs->farthest[i] <= buffer->nearest[block] && (reaches_far || (coverage & ~open))) {
			coverage &=
				depth_test(buffer, block, &tile->edges.planes[lane], covering->goal == COVER_CANDIDATES);
		}
		*next = (struct patch){ coverage, covering->sources[lane], (uint8_t)block, 0, (uint16_t)lane };
		next += coverage != 0;
	}
	tile->pending_count = next - tile->pending;
}

// Takes the pixels outside the view from the pairs, and returns how many are still live.
static size_t trim_pairs(struct pairs *pairs, size_t live, struct area area) {
	size_t kept = 0;
	for (size_t k = 0; k < live; k++) {
		int32_t i = pairs->live[kept] = pairs->live[k];
		vm inside[PARTS];
		unrolled (part, PARTS) {
			inside[part] = block_within(pairs->names[i] % TILE_BLOCKS, part, area);
		}
		unrolled (half, 2) {
			pairs->coverage[half][i] &= (int32_t)every_sample(vm_bits16(inside));
		}
		kept += pairs->coverage[0][i] || pairs->coverage[1][i];
	}
	return kept;
}

static bool cuts_blocks(struct area area) {
	return (area.left | area.top | area.right | area.bottom) % BLOCK_SIZE != 0;
}

static void merge_pairs(struct tile *tile, size_t count, const struct covering *covering) {
	size_t live = pairs_measure(&tile->pairs, count, &tile->edges, covering->sides, covering->samples);
	if (cuts_blocks(tile->frame.area)) {
		live = trim_pairs(&tile->pairs, live, tile->frame.area);
	}
	if (covering->goal != COVER_OPAQUE) {
		merge_pending(tile, live, covering);
		return;
	}
	bool is_crowded = tile->depth.patches.overlap;
	if (covering->samples == 1 && is_crowded) {
		merge_opaque(tile, live, covering->sources, 1, true);
	} else if (covering->samples == 1) {
		merge_opaque(tile, live, covering->sources, 1, false);
	} else if (is_crowded) {
		merge_opaque(tile, live, covering->sources, MAX_SAMPLES, true);
	} else {
		merge_opaque(tile, live, covering->sources, MAX_SAMPLES, false);
	}
}

static void add_whole_blocks(struct tile *restrict tile, size_t lane, const int32_t *blocks, size_t count,
	const struct covering *covering) {
	struct depth_buffer *buffer = &tile->depth;
	bool is_opaque = covering->goal == COVER_OPAQUE;
	size_t *total = is_opaque ? &buffer->patches.count : &tile->pending_count;
	struct patch *patches = (is_opaque ? buffer->patches.items : tile->pending) + *total;
	struct patch patch = { full_coverage(covering->samples), covering->sources[lane], 0, 0, (uint16_t)lane };
	for (size_t i = 0; i < count; i++) {
		patch.block = (uint8_t)blocks[i];
		patches[i] = patch;
	}
	struct depth_plane plane = tile->edges.planes[lane], *planes = buffer->planes + *total;
	for (size_t i = 0; is_opaque && i < count; i++) {
		planes[i] = plane;
	}
	*total += count;
}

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
	bool takes_blocks = !cuts_blocks(tile->frame.area);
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
	add_whole_blocks(tile, lane, won, won_count, covering);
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
