// The scenes that `rasterctl bench` runs when it is given no file. Each stresses a different stage.
#pragma once

#include <stddef.h>

#include "base/error.h"

struct scene;

enum { SUITE_SIZE = 6 };

const char *suite_name(size_t index);
bool suite_load(struct scene *scene, const char *name, struct error *error);
