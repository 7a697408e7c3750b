// Sorts the patches of a blended draw at each sample, for meshes that have no BSP tree.
//
// It is an insertion sort in each block. Shapes come nearly in order, so bounds on depth settle most at once.
#pragma once

#include "raster/kernels/tile.h"

// The patches themselves are in an array of the worker's.
struct stack {
	uint32_t tops[TILE_BLOCKS]; // each block's last patch
	uint32_t last; // of all
};

// No patches may be pending.
void stack_clear(struct tile *tile, struct stack *stack) PER_ISA(stack_clear);
// Covers tile->shapes. Stops the pass when out of memory.
void stack_add_shapes(struct tile *tile, struct stack *stack) PER_ISA(stack_add_shapes);
// Some of the patches may be left pending.
void stack_blend(struct tile *tile) PER_ISA(stack_blend);
