// Blurs and shadows of groups: a step before the tiles, which turns them into plain items with image paints.
#pragma once

#include "raster/raster.h"

struct isa;

// Draws a job in which no group has a blur or a shadow, and returns as raster_render() does.
typedef int effects_draw(void *context, const struct raster_job *job);

// Returns NULL when out of memory.
struct effects *effects_create(struct pool *pool, const struct isa *isa, effects_draw *draw, void *context);
void effects_destroy(struct effects *effects);

// Draws any job, by one call of `draw` for it and others before that for what is blurred. Blurs see as far
// past the surface as RASTER_MAX_SURFACE_SIZE leaves room for, and fail with -ENOMEM if they need over 1 GiB.
int effects_render(struct effects *effects, const struct raster_job *job);
