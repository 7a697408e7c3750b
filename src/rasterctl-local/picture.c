#include "rasterctl-local/picture.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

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

// Only memory can run out, and the caller says so.
static void give_up(png_struct *png, const char *message) {
	(void)message;
	png_longjmp(png, 1);
}

static bool write_png(const struct raster_surface *picture, png_struct *png, png_info *info, FILE *file) {
	if (setjmp(png_jmpbuf(png))) {
		return false;
	}
	png_init_io(png, file);
	png_set_IHDR(png, info, picture->width, picture->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
		PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
	png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
	// A quarter of the work of libpng's defaults, for a file that is a fifth larger.
	png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
	png_set_compression_level(png, 3);
	png_set_compression_strategy(png, Z_DEFAULT_STRATEGY);
	png_write_info(png, info);
	png_set_bgr(png);
	png_set_filler(png, 0, PNG_FILLER_AFTER);
	for (int y = 0; y < picture->height; y++) {
		png_write_row(png, (const png_byte *)picture->pixels + y * picture->pitch);
	}
	png_write_end(png, info);
	return true;
}

void *picture_encode(const struct raster_surface *picture, size_t *size) {
	char *bytes = NULL;
	FILE *file = open_memstream(&bytes, size);
	if (!file) {
		return NULL;
	}
	png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
	png_info *info = png_create_info_struct(png);
	const bool is_written = info && write_png(picture, png, info, file);
	png_destroy_write_struct(&png, &info);
	if (fclose(file) != 0 || !is_written) {
		free(bytes);
		return NULL;
	}
	return bytes;
}

bool picture_save(const struct raster_surface *picture, const char *path, struct error *error) {
	size_t size;
	void *file = picture_encode(picture, &size);
	bool ok = (file && save_file(path, file, size)) || error_set(error, "cannot write %s: %m", path);
	free(file);
	return ok;
}
