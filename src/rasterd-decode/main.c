// Decodes one file for rasterd or rasterctl. decode/wire.h says how they talk.
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decode/format.h"
#include "decode/sandbox.h"
#include "decode/wire.h"
#include "rasterd-decode/formats.h"
#include "rasterd-decode/output.h"

// The output, and twice as much to work in: a progressive JPEG needs that for its coefficients.
static const size_t memory_limit = (size_t)DECODE_MAX_OUTPUT * 3 + (64 << 20);

static void (*const decoders[FORMAT_SVG + 1])(const uint8_t *bytes, size_t size) = {
	[FORMAT_PNG] = format_decode_png,
	[FORMAT_JPEG] = format_decode_jpeg,
	[FORMAT_WEBP] = format_decode_webp,
	[FORMAT_GIF] = format_decode_gif,
	[FORMAT_SVG] = format_decode_svg,
};

static const uint8_t *map_input(size_t *size) {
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

int main(int argc, char **argv) {
	if (argc > 1 || isatty(STDIN_FILENO)) {
		output_failure("%s is run by rasterd and rasterctl, not by hand", argv[0]);
	}
	size_t size;
	const uint8_t *bytes = map_input(&size);
	struct error error;
	if (!sandbox_enter(memory_limit, &error)) {
		output_failure("%s", error.message);
	}
	enum file_format format = file_format_of(bytes, size);
	if (!decoders[format]) {
		output_failure("not a PNG, JPEG, WebP, GIF or SVG file");
	}
	decoders[format](bytes, size);
	_exit(EXIT_SUCCESS);
}
