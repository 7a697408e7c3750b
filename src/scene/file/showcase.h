// The scenes that show a bare file. Each returns NULL when out of memory.
#pragma once

#include <jansson.h>

#include "decode/format.h"

json_t *showcase_image(const char *src);
json_t *showcase_model(const char *src, enum model_format format);
