// What decode_image() and the program rasterd-decode agree on.
//
// The decoder's standard input is the file. Its standard output is an empty memfd, which it fills with a
// header and the pixels. If it fails, it says why on standard error and exits with a non-zero status.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "raster/raster.h"

enum { DECODE_MAX_PIXELS = 1 << 27 };

struct decode_header {
	uint32_t width, height;
};

static inline bool decode_header_is_valid(struct decode_header header) {
	return header.width >= 1 && header.width <= RASTER_MAX_TEXTURE_SIZE && header.height >= 1 &&
		header.height <= RASTER_MAX_TEXTURE_SIZE && header.width * header.height <= DECODE_MAX_PIXELS;
}

static inline size_t decode_output_size(struct decode_header header) {
	return sizeof(header) + (size_t)header.width * header.height * 4;
}
