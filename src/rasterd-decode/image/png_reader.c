#include "rasterd-decode/image/png_reader.h"

#include <string.h>

static void on_error(png_structp png, const char *message) {
	(void)png;
	output_damaged("PNG", message);
}

// Warnings are about things that do not change the pixels.
static void on_warning(png_structp png, const char *message) {
	(void)png;
	(void)message;
}

static void on_read(png_structp png, png_bytep buffer, size_t size) {
	memcpy(buffer, bytes_take(png_get_io_ptr(png), size, "PNG"), size);
}

void png_reader_open(struct png_reader *reader, struct bytes file) {
	png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
	*reader = (struct png_reader){ file, png, output_require(png_create_info_struct(png)) };
	png_set_read_fn(png, &reader->unread, on_read);
	// output_frames() has the size limit, and words it better.
	png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
	// Other metadata of any size is skipped unparsed. That includes gamma: stored values are used as they
	// are.
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iCCP", 1);
	png_set_chunk_malloc_max(png, 0);
	png_read_info(png, reader->info);
}

void png_reader_read(struct png_reader *reader, uint8_t *rgba) {
	png_structp png = reader->png;
	size_t width = png_get_image_width(png, reader->info);
	size_t height = png_get_image_height(png, reader->info);
	png_set_expand(png);
	png_set_scale_16(png);
	png_set_gray_to_rgb(png);
	png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
	int passes = png_set_interlace_handling(png);
	png_read_update_info(png, reader->info);
	for (int pass = 0; pass < passes; pass++) {
		for (size_t y = 0; y < height; y++) {
			png_read_row(png, rgba + y * width * 4, NULL);
		}
	}
	png_read_end(png, NULL);
	png_destroy_read_struct(&reader->png, &reader->info, NULL);
}
