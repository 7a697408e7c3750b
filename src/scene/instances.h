#pragma once

#include "scene/property.h"

// The transforms of a mesh node's instances. Immutable.
struct instances {
	struct shared shared;
	size_t count;
	struct raster_affine transforms[];
};

extern const struct property_table instances_table;

property_reader read_instances;
