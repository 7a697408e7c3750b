#include <png.h>

#include "rasterd-decode/formats.h"
#include "rasterd-decode/output.h"

static void on_error(png_structp png, const char *message) {
	if (feof(png_get_error_ptr(png))) {
		output_failure("the PNG file is truncated");
	}
	output_failure("the PNG file is damaged: %s", message);
}

// Warnings are about things that do not change the pixels.
static void on_warning(png_structp png, const char *message) {
	(void)png;
	(void)message;
}

void format_decode_png(const uint8_t *bytes, size_t size) {
	FILE *file = output_require(fmemopen((void *)bytes, size, "r"));
	png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
	png_infop info = png_create_info_struct(png);
	if (!info) {
		output_failure("out of memory");
	}
	png_init_io(png, file);
	// output_picture() has the size limit, and words it better.
	png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
	// Metadata of any size is skipped unparsed. That includes gamma: stored values are used as they are.
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_set_chunk_malloc_max(png, 0);
	png_read_info(png, info);

	uint32_t width = png_get_image_width(png, info);
	uint32_t height = png_get_image_height(png, info);
	struct output_frames frames = output_frames(width, height, 1, 1);
	frames.delays_ms[0] = 1;
	uint8_t *rgba = frames.rgba;

	png_set_expand(png);
	png_set_scale_16(png);
	png_set_gray_to_rgb(png);
	png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
	int passes = png_set_interlace_handling(png);
	png_read_update_info(png, info);
	for (int pass = 0; pass < passes; pass++) {
		for (size_t y = 0; y < height; y++) {
			png_read_row(png, rgba + y * width * 4, NULL);
		}
	}
	png_read_end(png, NULL);
	png_destroy_read_struct(&png, &info, NULL);
}
