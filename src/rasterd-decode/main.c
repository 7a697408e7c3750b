// Decodes one image for rasterd or rasterctl. decode/wire.h says how they talk.
#include <stdlib.h>
#include <unistd.h>

#include "decode/sandbox.h"
#include "decode/wire.h"
#include "rasterd-decode/formats.h"
#include "rasterd-decode/output.h"

enum { WORKING_MEMORY = 64 << 20 };

int main(int argc, char **argv) {
	if (argc > 1 || isatty(STDIN_FILENO)) {
		output_failure("%s is run by rasterd and rasterctl, not by hand", argv[0]);
	}
	struct error error;
	if (!sandbox_enter((size_t)DECODE_MAX_PIXELS * 4 + WORKING_MEMORY, &error)) {
		output_failure("%s", error.message);
	}
	unsigned char signature[SIGNATURE_SIZE] = { 0 };
	if (fread(signature, 1, sizeof(signature), stdin) == 0) {
		output_failure("the file is empty");
	}
	if (!format_is_png(signature)) {
		output_failure("not a PNG file");
	}
	format_decode_png(stdin);
	_exit(EXIT_SUCCESS);
}
