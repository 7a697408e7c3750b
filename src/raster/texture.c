#include "raster/texture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/util.h"

enum { HUGE_PAGE = 2 << 20 };

// Rows -1 and `height`, like columns -1 and `width`, are the border.
static uint32_t *level_row(const struct raster_texture *texture, int level, int y) {
	return texture->texels + texture->origins[level] + (ptrdiff_t)(y + 1) * texture->stride + 1;
}

// Returns the number of rows.
static int lay_out_levels(struct raster_texture *texture, int width, int height) {
	int largest = texture->filter == RASTER_FILTER_TRILINEAR ? MAX(width, height) : 1;
	texture->level_count = 32 - __builtin_clz(largest);
	int columns[MAX_LEVELS] = { 0 }, used_columns = 0;
	for (int level = 0; level < texture->level_count; level++) {
		texture->sizes[level] = MAX(width >> level, 1) | MAX(height >> level, 1) << 16;
		columns[level] = used_columns;
		used_columns += level ? texture_width(texture, level) + 2 : 0;
	}
	texture->stride = texels_stride(MAX(width + 2, used_columns));
	for (int level = 0; level < MAX_LEVELS; level++) {
		int real = MIN(level, texture->level_count - 1);
		texture->sizes[level] = texture->sizes[real];
		texture->origins[level] = real ? (height + 2) * texture->stride + columns[real] : 0;
	}
	return height + 2 + (texture->level_count > 1 ? texture_height(texture, 1) + 2 : 0);
}

// Each row of a large texture is on another small page, and a tile reads hundreds of rows.
void *texels_allocate(size_t size) {
	void *texels;
	if (posix_memalign(&texels, size >= HUGE_PAGE ? HUGE_PAGE : 64, size) != 0) {
		return NULL;
	}
	madvise(texels, size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
	return texels;
}

static void copy_image(struct raster_texture *texture, const struct raster_texture_data *data) {
	const uint8_t *rgba = data->rgba;
	uint8_t least_alpha = 255;
	for (int y = 0; y < data->height; y++) {
		uint32_t *row = level_row(texture, 0, y);
		for (int x = 0; x < data->width; x++, rgba += 4) {
			row[x] = (uint32_t)rgba[3] << 24 | rgba[0] << 16 | rgba[1] << 8 | rgba[2];
			least_alpha &= rgba[3];
		}
	}
	texture->translucent = least_alpha < 255;
}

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

static void shrink_level(struct raster_texture *texture, int level) {
	typedef uint8_t bytes __attribute__((vector_size(4)));
	typedef int32_t channels __attribute__((vector_size(16)));
	for (int y = 0; y < texture_height(texture, level); y++) {
		struct taps down = find_taps(texture_height(texture, level - 1), y);
		uint32_t *row = level_row(texture, level, y);
		for (int x = 0; x < texture_width(texture, level); x++) {
			struct taps across = find_taps(texture_width(texture, level - 1), x);
			// Halves round up and down in turn, or each level would be brighter than the last.
			channels sum = (channels){ 0 } + ((1 << 15) - ((x ^ y) & 1));
			for (int j = 0; j < down.count; j++) {
				const uint32_t *above = level_row(texture, level - 1, 2 * y + j);
				for (int i = 0; i < across.count; i++) {
					sum += __builtin_convertvector((bytes)above[2 * x + i], channels) *
						(down.weights[j] * across.weights[i]);
				}
			}
			row[x] = (uint32_t) __builtin_convertvector(sum >> 16, bytes);
		}
	}
}

static void fill_border(struct raster_texture *texture, int level) {
	int width = texture_width(texture, level), height = texture_height(texture, level);
	bool repeat = texture->wrap == RASTER_WRAP_REPEAT;
	for (int y = 0; y < height; y++) {
		uint32_t *row = level_row(texture, level, y);
		row[-1] = row[repeat ? width - 1 : 0];
		row[width] = row[repeat ? 0 : width - 1];
	}
	size_t size = (width + 2) * sizeof(uint32_t);
	memcpy(level_row(texture, level, -1) - 1, level_row(texture, level, repeat ? height - 1 : 0) - 1, size);
	memcpy(
		level_row(texture, level, height) - 1, level_row(texture, level, repeat ? 0 : height - 1) - 1, size);
}

struct raster_texture *raster_texture_create(const struct raster_texture_data *data) {
	struct raster_texture *texture = malloc(sizeof(*texture));
	if (!texture) {
		return NULL;
	}
	*texture = (struct raster_texture){ .filter = data->filter, .wrap = data->wrap[0] };
	size_t rows = lay_out_levels(texture, data->width, data->height);
	texture->texels = texels_allocate(rows * texture->stride * sizeof(uint32_t));
	if (!texture->texels) {
		free(texture);
		return NULL;
	}
	copy_image(texture, data);
	fill_border(texture, 0);
	for (int level = 1; level < texture->level_count; level++) {
		shrink_level(texture, level);
		fill_border(texture, level);
	}
	return texture;
}

void raster_texture_destroy(struct raster_texture *texture) {
	if (texture) {
		free(texture->texels);
		free(texture);
	}
}
