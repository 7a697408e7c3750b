#pragma once

#include <limits.h>

#include "base/error.h"

// Finds another of rasterd's programs. They stay side by side, in a build and wherever they are installed.
bool program_locate(const char *program, char path[PATH_MAX], struct error *error);
