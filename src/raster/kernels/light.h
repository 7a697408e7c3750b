// OpenGL 1.1's lighting equation, with a local viewer.
#pragma once

#include "raster/kernels/batch.h"

bool light_needs_position(const struct view *view, const struct raster_material *material)
	PER_ISA(light_needs_position);
// From normals, positions and the mesh's colours if it has any, to colours that are not yet clamped.
void light_batch(struct batch *batch, const struct view *view, const struct recipe *recipe)
	PER_ISA(light_batch);
