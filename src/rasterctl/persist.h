#pragma once

#include <limits.h>
#include <rasterd.h>

#include "base/error.h"

// Finds where the daemon looks for its boot scene.
bool persist_locate(struct rasterd *daemon, char folder[PATH_MAX], struct error *error);
