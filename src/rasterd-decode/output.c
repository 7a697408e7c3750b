#include "rasterd-decode/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "decode/wire.h"

uint8_t *output_picture(uint32_t width, uint32_t height) {
	struct decode_header header = { width, height };
	if (!decode_header_is_valid(header)) {
		output_failure("the image is %ux%u; the limit is %d pixels a side and %d in all", width, height,
			RASTER_MAX_TEXTURE_SIZE, DECODE_MAX_PIXELS);
	}
	size_t size = decode_output_size(header);
	struct decode_header *output = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, STDOUT_FILENO, 0);
	if (output == MAP_FAILED || ftruncate(STDOUT_FILENO, (off_t)size) < 0) {
		output_failure("no room for a picture of %ux%u: %m", width, height);
	}
	*output = header;
	return (uint8_t *)(output + 1);
}

void output_failure(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	_exit(EXIT_FAILURE);
}
