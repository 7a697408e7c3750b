// Each command gets options that have been checked, and leaves the reporting of a failure to main().
#pragma once

#include "rasterctl/options.h"

bool command_show(const struct options *options, struct error *error);
bool command_screenshot(const struct options *options, struct error *error);
bool command_stats(const struct options *options, struct error *error);
bool command_render(const struct options *options, struct error *error);
bool command_bench(const struct options *options, struct error *error);
