#include "raster/page/video.h"

#include <stdlib.h>
#include <string.h>

#include "raster/isa.h"
#include "raster/page/image.h"

enum { STRETCH = 1024 }; // pixels of a row that are converted at a time
enum { LONGEST_RUN = 64 }; // that a kernel writes whole

struct raster_image *raster_image_from_video(const struct raster_video *video) {
	struct raster_image *image = calloc(1, sizeof(*image) + sizeof(*video));
	if (image) {
		image->is_opaque = !video->has_alpha;
		image->level_count = 1;
		image->levels[0] = (struct bitmap){ .width = video->width, .height = video->height };
		image->video = memcpy(image + 1, video, sizeof(*video));
	}
	return image;
}

struct raster_image *raster_image_copy_video(const struct raster_video *video) {
	const int stride = roundup(video->width, LONGEST_RUN);
	int32_t *pixels = texels_allocate((size_t)stride * video->height * sizeof(*pixels));
	if (!pixels) {
		return NULL;
	}
	isa_find(NULL)->images->convert_video(
		video, (struct area){ 0, 0, video->width, video->height }, pixels, stride);
	struct raster_image *image =
		raster_image_from_pixels(video->width, video->height, pixels, stride * sizeof(*pixels));
	free(pixels);
	return image;
}

void raster_video_to_rgba(const struct raster_video *video, uint8_t *rgba) {
	const struct image_kernels *kernels = isa_find(NULL)->images;
	int32_t converted[STRETCH], swapped[STRETCH];
	for (int y = 0; y < video->height; y++) {
		for (int x = 0; x < video->width; x += STRETCH) {
			int count = MIN(STRETCH, video->width - x);
			kernels->convert_video(video, (struct area){ x, y, x + count, y + 1 }, converted, 0);
			// Importing opaque pixels only swaps red and blue.
			kernels->import(swapped, converted, count, STRAIGHT_RGBA);
			memcpy(rgba, swapped, count * sizeof(*swapped));
			rgba += count * sizeof(*swapped);
		}
	}
}
