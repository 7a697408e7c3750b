#pragma once

#include "raster/raster.h"
#include "scene/mesh_array.h"
#include "scene/property.h"

// Content that lies within both a box and a sphere. With none, the radius is negative.
struct volume {
	double min[3], max[3];
	double center[3], radius;
};

struct mesh {
	struct shared shared;
	uint32_t primitive;
	// Kept so that an update can replace one of them.
	struct mesh_array *arrays[MESH_ATTRIBUTE_COUNT];
	struct raster_mesh *raster;
	struct volume volume;
};

extern const struct property_table mesh_table;

void *mesh_read(struct reader *reader, const struct place *place, json_t *json, void *base);
