// The parts of the JSON Schema of a scene. Each returns a new reference, or NULL when out of memory.
#pragma once

#include "scene/reading/property.h"

// `definitions` gets the schemas that others refer to.
json_t *schema_of_table(json_t *definitions, const struct property_table *table);
// What the property takes, apart from null, as an array of alternatives.
json_t *schema_alternatives(json_t *definitions, const struct property *property);
json_t *schema_reference(const char *name);
