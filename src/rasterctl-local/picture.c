#include "rasterctl-local/picture.h"

#include <png.h>
#include <stdlib.h>

#include "base/util.h"
#include "rasterctl-local/save.h"

enum { CACHE_LINE = 64 };

bool picture_init(struct raster_surface *picture, int width, int height, struct error *error) {
	size_t pitch = roundup((size_t)width * sizeof(uint32_t), CACHE_LINE);
	*picture =
		(struct raster_surface){ aligned_alloc(CACHE_LINE, pitch * height), width, height, .pitch = pitch };
	return picture->pixels || error_set(error, "out of memory for a picture of %dx%d", width, height);
}

void picture_finish(struct raster_surface *picture) {
	free(picture->pixels);
	picture->pixels = NULL;
}

static void pack_rgb(const struct raster_surface *picture, uint8_t *rgb) {
	for (int y = 0; y < picture->height; y++) {
		const uint32_t *row = (const uint32_t *)((const char *)picture->pixels + y * picture->pitch);
		for (int x = 0; x < picture->width; x++) {
			*rgb++ = (uint8_t)(row[x] >> 16);
			*rgb++ = (uint8_t)(row[x] >> 8);
			*rgb++ = (uint8_t)row[x];
		}
	}
}

void *picture_encode(const struct raster_surface *picture, size_t *size) {
	png_image image = {
		.version = PNG_IMAGE_VERSION,
		.width = picture->width,
		.height = picture->height,
		.format = PNG_FORMAT_RGB,
	};
	*size = PNG_IMAGE_PNG_SIZE_MAX(image);
	void *file = malloc(*size);
	uint8_t *rgb = malloc((size_t)picture->width * picture->height * 3);
	if (rgb) {
		pack_rgb(picture, rgb);
	}
	if (!file || !rgb || !png_image_write_to_memory(&image, file, size, false, rgb, 0, NULL)) {
		free(file);
		file = NULL;
	}
	free(rgb);
	return file;
}

bool picture_save(const struct raster_surface *picture, const char *path, struct error *error) {
	size_t size;
	void *file = picture_encode(picture, &size);
	bool ok = (file && save_file(path, file, size)) || error_set(error, "cannot write %s: %m", path);
	free(file);
	return ok;
}
