// The configuration file.
#pragma once

#include "rasterd/config/options.h"

// After a failure, `options` has the settings that were valid.
bool config_read(struct options *options, const char *path, struct error *error);

// Gives `fresh` the values in `running` of the keys that need a restart, so it borrows their strings.
// Returns whether any differed, with `notice` naming them.
bool config_keep_fixed(struct options *fresh, const struct options *running, struct error *notice);
