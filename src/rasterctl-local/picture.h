// Surfaces in ordinary memory, and saving them.
#pragma once

#include "base/error.h"
#include "raster/raster.h"

// Rows are aligned to cache lines, as a display's are.
bool picture_init(struct raster_surface *picture, int width, int height, struct error *error);
void picture_finish(struct raster_surface *picture);

// Returns the bytes of a PNG file, which the caller frees, or NULL when out of memory.
void *picture_encode(const struct raster_surface *picture, size_t *size);
// Writes a PNG file. After a failure, `path` is as it was.
bool picture_save(const struct raster_surface *picture, const char *path, struct error *error);
