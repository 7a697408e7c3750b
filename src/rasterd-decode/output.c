#include "rasterd-decode/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decode/wire.h"

const uint8_t *output_map_input(int argc, char **argv, size_t *size) {
	if (argc > 1 || isatty(STDIN_FILENO)) {
		output_failure("%s is run by rasterd and rasterctl, not by hand", argv[0]);
	}
	struct stat status;
	if (fstat(STDIN_FILENO, &status) < 0 || status.st_size == 0) {
		output_failure("the file is empty");
	}
	*size = (size_t)status.st_size;
	const uint8_t *bytes = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
	if (bytes == MAP_FAILED) {
		output_failure("cannot map the file: %m");
	}
	return bytes;
}

// The file runs ahead of what is used, to save system calls.
enum { GROWTH = 1 << 20 };

static struct {
	uint8_t *bytes;
	size_t used, file_size;
} answer;

static void resize_file(size_t size) {
	if (ftruncate(STDOUT_FILENO, (off_t)size) < 0) {
		output_failure("no room for the picture: %m");
	}
	answer.file_size = size;
}

void *output_extend(uint64_t size) {
	if (size > DECODE_MAX_OUTPUT - answer.used) {
		output_failure("the file decodes to more than %d MiB", DECODE_MAX_OUTPUT >> 20);
	}
	answer.used += (size_t)size;
	if (answer.used > answer.file_size) {
		resize_file(answer.used + GROWTH);
	}
	return answer.bytes + answer.used - size;
}

void output_trim(void) {
	resize_file(answer.used);
}

// Returns the room after the header.
static void *output_start(struct decode_header header, uint64_t body_size, bool may_grow) {
	const uint64_t size = sizeof(header) + body_size;
	const size_t most = may_grow ? DECODE_MAX_OUTPUT : (size_t)MIN(size, DECODE_MAX_OUTPUT);
	answer.bytes = mmap(NULL, most, PROT_READ | PROT_WRITE, MAP_SHARED, STDOUT_FILENO, 0);
	answer.used = answer.file_size = 0;
	if (answer.bytes == MAP_FAILED) {
		output_failure("no room for the picture: %m");
	}
	struct decode_header *start = output_extend(size);
	output_trim();
	*start = header;
	return start + 1;
}

void output_check_size(uint32_t width, uint32_t height) {
	if (!decode_size_is_valid(width, height)) {
		output_failure("the image is %ux%u; the limit is %d pixels a side and %d in all", width, height,
			RASTER_MAX_TEXTURE_SIZE, DECODE_MAX_PIXELS);
	}
}

struct output_frames output_frames(uint32_t width, uint32_t height, uint32_t count, uint32_t plays) {
	output_check_size(width, height);
	if (!decode_frames_are_valid(width, height, count)) {
		output_failure("the animation has %u frames of %ux%u; the limit is %d frames and %d pixels in all",
			count, width, height, DECODE_MAX_FRAMES, DECODE_MAX_ANIMATION_PIXELS);
	}
	struct decode_header header = { .width = width, .height = height, .frame_count = count, .plays = plays };
	const uint64_t frame_size = (uint64_t)width * height * 4;
	if (!decode_is_packed(width, height, count)) {
		uint32_t *delays_ms = output_start(header, count * (sizeof(*delays_ms) + frame_size), false);
		return (struct output_frames){ .delays_ms = delays_ms, .rgba = (uint8_t *)(delays_ms + count) };
	}
	struct output_frames frames = { .delays_ms = output_start(header, count * sizeof(uint32_t), true) };
	frames.is_opaque = output_extend(sizeof(*frames.is_opaque));
	frames.rows = output_extend((uint64_t)count * height * sizeof(*frames.rows));
	frames.rgba = output_extend(frame_size);
	return frames;
}

void output_drawing(
	const char *json, size_t size, const struct decoded_attachment *attachments, size_t count) {
	if (count > DECODE_MAX_ATTACHMENTS) {
		output_failure("the file holds %zu images; the limit is %d", count, DECODE_MAX_ATTACHMENTS);
	}
	uint64_t body_size = size;
	for (size_t i = 0; i < count; i++) {
		body_size += sizeof(uint32_t) + attachments[i].size;
	}
	struct decode_header header = { .drawing_size = (uint32_t)size, .attachment_count = (uint32_t)count };
	uint32_t *sizes = output_start(header, body_size, false);
	char *end = mempcpy(sizes + count, json, size);
	for (size_t i = 0; i < count; i++) {
		sizes[i] = (uint32_t)attachments[i].size;
		end = mempcpy(end, attachments[i].bytes, attachments[i].size);
	}
}

void output_failure(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	_exit(EXIT_FAILURE);
}

void output_truncated(const char *format_name) {
	output_failure("the %s file is truncated", format_name);
}

void output_damaged(const char *format_name, const char *cause) {
	output_failure("the %s file is damaged: %s", format_name, cause);
}

void *output_require(void *pointer) {
	if (!pointer) {
		output_failure("out of memory");
	}
	return pointer;
}
