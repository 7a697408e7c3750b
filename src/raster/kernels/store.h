// Moves a tile's pixels to and from surfaces. `x` and `y` are where its top left is.
#pragma once

#include "raster/kernels/canvas.h"

// `area` starts at the tile's top left.
void store_layer(const struct layer *layer, struct area area, const struct raster_surface *surface, int x,
	int y) PER_ISA(store_layer);
void store_canvas(const struct canvas *canvas, struct area area, const struct raster_surface *surface, int x,
	int y) PER_ISA(store_canvas);
void layer_take_canvas(struct layer *layer, const struct canvas *canvas) PER_ISA(layer_take_canvas);
// Without `keeps_alpha`, it is as if over black.
void load_layer(struct layer *layer, const struct raster_surface *surface, int x, int y, bool keeps_alpha)
	PER_ISA(load_layer);
