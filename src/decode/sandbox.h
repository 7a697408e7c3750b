#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

// From here on, the process can only compute, use the descriptors that it has, and end with _exit().
// It can map `memory_limit` more bytes, and grow a file to that size. It dies with its parent.
bool sandbox_enter(size_t memory_limit, struct error *error);
