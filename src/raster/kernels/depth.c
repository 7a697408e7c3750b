#include "raster/kernels/depth.h"

// Above zero, which is the depth of a sample that a shape does not cover.
static const float far_plane = 0x1p-100f;
static const float before_near_plane = 2;

static void close_outside(struct depth_buffer *buffer, unsigned block, struct area area, int samples) {
	float *depths = depth_samples(buffer, block, samples);
	for (int i = 0; i < samples * PARTS; i++) {
		vf_store(depths + i * LANES,
			vf_select(
				block_within(block, i % PARTS, area), vf_splat(far_plane), vf_splat(before_near_plane)));
	}
	buffer->state[block] = BLOCK_SAMPLED;
	buffer->nearest[block] = before_near_plane;
}

void depth_clear(struct depth_buffer *buffer, struct area area, int samples) {
	for (int block = 0; block < TILE_BLOCKS; block += LANES) {
		vf_store(buffer->farthest + block, vf_splat(far_plane));
		vf_store(buffer->nearest + block, vf_splat(far_plane));
		vi_store(buffer->state + block, vi_splat(BLOCK_CLEAR));
	}
	for (size_t i = 0; i < LENGTH(buffer->clear); i += LANES) {
		vf_store(buffer->clear + i, vf_splat(far_plane));
	}
	if ((area.left | area.top | area.right | area.bottom) % BLOCK_SIZE == 0) {
		return;
	}
	struct area blocks = area_cells(area, BLOCK_SIZE);
	for (int row = blocks.top; row < blocks.bottom; row++) {
		for (int column = blocks.left; column < blocks.right; column++) {
			if (row == blocks.top || row == blocks.bottom - 1 || column == blocks.left ||
				column == blocks.right - 1) {
				close_outside(buffer, row * TILE_COLUMNS + column, area, samples);
			}
		}
	}
}

void depth_sample_plane(struct depth_buffer *buffer, size_t block, int samples) {
	struct depth_plane plane = { buffer->origin[block], buffer->slope_x[block], buffer->slope_y[block] };
	float *depths = depth_samples(buffer, block, samples);
	buffer->state[block] = BLOCK_SAMPLED;
	unrolled (part, PARTS) {
		vf middles = depth_at_pixels(plane, block, part);
		if (samples == 1) {
			vf_store(depths + part * LANES, middles);
			continue;
		}
		unrolled (sample, MAX_SAMPLES) {
			vf_store(depths + sample * BLOCK_PIXELS + part * LANES,
				middles +
					depth_to_sample(vf_splat(plane.slope_x), vf_splat(plane.slope_y), MAX_SAMPLES, sample));
		}
	}
}

INLINE void find_bounds(struct depth_buffer *buffer, size_t block, int samples) {
	const float *depths = depth_samples(buffer, block, samples);
	vf lows = vf_load(depths), highs = lows;
	unrolled (i, samples * PARTS - 1) {
		lows = vf_min(lows, vf_load(depths + (i + 1) * LANES));
		highs = vf_max(highs, vf_load(depths + (i + 1) * LANES));
	}
	vf_range(lows, highs, &buffer->farthest[block], &buffer->nearest[block]);
}

INLINE unsigned row_bits(const float *bounds, int row, float above) {
	vm masks[PARTS];
	unrolled (part, PARTS) {
		masks[part] = vf_less(vf_splat(above), vf_load(bounds + row * TILE_COLUMNS + part * LANES));
	}
	return vm_bits16(masks);
}

bool depth_hides(struct depth_buffer *buffer, struct area blocks, float depth, int samples) {
	unsigned columns = (1u << blocks.right) - (1u << blocks.left), hiding = columns;
	for (int row = blocks.top; row < blocks.bottom; row++) {
		each_bit (column, columns & row_bits(buffer->nearest, row, before_near_plane)) {
			if (samples == 1) {
				find_bounds(buffer, row * TILE_COLUMNS + column, 1);
			} else {
				find_bounds(buffer, row * TILE_COLUMNS + column, MAX_SAMPLES);
			}
		}
	}
	for (int row = blocks.top; row < blocks.bottom; row++) {
		hiding &= row_bits(buffer->farthest, row, depth);
	}
	return hiding == columns;
}
