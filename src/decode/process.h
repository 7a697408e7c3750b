// Runs rasterd-decode, which lives beside the running program.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "base/error.h"

// Returns whether the decoder reported success. Either way, it is gone by then.
bool decoder_run(int input_fd, int output_fd, const atomic_bool *cancel, struct error *error);
