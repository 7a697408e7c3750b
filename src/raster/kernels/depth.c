#include "raster/kernels/depth.h"

#include <math.h>

enum { BLOCK_VECTORS = MAX_SAMPLES * PARTS, CLEAR_ROW = TILE_BLOCKS };

INLINE float *row_samples(struct depth_buffer *buffer, size_t row, int samples) {
	return buffer->samples + row * samples * BLOCK_PIXELS;
}

void depth_clear(
	struct depth_buffer *buffer, int samples, const struct array *visits, const struct draw *draws) {
	for (int block = 0; block < TILE_BLOCKS; block += LANES) {
		vi_store(buffer->open[0] + block, vi_splat((int32_t)full_coverage(samples)));
		vi_store(buffer->open[1] + block, vi_splat((int32_t)(full_coverage(samples) >> 32)));
		vf_store(buffer->farthest + block, vf_splat(INFINITY));
		vf_store(buffer->nearest + block, vf_splat(DEPTH_FAR));
	}
	for (int block = 0; block < TILE_BLOCKS; block++) {
		buffer->rows[block] = CLEAR_ROW;
	}
	for (int i = 0; i < samples * BLOCK_PIXELS; i += LANES) {
		vf_store(row_samples(buffer, CLEAR_ROW, samples) + i, vf_splat(DEPTH_FAR));
	}
	memset(buffer->contested, 0, sizeof(buffer->contested));
	buffer->is_contested = buffer->patches.overlap = false;
	buffer->settled = buffer->patches.count = buffer->patches.linked = 0;
	buffer->sample_count = samples;
	buffer->visits = visits;
	buffer->draws = draws;
}

bool depth_hides(const struct depth_buffer *buffer, struct area blocks, float depth) {
	unsigned columns = (1u << blocks.right) - (1u << blocks.left);
	for (int row = blocks.top; row < blocks.bottom; row++) {
		vm hiding[PARTS];
		unrolled (part, PARTS) {
			hiding[part] = depth_hides_blocks(buffer, row * TILE_COLUMNS + part * LANES, vf_splat(depth));
		}
		if (columns & ~vm_bits16(hiding)) {
			return false;
		}
	}
	return true;
}

// Every depth comes from here, so that equal planes give equal bits.
INLINE vf find_depths(const struct depth_plane *plane, size_t block, int samples, int sample, int part) {
	vf slope_x = vf_splat(plane->slope_x), slope_y = vf_splat(plane->slope_y);
	vf middle = plane->origin + slope_x * vf_load(block_columns[block % TILE_COLUMNS].real) +
		slope_y * vf_load(block_rows[block / TILE_COLUMNS].real + part * LANES);
	if (samples == 1) {
		return middle;
	}
	// The samples are in pairs, on either side of the middle.
	int first = MIN(sample, samples - 1 - sample);
	vf offset = slope_x * ((float)sample_x(samples, first) / SUBPIXELS) +
		slope_y * ((float)sample_y(samples, first) / SUBPIXELS);
	return sample == first ? middle + offset : middle - offset;
}

INLINE uint64_t test_as(
	const float *held, size_t block, const struct depth_plane *plane, bool with_ties, int samples) {
	uint64_t passed = 0;
	unrolled (sample, samples) {
		vm nearer[PARTS];
		unrolled (part, PARTS) {
			vi old = (vi)vf_load(held + sample * BLOCK_PIXELS + part * LANES);
			nearer[part] =
				vf_less((vf)(old - (int)with_ties), find_depths(plane, block, samples, sample, part));
		}
		passed |= (uint64_t)vm_bits16(nearer) << sample * BLOCK_PIXELS;
	}
	return passed;
}

static uint64_t test_samples(
	struct depth_buffer *buffer, size_t block, const struct depth_plane *plane, bool with_ties) {
	const float *held = row_samples(buffer, buffer->rows[block], buffer->sample_count);
	return buffer->sample_count == 1 ? test_as(held, block, plane, with_ties, 1)
									 : test_as(held, block, plane, with_ties, MAX_SAMPLES);
}

// Once the patch's depths are stored, it is level with all that it did not lose.
static uint64_t break_tie(struct depth_buffer *buffer, size_t index, uint64_t won) {
	const struct patch *patch = &buffer->patches.items[index];
	uint64_t tied = test_samples(buffer, patch->block, &buffer->planes[index], true) & patch->coverage & ~won;
	return patches_break_tie(&buffer->patches, index, tied, buffer->visits, buffer->draws);
}

// Stores a patch's depths where they are nearer. With `cuts`, it keeps only those samples.
INLINE void settle_patch(struct depth_buffer *buffer, size_t index, bool cuts, int samples) {
	struct patch *patch = &buffer->patches.items[index];
	struct depth_plane plane = buffer->planes[index];
	size_t block = patch->block;
	uint64_t coverage = patch->coverage, won = 0;
	const float *before = row_samples(buffer, buffer->rows[block], samples);
	float *after = row_samples(buffer, block, samples);
	buffer->rows[block] = (uint16_t)block;
	vm equal = { 0 };
	unrolled (sample, samples) {
		vm nearer[PARTS];
		unrolled (part, PARTS) {
			int first = sample * BLOCK_PIXELS + part * LANES;
			vf depth = (vf)vi_select_bits((uint32_t)(coverage >> first / 32 * 32), first % 32,
				(vi)find_depths(&plane, block, samples, sample, part), vi_splat(0));
			vf old = vf_load(before + first);
			nearer[part] = vf_less(old, depth);
			equal |= vf_equal(old, depth);
			vf_store(after + first, vf_max(depth, old));
		}
		won |= (uint64_t)vm_bits16(nearer) << sample * BLOCK_PIXELS;
	}
	if (cuts) {
		patch->coverage = __builtin_expect(vm_any(equal), false) ? won | break_tie(buffer, index, won) : won;
	}
}

INLINE void settle_as(struct depth_buffer *buffer, bool only_contested, bool cuts, int samples) {
	enum { CHUNK = 256 };
	const struct patch *patches = buffer->patches.items;
	for (size_t first = buffer->settled; first < buffer->patches.count; first += CHUNK) {
		uint16_t listed[CHUNK] = { 0 };
		size_t count = 0;
		for (size_t i = first, end = MIN(first + CHUNK, buffer->patches.count); i < end; i++) {
			listed[count] = (uint16_t)i;
			count += !only_contested || (patches[i].coverage & buffer->contested[patches[i].block]);
		}
		for (size_t i = 0; i < count; i++) {
			settle_patch(buffer, listed[i], cuts, samples);
		}
	}
}

static void settle_all(struct depth_buffer *buffer) {
	if (buffer->sample_count == 1) {
		settle_as(buffer, false, buffer->is_contested, 1);
	} else {
		settle_as(buffer, false, buffer->is_contested, MAX_SAMPLES);
	}
	buffer->settled = buffer->patches.count;
}

uint64_t depth_test(
	struct depth_buffer *buffer, size_t block, const struct depth_plane *plane, bool with_ties) {
	if (buffer->settled < buffer->patches.count) {
		settle_all(buffer);
	}
	return test_samples(buffer, block, plane, with_ties);
}

void depth_make_room(struct depth_buffer *buffer) {
	if (buffer->patches.count <= OPAQUE_PATCH_ROOM - LANES * TILE_BLOCKS) {
		return;
	}
	settle_all(buffer);
	patches_compact(&buffer->patches);
	buffer->settled = buffer->patches.count;
}

struct patch_range depth_finish(struct depth_buffer *buffer) {
	if (buffer->is_contested && buffer->sample_count == 1) {
		settle_as(buffer, true, true, 1);
	} else if (buffer->is_contested) {
		settle_as(buffer, true, true, MAX_SAMPLES);
	}
	buffer->is_contested = false;
	return patches_find_visible(&buffer->patches);
}
