// Results on standard output. For people, no control character is printed as it is.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// On one line, for scripts.
void print_json(const json_t *value);

// On one line, with no newline.
void print_value(const json_t *value);
// A line for each member, and a table for an array of objects. `as_words` prints _ in keys as a space.
void print_object(json_t *object, bool as_words);
// A heading of the objects' keys, and a row for each.
void print_table(const json_t *rows, int indent);
