#pragma once

#include "scene/reading/property.h"

// The transforms of a mesh node's instances. Immutable.
struct instances {
	struct shared shared;
	size_t count;
	struct raster_affine transforms[];
};

extern const struct property_table instances_table;

property_reader read_instances;
// Has so many count as nodes, for the mesh node that is being read.
void instances_count(struct reader *reader, size_t count);
