#include "raster/mipmap.h"

#include <string.h>

typedef uint32_t words __attribute__((vector_size(16)));

// The texels of a row or column that one texel of the next level covers, with weights that sum to 256.
struct taps {
	int count;
	int weights[3];
};

static struct taps find_taps(int size, int place) {
	if (size == 1) {
		return (struct taps){ 1, { 256 } };
	}
	if (size % 2 == 0) {
		return (struct taps){ 2, { 128, 128 } };
	}
	int first = 256 * (size / 2 - place) / size, last = 256 * (place + 1) / size;
	return (struct taps){ 3, { first, 256 - first - last, last } };
}

// Halves round up and down in turn, or each level would be brighter than the last.
static uint32_t shrink_texel(const struct raster_texture *texture, int level, int x, int y, int z) {
	typedef uint8_t bytes __attribute__((vector_size(4)));
	struct taps across = find_taps(texture_width(texture, level - 1), x),
				down = find_taps(texture_height(texture, level - 1), y),
				deep = find_taps(texture_depth(texture, level - 1), z);
	words sum = (words){ 0 } + ((1 << 23) - ((x ^ y) & 1));
	for (int k = 0; k < deep.count; k++) {
		for (int j = 0; j < down.count; j++) {
			const uint32_t *above = texture_row(texture, level - 1, 2 * y + j, 2 * z + k);
			for (int i = 0; i < across.count; i++) {
				sum += __builtin_convertvector((bytes)above[2 * x + i], words) *
					(uint32_t)(deep.weights[k] * down.weights[j] * across.weights[i]);
			}
		}
	}
	return (uint32_t) __builtin_convertvector(sum >> 24, bytes);
}

// The same for four texels of a flat level that is exactly half of the one before.
static words halve_texels(const uint32_t *above, int32_t stride, int x, int y) {
	const uint32_t low_bytes = 0x00ff00ff;
	words rows[2][2];
	memcpy(rows[0], above + 2 * x, sizeof(rows[0]));
	memcpy(rows[1], above + 2 * x + stride, sizeof(rows[1]));
	words rounding = 0x20002 - (((words){ 0, 1, 0, 1 } ^ (uint32_t)(x ^ y)) & 1) * 0x10001, halved = { 0 };
#pragma GCC unroll 2
	for (int shift = 0; shift < 16; shift += 8) {
		words left = (rows[0][0] >> shift & low_bytes) + (rows[1][0] >> shift & low_bytes),
			  right = (rows[0][1] >> shift & low_bytes) + (rows[1][1] >> shift & low_bytes);
		words sum = __builtin_shufflevector(left, right, 0, 2, 4, 6) +
			__builtin_shufflevector(left, right, 1, 3, 5, 7);
		halved |= ((sum + rounding) >> 2 & low_bytes) << shift;
	}
	return halved;
}

static void shrink_row(struct raster_texture *texture, int level, int x, int end, int y, int z) {
	uint32_t *row = texture_row(texture, level, y, z);
	if (texture->depth == 1 &&
		(texture_width(texture, level - 1) | texture_height(texture, level - 1)) % 2 == 0) {
		const uint32_t *above = texture_row(texture, level - 1, 2 * y, 0);
		for (int32_t stride = texture->stride; x + 4 <= end; x += 4) {
			words halved = halve_texels(above, stride, x, y);
			memcpy(row + x, &halved, sizeof(halved));
		}
	}
	for (; x < end; x++) {
		row[x] = shrink_texel(texture, level, x, y, z);
	}
}

struct texel_box mipmap_shrink(struct raster_texture *texture, int level, struct texel_box changed) {
	int sizes[2][3];
	for (int i = 0; i < 2; i++) {
		sizes[i][0] = texture_width(texture, level - i);
		sizes[i][1] = texture_height(texture, level - i);
		sizes[i][2] = texture_depth(texture, level - i);
	}
	struct texel_box box;
	for (int axis = 0; axis < 3; axis++) {
		// Of an odd number of texels, every other one is shared.
		box.start[axis] = MAX(changed.start[axis] - sizes[1][axis] % 2, 0) / 2;
		box.end[axis] = MIN((changed.end[axis] + 1) / 2, sizes[0][axis]);
	}
	for (int z = box.start[2]; z < box.end[2]; z++) {
		for (int y = box.start[1]; y < box.end[1]; y++) {
			shrink_row(texture, level, box.start[0], box.end[0], y, z);
		}
	}
	return box;
}
