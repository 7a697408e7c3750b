// The ways in which a decoder answers. It uses one of them, once.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "decode/decode.h"

// What it is asked: all of its standard input.
const uint8_t *output_map_input(int argc, char **argv, size_t *size);

struct output_frames {
	uint32_t *delays_ms;
	uint8_t *rgba; // if they are packed, only the first
	struct raster_packed_row *rows; // NULL unless they are, like the next
	uint32_t *is_opaque;
};

// Fails if a picture of that size is past the limit.
void output_check_size(uint32_t width, uint32_t height);
// Returns zeroed room for the frames, which reach the parent as they are written.
struct output_frames output_frames(uint32_t width, uint32_t height, uint32_t count, uint32_t plays);
// For packed frames: more zeroed room at the end, and what must follow the last of that.
void *output_extend(uint64_t size);
void output_trim(void);

// decode/decode.h says what the JSON holds.
void output_drawing(
	const char *json, size_t size, const struct decoded_attachment *attachments, size_t count);

// The process has one job, so a failure ends it and nothing needs unwinding.
__attribute__((noreturn, format(printf, 1, 2))) void output_failure(const char *format, ...);
__attribute__((noreturn)) void output_truncated(const char *format_name);
__attribute__((noreturn)) void output_damaged(const char *format_name, const char *cause);

// Returns `pointer`, or fails for lack of memory if that is NULL.
__attribute__((returns_nonnull)) void *output_require(void *pointer);
