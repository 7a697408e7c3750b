// What each of rasterctl's commands takes, whichever program runs it.
#pragma once

#include "command/options.h"

// The help for one command or, if there is none of that name, for all.
void usage_print(const char *name);
bool usage_check(const struct options *options, struct error *error);
