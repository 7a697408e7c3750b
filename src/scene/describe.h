// Writes live nodes as JSON that would make them again.
#pragma once

#include "scene/layer.h"

// These return NULL when out of memory.
json_t *describe_node(const struct entry *entry, bool with_children);
json_t *describe_page(const struct tree *tree, bool with_children);

// With as few digits as give the same floats.
json_t *float_write(float number);
json_t *floats_write(const float *floats, size_t count);
// Whether its expiry has hidden it.
bool entry_has_expired(const struct entry *entry);
