#pragma once

#include "raster/raster.h"
#include "scene/property.h"

struct texture {
	struct shared shared;
	enum raster_filter filter;
	enum raster_wrap wrap;
	struct image_file *file;
	struct raster_texture *raster;
};

extern const struct property_table texture_table;

void *texture_read(struct reader *reader, const struct place *place, json_t *json, void *base);
