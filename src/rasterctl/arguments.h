// JSON from the words of a command line. Each takes over `object`, and returns it or NULL.
#pragma once

#include <jansson.h>

#include "command/options.h"

// JSON text, or "-" for standard input.
json_t *argument_json(const char *word, struct error *error);
// Adds KEY=VALUE, where the value is JSON if it reads as that and the key is not one for names or text; or
// KEY:=JSON.
json_t *argument_add(json_t *object, const char *word, struct error *error);
// Adds each word from the one at `first` on.
json_t *arguments_add(json_t *object, const struct options *options, int first, struct error *error);
