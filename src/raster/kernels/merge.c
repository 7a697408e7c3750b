#include "raster/kernels/merge.h"

#include <assert.h>
#include <math.h>

INLINE uint64_t join_halves(int32_t low, int32_t high, int samples) {
	return samples == 1 ? (uint32_t)low : (uint32_t)low | (uint64_t)(uint32_t)high << 32;
}

// GCC would store each small field by itself.
INLINE void put_patch(struct patch *patch, uint64_t coverage, uint32_t source, size_t block) {
	const uint64_t words[2] = { coverage, source | (uint64_t)block << 32 };
	static_assert(
		offsetof(struct patch, block) == 12 && sizeof(*patch) == sizeof(words), "as little-endian words");
	memcpy(patch, &words[0], sizeof(*words));
	memcpy((char *)patch + sizeof(*words), &words[1], sizeof(*words));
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
		put_patch(&buffer->patches.items[count], coverage, sources[lane], block);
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
		uint64_t coverage = pairs_coverage(pairs, i);
		bool reaches_far = pairs->farthest[i] <= DEPTH_FAR;
		if (!reaches_far && pairs->nearest[i] < buffer->farthest[block]) {
			coverage &= open;
		} else if (pairs->farthest[i] <= buffer->nearest[block] && (reaches_far || (coverage & ~open))) {
			coverage &=
				depth_test(buffer, block, &tile->edges.planes[lane], covering->goal == COVER_CANDIDATES);
		}
		*next = (struct patch){ coverage, covering->sources[lane], (uint8_t)block, 0, (uint8_t)lane, 0 };
		next += coverage != 0;
	}
	tile->pending_count = next - tile->pending;
}

static void list_untested(struct tile *tile, size_t live, const struct covering *covering) {
	struct patch *next = tile->pending + tile->pending_count;
	for (size_t k = 0; k < live; k++) {
		size_t i = (uint32_t)tile->pairs.live[k], name = (uint32_t)tile->pairs.names[i],
			   lane = name >> PAIR_LANE_SHIFT;
		next[k] = (struct patch){ pairs_coverage(&tile->pairs, i), covering->sources[lane], (uint8_t)name, 0,
			(uint8_t)lane, 0 };
	}
	tile->pending_count += live;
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

void merge_pairs(struct tile *tile, size_t count, const struct covering *covering) {
	size_t live = pairs_measure(&tile->pairs, count, &tile->edges, covering->sides, covering->samples);
	if (covering->shapes_lines) {
		live = lines_shape_pairs(tile, live);
	}
	if (area_cuts_blocks(tile->frame.area)) {
		live = trim_pairs(&tile->pairs, live, tile->frame.area);
	}
	if (covering->goal == COVER_UNTESTED) {
		list_untested(tile, live, covering);
		return;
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
