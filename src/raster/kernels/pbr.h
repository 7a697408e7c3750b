// Lights glTF's metallic-roughness materials, in linear light, by the studio and the view's lamps.
#pragma once

#include "raster/kernels/interpolate.h"

// From the batch's normals, positions and colours, to tile->batch.colors.
void pbr_shade(struct tile *tile, const struct recipe *recipe, const struct fragments *fragments)
	PER_ISA(pbr_shade);
