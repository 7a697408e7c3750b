#include "raster/kernels/depth.h"

#include <math.h>

enum { BLOCK_VECTORS = MAX_SAMPLES * PARTS, CLEAR_ROW = TILE_BLOCKS };

INLINE float *row_samples(struct depth_buffer *buffer, size_t row, int samples) {
	return buffer->samples + row * samples * BLOCK_PIXELS;
}

void depth_clear(struct depth_buffer *buffer, const struct exposure *exposure, const struct array *visits,
	const struct draw *draws) {
	int samples = exposure->samples;
	for (int block = 0; block < TILE_BLOCKS; block += LANES) {
		vi_store(buffer->open[0] + block, vi_splat((int32_t)full_coverage(samples)));
		vi_store(buffer->open[1] + block, vi_splat((int32_t)(full_coverage(samples) >> 32)));
		vf_store(buffer->farthest + block, vf_splat(INFINITY));
		vf_store(buffer->nearest + block, vf_splat(DEPTH_FAR));
	}
	for (int i = 0; i < samples * BLOCK_PIXELS; i += LANES) {
		vf_store(row_samples(buffer, CLEAR_ROW, samples) + i, vf_splat(DEPTH_FAR));
	}
	unrolled (sample, MAX_SAMPLES) {
		buffer->places.x[sample] = (float)exposure->x[sample] / SUBPIXELS;
		buffer->places.y[sample] = (float)exposure->y[sample] / SUBPIXELS;
	}
	buffer->sample_count = samples;
	buffer->visits = visits;
	buffer->draws = draws;
	depth_start_over(buffer, 0);
}

void depth_start_over(struct depth_buffer *buffer, float depth) {
	for (int block = 0; block < TILE_BLOCKS; block++) {
		buffer->rows[block] = CLEAR_ROW;
	}
	memset(buffer->contested, 0, sizeof(buffer->contested));
	buffer->is_contested = buffer->patches.overlap = false;
	buffer->settled = buffer->patches.count = buffer->patches.linked = 0;
	buffer->ceiling = depth;
}

bool depth_hides(const struct depth_buffer *buffer, struct area blocks, float depth) {
	if (depth < buffer->ceiling) {
		return true;
	}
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

INLINE uint64_t test_as(
	struct depth_buffer *buffer, size_t block, const struct depth_plane *plane, bool with_ties, int samples) {
	const float *held = row_samples(buffer, buffer->rows[block], samples);
	uint64_t passed = 0;
	unrolled (sample, samples) {
		vm nearer[PARTS];
		unrolled (part, PARTS) {
			vi old = (vi)vf_load(held + sample * BLOCK_PIXELS + part * LANES);
			nearer[part] = vf_less((vf)(old - (int)with_ties),
				depth_plane_at(plane, block, &buffer->places, samples, sample, part));
		}
		passed |= (uint64_t)vm_bits16(nearer) << sample * BLOCK_PIXELS;
	}
	return passed;
}

static uint64_t test_samples(
	struct depth_buffer *buffer, size_t block, const struct depth_plane *plane, bool with_ties) {
	return buffer->sample_count == 1 ? test_as(buffer, block, plane, with_ties, 1)
									 : test_as(buffer, block, plane, with_ties, MAX_SAMPLES);
}

// Once the patch's depths are stored, it is level with all that it did not lose.
static uint64_t break_tie(struct depth_buffer *buffer, size_t index, uint64_t won) {
	const struct patch *patch = &buffer->patches.items[index];
	uint64_t tied = test_samples(buffer, patch->block, &buffer->planes[index], true) & patch->coverage & ~won;
	return patches_break_tie(&buffer->patches, index, tied, buffer->visits, buffer->draws);
}

// Stores a patch's depths in a block, where they are nearer. With `cuts`, it keeps only those samples.
INLINE void settle_patch(
	struct depth_buffer *buffer, size_t index, size_t block, uint64_t coverage, bool cuts, int samples) {
	struct depth_plane plane = buffer->planes[index];
	struct sample_places places = buffer->places;
	uint64_t won = 0;
	const float *before = row_samples(buffer, buffer->rows[block], samples);
	float *after = row_samples(buffer, block, samples);
	buffer->rows[block] = (uint16_t)block;
	vm equal = { 0 };
	unrolled (sample, samples) {
		vm nearer[PARTS];
		unrolled (part, PARTS) {
			int first = sample * BLOCK_PIXELS + part * LANES;
			vf depth = (vf)select_covered(coverage, first,
				(vi)depth_plane_at(&plane, block, &places, samples, sample, part), vi_splat(0));
			vf old = vf_load(before + first);
			nearer[part] = vf_less(old, depth);
			equal |= vf_equal(old, depth);
			vf_store(after + first, vf_max(depth, old));
		}
		won |= (uint64_t)vm_bits16(nearer) << sample * BLOCK_PIXELS;
	}
	if (cuts) {
		buffer->patches.items[index].coverage =
			__builtin_expect(vm_any(equal), false) ? won | break_tie(buffer, index, won) : won;
	}
}

INLINE void settle_run(struct depth_buffer *buffer, size_t index, bool only_contested, int samples) {
	const struct patch *run = &buffer->patches.items[index];
	for (size_t block = run->block, last = block + run->more; block <= last; block++) {
		if (!only_contested || buffer->contested[block]) {
			settle_patch(buffer, index, block, full_coverage(samples), false, samples);
		}
	}
}

INLINE void settle_as(struct depth_buffer *buffer, bool only_contested, bool cuts, int samples) {
	enum { CHUNK = 256 };
	const struct patch *patches = buffer->patches.items;
	for (size_t first = buffer->settled; first < buffer->patches.count; first += CHUNK) {
		const struct patch *listed[CHUNK], *end = patches + MIN(first + CHUNK, buffer->patches.count);
		size_t count = 0;
		for (const struct patch *patch = patches + first; patch < end; patch++) {
			listed[count] = patch;
			count += !only_contested || ((patch->coverage & buffer->contested[patch->block]) | patch->more);
		}
		for (size_t i = 0; i < count; i++) {
			// NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): all that are counted were written
			const struct patch *patch = listed[i];
			if (patch->more) {
				settle_run(buffer, patch - patches, only_contested, samples);
			} else {
				settle_patch(buffer, patch - patches, patch->block, patch->coverage, cuts, samples);
			}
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

// Which outcomes of a comparison pass, each as all ones or none.
struct verdicts {
	uint64_t nearer, equal, further;
};

static struct verdicts find_verdicts(enum raster_depth_test test) {
	const uint64_t yes = UINT64_MAX;
	const struct verdicts all[] = {
		[RASTER_DEPTH_LESS] = { yes, 0, 0 },
		[RASTER_DEPTH_LEQUAL] = { yes, yes, 0 },
		[RASTER_DEPTH_EQUAL] = { 0, yes, 0 },
		[RASTER_DEPTH_GREATER] = { 0, 0, yes },
		[RASTER_DEPTH_GEQUAL] = { 0, yes, yes },
		[RASTER_DEPTH_NOTEQUAL] = { yes, 0, yes },
		[RASTER_DEPTH_ALWAYS] = { yes, yes, yes },
		[RASTER_DEPTH_NEVER] = { 0, 0, 0 },
	};
	return all[test];
}

INLINE void write_depths(
	struct depth_buffer *buffer, const struct patch *patch, const vf *depths, int samples) {
	size_t block = patch->block;
	const float *before = row_samples(buffer, buffer->rows[block], samples);
	float *after = row_samples(buffer, block, samples);
	buffer->rows[block] = (uint16_t)block;
	vf low = vf_splat(INFINITY), high = vf_splat(DEPTH_FAR);
	unrolled (i, samples * PARTS) {
		vf depth =
			(vf)select_covered(patch->coverage, i * LANES, (vi)depths[i], (vi)vf_load(before + i * LANES));
		vf_store(after + i * LANES, depth);
		low = vf_min(depth, low);
		high = vf_max(depth, high);
	}
	vf_range(low, high, &buffer->farthest[block], &buffer->nearest[block]);
	buffer->open[0][block] &= ~(int32_t)patch->coverage;
	buffer->open[1][block] &= ~(int32_t)(patch->coverage >> 32);
}

INLINE void compare_as(struct depth_buffer *buffer, struct patch_range patches,
	const struct depth_plane *planes, struct verdicts verdicts, bool writes, int samples) {
	for (struct patch *patch = patches.first; patch < patches.end; patch++) {
		const float *held = row_samples(buffer, buffer->rows[patch->block], samples);
		vf depths[BLOCK_VECTORS];
		uint64_t nearer = 0, equal = 0, further = 0;
		unrolled (i, samples * PARTS) {
			vf old = vf_load(held + i * LANES);
			depths[i] = depth_plane_at(
				&planes[patch->lane], patch->block, &buffer->places, samples, i / PARTS, i % PARTS);
			nearer |= (uint64_t)vm_bits(vf_less(old, depths[i])) << i * LANES;
			equal |= (uint64_t)vm_bits(vf_equal(old, depths[i])) << i * LANES;
			further |= (uint64_t)vm_bits(vf_less(depths[i], old) & vf_less(vf_splat(DEPTH_FAR), depths[i]))
				<< i * LANES;
		}
		patch->coverage &=
			(nearer & verdicts.nearer) | (equal & verdicts.equal) | (further & verdicts.further);
		if (writes && patch->coverage) {
			write_depths(buffer, patch, depths, samples);
		}
	}
}

void depth_compare(struct depth_buffer *buffer, struct patch_range patches, const struct depth_plane *planes,
	enum raster_depth_test test, bool writes) {
	settle_all(buffer);
	buffer->ceiling = writes ? 0 : buffer->ceiling;
	if (buffer->sample_count == 1) {
		compare_as(buffer, patches, planes, find_verdicts(test), writes, 1);
	} else {
		compare_as(buffer, patches, planes, find_verdicts(test), writes, MAX_SAMPLES);
	}
}

void depth_export(struct depth_buffer *buffer, float *depths, size_t stride) {
	settle_as(buffer, false, false, 1);
	for (size_t y = 0; y < TILE_SIZE; y++) {
		const uint16_t *rows = buffer->rows + y / BLOCK_SIZE * TILE_COLUMNS;
		unrolled (i, TILE_SIZE / LANES) {
			quad quads[QUADS];
			unrolled (k, QUADS) {
				quads[k] =
					quad_load(row_samples(buffer, rows[i * QUADS + k], 1) + y % BLOCK_SIZE * BLOCK_SIZE);
			}
			vf_store(depths + y * stride + i * LANES, (vf)vi_join(quads) - DEPTH_FAR);
		}
	}
}

void depth_export_bounds(const struct depth_buffer *buffer, float *bounds, size_t stride) {
	for (size_t block = 0; block < TILE_BLOCKS; block += LANES) {
		float *nearest = bounds + block / TILE_COLUMNS * 2 * stride + block % TILE_COLUMNS;
		vm is_full = vi_equal(vi_load(buffer->open[0] + block), vi_splat(0));
		vf_store(nearest, vf_load(buffer->nearest + block) - DEPTH_FAR);
		vf_store(nearest + stride, vf_keep(is_full, vf_load(buffer->farthest + block) - DEPTH_FAR));
	}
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
