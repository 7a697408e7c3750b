// Runs a decoder, which lives beside the running program.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "base/error.h"

struct decoder_kind {
	const char *program;
	const char *option; // or NULL
	unsigned seconds, bytes_per_second; // that it is allowed: well below what a small ARM board does
};

// Returns whether the decoder reported success. Either way, it is gone by then.
bool decoder_run(const struct decoder_kind *kind, int input_fd, int output_fd, const atomic_bool *cancel,
	struct error *error);
