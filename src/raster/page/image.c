#include "raster/page/image.h"

#include <stdlib.h>

#include "raster/isa.h"

enum { HEADER_SIZE = roundup(sizeof(struct raster_image), sizeof(int32_t[LINE_TEXELS])) };

static size_t bitmap_size(int width, int height) {
	return (size_t)texels_stride(width) * height;
}

// The pixels follow the header.
static struct raster_image *allocate_image(size_t capacity) {
	struct raster_image *image = texels_allocate(HEADER_SIZE + (capacity + LINE_TEXELS) * sizeof(int32_t));
	if (image) {
		image->video = NULL;
		image->capacity = capacity;
	}
	return image;
}

static void import_rows(struct raster_image *image, int width, int height, const char *rows, size_t pitch,
	const struct image_kernels *kernels, enum pixel_format format) {
	int32_t *pixels = (int32_t *)image + HEADER_SIZE / sizeof(int32_t);
	image->levels[0] = (struct bitmap){ pixels, width, height, texels_stride(width) };
	image->level_count = 1;
	image->is_opaque = true;
	for (int y = 0; y < height; y++) {
		image->is_opaque &= kernels->import(bitmap_at(image->levels, 0, y), rows + y * pitch, width, format);
	}
}

// A cubic filter keeps the level sharp, and free of the false patterns that averaging 2x2 pixels leaves.
// Reflecting at the edges keeps the image's mean.
static void add_level(struct raster_image *image, const struct image_kernels *kernels) {
	struct bitmap *to = &image->levels[image->level_count++], *from = to - 1;
	int width = howmany(from->width, 2);
	*to = (struct bitmap){ bitmap_at(from, 0, from->height), width, howmany(from->height, 2),
		texels_stride(width) };
	double across = (double)from->width / to->width, down = (double)from->height / to->height;
	struct sampler sampler = {
		.source = *from,
		.to_source = { .a = across, .d = down },
		.across = filter_of(FILTER_KIND_CUBIC, 2 * across),
		.down = filter_of(FILTER_KIND_CUBIC, 2 * down),
		.edge = EDGE_REFLECT,
	};
	for (size_t i = 0; i < bitmap_tile_count(to); i++) {
		kernels->scale(to, bitmap_tile(to, i), &sampler);
		if (!image->is_opaque) {
			kernels->limit_to_alpha(to, bitmap_tile(to, i));
		}
	}
}

static struct raster_image *create_with_levels(
	int width, int height, const void *rows, size_t pitch, enum pixel_format format) {
	const struct isa *isa = isa_find(NULL);
	size_t capacity = 0;
	int level_count = 0;
	for (int size = 1; size < 2 * MAX(width, height); size *= 2, level_count++) {
		capacity += bitmap_size(howmany(width, size), howmany(height, size));
	}
	struct raster_image *image = isa ? allocate_image(capacity) : NULL;
	if (!image) {
		return NULL;
	}
	import_rows(image, width, height, rows, pitch, isa->images, format);
	while (image->level_count < level_count) {
		add_level(image, isa->images);
	}
	return image;
}

struct raster_image *raster_image_create(int width, int height, const uint8_t *rgba) {
	return create_with_levels(width, height, rgba, (size_t)width * 4, STRAIGHT_RGBA);
}

struct raster_image *raster_image_from_pixels(int width, int height, const void *pixels, size_t pitch) {
	return create_with_levels(width, height, pixels, pitch, PREMULTIPLIED_ARGB);
}

bool raster_image_refill(
	struct raster_image **image, int width, int height, const void *pixels, size_t pitch) {
	const struct isa *isa = isa_find(NULL);
	size_t size = bitmap_size(width, height), capacity = *image ? (*image)->capacity : 0;
	// A picture that grows a little each frame is not to allocate each frame.
	struct raster_image *filled = !isa ? NULL
		: size <= capacity             ? *image
									   : allocate_image(MAX(size, capacity + capacity / 2));
	if (!filled) {
		return false;
	}
	import_rows(filled, width, height, pixels, pitch, isa->images, PREMULTIPLIED_ARGB);
	if (filled != *image) {
		free(*image);
		*image = filled;
	}
	return true;
}

void raster_image_destroy(struct raster_image *image) {
	free(image);
}
