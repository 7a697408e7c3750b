// Reads one still PNG file with libpng.
#pragma once

#include <png.h>

#include "rasterd-decode/bytes.h"

struct png_reader {
	struct bytes unread;
	png_structp png;
	png_infop info;
};

// Reads as far as the pixels.
void png_reader_open(struct png_reader *reader, struct bytes file);
// Reads the rest, and closes it.
void png_reader_read(struct png_reader *reader, uint8_t *rgba);
