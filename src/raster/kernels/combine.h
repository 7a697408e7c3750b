// What changes a colour after lighting: OpenGL's texture functions, and then fog.
#pragma once

#include "raster/kernels/interpolate.h"

// Applies the material's texture to tile->batch.colors.
void combine_texture(struct tile *tile, const struct raster_material *material,
	const struct fragments *fragments) PER_ISA(combine_texture);

// Gives the share of fog in each fragment, up to FRACTION_ONE.
void fog_measure(struct tile *tile, const struct fragments *fragments, int32_t *shares) PER_ISA(fog_measure);
void fog_apply(const struct raster_fog *fog, const int32_t *shares, size_t count, int32_t *colors)
	PER_ISA(fog_apply);
