#include "raster/texture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "raster/mipmap.h"

enum { HUGE_PAGE = 2 << 20 };

static _Atomic uint64_t last_version;

// Each row of a large texture is on another small page, and a tile reads hundreds of rows.
void *texels_allocate(size_t size) {
	void *texels;
	if (posix_memalign(&texels, size >= HUGE_PAGE ? HUGE_PAGE : 64, size) != 0) {
		return NULL;
	}
	madvise(texels, size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
	return texels;
}

static void choose_filters(struct raster_texture *texture, const struct raster_texture_data *data) {
	enum raster_filter filter = data->filter;
	bool has_levels = filter != RASTER_FILTER_LINEAR && filter != RASTER_FILTER_NEAREST;
	int largest = has_levels ? MAX(MAX(data->width, data->height), texture->depth) : 1;
	texture->level_count = 32 - __builtin_clz(largest);
	texture->blends_levels =
		filter == RASTER_FILTER_TRILINEAR || filter == RASTER_FILTER_NEAREST_MIPMAP_LINEAR;
	texture->shrinks_nearest = filter == RASTER_FILTER_NEAREST ||
		filter == RASTER_FILTER_NEAREST_MIPMAP_NEAREST || filter == RASTER_FILTER_NEAREST_MIPMAP_LINEAR;
	texture->enlarges_nearest = data->mag_filter == RASTER_MAG_AUTO ? texture->shrinks_nearest
																	: data->mag_filter == RASTER_MAG_NEAREST;
	texture->needs_level = texture->level_count > 1 || texture->shrinks_nearest != texture->enlarges_nearest;
}

static void lay_out_levels(struct raster_texture *texture, int width, int height) {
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
	int rows = height + 2 + (texture->level_count > 1 ? texture_height(texture, 1) + 2 : 0);
	texture->slice_stride = rows * texture->stride;
}

static size_t size_of_texels(const struct raster_texture *texture) {
	return (size_t)texture->slice_stride * texture->depth * sizeof(uint32_t);
}

// Gives a texture of the same layout, whose texels are not yet set.
static struct raster_texture *allocate_like(const struct raster_texture *model) {
	struct raster_texture *texture = malloc(sizeof(*texture));
	if (!texture) {
		return NULL;
	}
	*texture = *model;
	texture->version = ++last_version;
	texture->texels = texels_allocate(size_of_texels(model));
	if (!texture->texels) {
		free(texture);
		return NULL;
	}
	return texture;
}

static struct texel_box whole_level(const struct raster_texture *texture, int level) {
	return (struct texel_box){ .end = { texture_width(texture, level), texture_height(texture, level),
								   texture_depth(texture, level) } };
}

static void import_texels(
	struct raster_texture *texture, int level, struct texel_box box, const uint8_t *rgba) {
	uint8_t least_alpha = 255;
	for (int z = box.start[2]; z < box.end[2]; z++) {
		for (int y = box.start[1]; y < box.end[1]; y++) {
			uint32_t *row = texture_row(texture, level, y, z);
			for (int x = box.start[0]; x < box.end[0]; x++, rgba += 4) {
				row[x] = (uint32_t)rgba[3] << 24 | rgba[0] << 16 | rgba[1] << 8 | rgba[2];
				least_alpha &= rgba[3];
			}
		}
	}
	texture->translucent |= least_alpha < 255;
}

static void fill_border(struct raster_texture *texture, int level, int z) {
	int width = texture_width(texture, level), height = texture_height(texture, level);
	bool repeats = texture->wrap[0] == RASTER_WRAP_REPEAT;
	for (int y = 0; y < height; y++) {
		uint32_t *row = texture_row(texture, level, y, z);
		row[-1] = row[repeats ? width - 1 : 0];
		row[width] = row[repeats ? 0 : width - 1];
	}
	repeats = texture->wrap[1] == RASTER_WRAP_REPEAT;
	uint32_t *top = texture_row(texture, level, 0, z) - 1,
			 *bottom = texture_row(texture, level, height - 1, z) - 1;
	size_t size = (width + 2) * sizeof(uint32_t);
	memcpy(top - texture->stride, repeats ? bottom : top, size);
	memcpy(bottom + texture->stride, repeats ? top : bottom, size);
}

// Brings the borders and the smaller levels up to date with a box of one level.
static void spread_change(struct raster_texture *texture, int changed_level, struct texel_box box) {
	for (int level = changed_level + 1; level < texture->level_count; level++) {
		box = mipmap_shrink(texture, level, box);
	}
	for (int level = 0; level < texture->level_count; level++) {
		for (int z = 0; z < texture_depth(texture, level); z++) {
			fill_border(texture, level, z);
		}
	}
}

struct raster_texture *raster_texture_create(const struct raster_texture_data *data) {
	struct raster_texture layout = { .depth = MAX(data->depth, 1), .translucent = !data->rgba };
	memcpy(layout.wrap, data->wrap, sizeof(layout.wrap));
	choose_filters(&layout, data);
	lay_out_levels(&layout, data->width, data->height);
	struct raster_texture *texture = allocate_like(&layout);
	if (!texture) {
		return NULL;
	}
	if (!data->rgba) {
		memset(texture->texels, 0, size_of_texels(texture));
		return texture;
	}
	int last_given = MIN(data->level_count, texture->level_count - 1);
	for (int level = 0; level <= last_given; level++) {
		import_texels(
			texture, level, whole_level(texture, level), level ? data->levels[level - 1] : data->rgba);
	}
	spread_change(texture, last_given, whole_level(texture, last_given));
	return texture;
}

static bool has_translucent_texel(const struct raster_texture *texture) {
	typedef uint32_t words __attribute__((vector_size(16)));
	int width = texture_width(texture, 0), height = texture_height(texture, 0);
	for (int y = 0; y < height * texture->depth; y++) {
		const uint32_t *row = texture_row(texture, 0, y % height, y / height);
		words common = ~(words){ 0 }, next;
		int x = 0;
		for (; x + 4 <= width; x += 4) {
			memcpy(&next, row + x, sizeof(next));
			common &= next;
		}
		for (; x < width; x++) {
			common &= row[x];
		}
		if ((common[0] & common[1] & common[2] & common[3]) >> 24 < 255) {
			return true;
		}
	}
	return false;
}

struct raster_texture *raster_texture_replace(
	const struct raster_texture *texture, const struct raster_texels *part) {
	struct raster_texture *copy = allocate_like(texture);
	if (!copy) {
		return NULL;
	}
	memcpy(copy->texels, texture->texels, size_of_texels(texture));
	struct texel_box box = { { part->x, part->y, part->z },
		{ part->x + part->width, part->y + part->height, part->z + MAX(part->depth, 1) } };
	copy->translucent = false;
	import_texels(copy, 0, box, part->rgba);
	copy->translucent = copy->translucent || (texture->translucent && has_translucent_texel(copy));
	spread_change(copy, 0, box);
	return copy;
}

void raster_texture_refill(struct raster_texture *texture, const void *pixels, size_t pitch) {
	for (int y = 0; y < texture_height(texture, 0); y++) {
		memcpy(texture_row(texture, 0, y, 0), (const char *)pixels + y * pitch,
			texture_width(texture, 0) * sizeof(uint32_t));
	}
	texture->version = ++last_version;
	texture->translucent = texture->is_premultiplied = has_translucent_texel(texture);
	spread_change(texture, 0, whole_level(texture, 0));
}

void raster_texture_read(const struct raster_texture *texture, uint8_t *rgba) {
	int height = texture_height(texture, 0);
	for (int y = 0; y < height * texture->depth; y++) {
		const uint32_t *row = texture_row(texture, 0, y % height, y / height);
		for (int x = 0; x < texture_width(texture, 0); x++, rgba += 4) {
			memcpy(rgba, (uint8_t[]){ row[x] >> 16, row[x] >> 8, row[x], row[x] >> 24 }, 4);
		}
	}
}

void raster_texture_destroy(struct raster_texture *texture) {
	if (texture) {
		free(texture->texels);
		free(texture);
	}
}
