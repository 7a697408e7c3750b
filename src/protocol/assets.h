// The regular files under the asset folder. No answer depends on what is outside it.
#pragma once

#include "base/error.h"

// `missing` is how to say that there is no such file.
bool asset_open(const char *folder, const char *src, const char *missing, int *fd, struct error *error);
// Gives `src` the case of the file that it matches, as far as there is one.
void asset_respell(const char *folder, char *src);
