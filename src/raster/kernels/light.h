// OpenGL 1.1's lighting equation.
#pragma once

#include "raster/kernels/recipe.h"

// From normals, positions and the mesh's colours if it has any, to colours that are not yet clamped.
void light_batch(struct batch *batch, const struct view *view, const struct recipe *recipe)
	PER_ISA(light_batch);
