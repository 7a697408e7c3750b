// What is done to a layer as a whole.
#pragma once

#include "raster/kernels/kernel.h"

INLINE void layer_begin(struct layer *layer, struct area area, int32_t color) {
	layer->area = area;
	layer->is_solid = true;
	layer->color = color;
}

// Fills in the pixels of a solid one.
int32_t *layer_pixels(struct layer *layer) PER_ISA(layer_pixels);
void layer_turn_gray(struct layer *layer, float share) PER_ISA(layer_turn_gray);
// Replaces alpha by luminance, and leaves the other channels meaningless.
void layer_take_luminance(struct layer *layer) PER_ISA(layer_take_luminance);
// By the alpha of `mask`, which has the same area and is not solid.
void layer_mask(struct layer *layer, const struct layer *mask) PER_ISA(layer_mask);
// Adds a share of `over`, whose area is within the layer's.
void layer_add(struct layer *layer, struct layer *over, float share) PER_ISA(layer_add);
