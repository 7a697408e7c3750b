// Decodes one file for rasterd or rasterctl. decode/wire.h says how they talk.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "decode/format.h"
#include "decode/sandbox.h"
#include "decode/wire.h"
#include "rasterd-decode/formats.h"
#include "rasterd-decode/image/picture.h"
#include "rasterd-decode/output.h"

enum { WORKING_MEMORY = 64 << 20 };

static void (*const decoders[FORMAT_SVG + 1])(const uint8_t *bytes, size_t size) = {
	[FORMAT_PNG] = format_decode_png,
	[FORMAT_JPEG] = format_decode_jpeg,
	[FORMAT_WEBP] = format_decode_webp,
	[FORMAT_GIF] = format_decode_gif,
	[FORMAT_BMP] = format_decode_bmp,
	[FORMAT_TGA] = format_decode_tga,
	[FORMAT_SVG] = format_decode_svg,
};

// The most is needed by a progressive JPEG that lies on its side: the output, a canvas, and its coefficients.
static size_t memory_limit(enum file_format format) {
	return (size_t)DECODE_MAX_OUTPUT * (format == FORMAT_SVG ? 1 : 4) + WORKING_MEMORY;
}

int main(int argc, char **argv) {
	picture_is_as_stored = argc == 2 && strcmp(argv[1], DECODE_AS_STORED) == 0;
	size_t size;
	const uint8_t *bytes = output_map_input(argc - picture_is_as_stored, argv, &size);
	enum file_format format = file_format_of(bytes, size);
	struct error error;
	if (!sandbox_enter(memory_limit(format), &error)) {
		output_failure("%s", error.message);
	}
	if (!decoders[format]) {
		output_failure("not a PNG, JPEG, WebP, GIF, BMP, TGA or SVG file");
	}
	decoders[format](bytes, size);
	_exit(EXIT_SUCCESS);
}
