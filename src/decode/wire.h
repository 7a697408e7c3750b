// What decode_file() and the program rasterd-decode agree on.
//
// The decoder's standard input is the file. Its standard output is an empty memfd, which it fills with a
// header and then one of these:
//     a uint32_t delay for each frame, then the frames
//     if decode_is_packed(): those delays, a uint32_t that is 1 if all is opaque, a raster_packed_row
//         for each row of each frame, and their plane, which starts with the first frame whole
//     a uint32_t size for each attachment, then the drawing, then the attachments
// If it fails, it says why on standard error and exits with a non-zero status.
//
// rasterd-decode-model answers likewise, with a drawing that decode/model.h describes. Its standard input is
// a byte that is 1 if only the names of files are wanted, and then the model and each file that it has asked
// for: a decode_file_header, the name with its NUL, and the bytes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "raster/page/video.h"
#include "raster/raster.h"

enum {
	DECODE_MAX_PIXELS = 1 << 27, // of one frame
	DECODE_MAX_ANIMATION_PIXELS = 1 << 30, // of all together
	DECODE_MAX_UNPACKED_PIXELS = 1 << 23,
	DECODE_MAX_FRAMES = 10000,
	DECODE_MAX_ATTACHMENTS = 10000,
	DECODE_MAX_OUTPUT = DECODE_MAX_PIXELS * 4 + (1 << 20),
};

// The one argument that rasterd-decode takes.
#define DECODE_AS_STORED "--as-stored"

struct decode_header {
	uint32_t width, height, frame_count, plays; // all 0 for a drawing
	uint32_t drawing_size, attachment_count;
};

struct decode_file_header {
	uint32_t name_size, size, is_missing;
};

static inline bool decode_size_is_valid(uint32_t width, uint32_t height) {
	return width >= 1 && width <= RASTER_MAX_TEXTURE_SIZE && height >= 1 &&
		height <= RASTER_MAX_TEXTURE_SIZE && width * height <= DECODE_MAX_PIXELS;
}

static inline bool decode_frames_are_valid(uint32_t width, uint32_t height, uint32_t count) {
	return decode_size_is_valid(width, height) && count >= 1 && count <= DECODE_MAX_FRAMES &&
		count <= DECODE_MAX_ANIMATION_PIXELS / (width * height);
}

// For frames that are valid.
static inline bool decode_is_packed(uint32_t width, uint32_t height, uint32_t count) {
	return count > 1 && width * height * count > DECODE_MAX_UNPACKED_PIXELS;
}
