// Most of a picture is far from the edge of any shadow, and the bounds of a map's blocks show that cheaply.
#pragma once

#include "raster/kernels/kernel.h"
#include "raster/view/affine.h"

enum box_verdict { BOX_IN_DOUBT, BOX_LIT, BOX_SHADED };

// What looking up any place in a box in eye space would give.
enum box_verdict shadow_judge_box(const struct shadow_map *map, float4 middle, float4 half_size)
	PER_ISA(shadow_judge_box);
