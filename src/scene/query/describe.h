// Writes live nodes as JSON that would make them again.
#pragma once

#include "scene/layer.h"
#include "scene/reading/property.h"

// These return NULL when out of memory.
json_t *describe_node(const struct entry *entry, bool with_children);
json_t *describe_page(const struct tree *tree, bool with_children);

// With as few digits as give the same floats.
json_t *float_write(float number);
json_t *floats_write(const float *floats, size_t count);
// Whether its expiry has hidden it.
bool entry_has_expired(const struct entry *entry);

// These give null for a value that JSON cannot hold, or for no animations.

json_t *color_write(const float color[4]);
// Of a property that animates, but is no list.
json_t *describe_value(const struct property *property, const union value *value);
json_t *describe_gradient(const struct paint *paint, const struct gradient_numbers *numbers);
// Those that `animate` began, and that have further to go.
json_t *describe_animations(const struct animation *list);
