#include "raster/kernels/shadow_bounds.h"

enum { MOST_BLOCKS = 2048 }; // that are worth reading

static const float filter_reach = 1.5f; // in texels
static const float lift_allowance = 1.25f; // what is over 1 is for rounding

// The least and the greatest x, y and depth in the map.
struct extent {
	float4 low, high;
};

// Returns false if the box may reach behind the lamp.
INLINE bool project_box(
	const struct shadow_map *map, float4 middle, float4 half_size, struct extent *extent) {
	const float(*rows)[4] = map->from_eye;
	float4 columns[4];
	unrolled (i, 4) {
		columns[i] = (float4){ rows[0][i], rows[1][i], rows[2][i], rows[3][i] };
	}
	float4 center = columns[3], forward = float4_absolute(float4_of(rows[3])), reach = { 0 };
	unrolled (i, 3) {
		center += columns[i] * middle[i];
	}
	float w = center[3];
	half_size += map->lift * lift_allowance * (w + float4_dot(forward, half_size));
	float least_w = w - float4_dot(forward, half_size);
	center /= w;
	unrolled (i, 3) {
		reach += float4_absolute(columns[i] - center * rows[3][i]) * half_size[i];
	}
	reach = reach / least_w + (float4){ filter_reach, filter_reach };
	*extent = (struct extent){ center - reach, center + reach };
	return w > 0 && least_w > 0 && isfinite(float4_dot(reach, reach) + float4_dot(center, center));
}

// The blocks are inclusive.
INLINE enum box_verdict compare_blocks(
	const struct shadow_map *map, struct area blocks, float farthest, float nearest) {
	size_t stride = map->size / BLOCK_SIZE;
	vm may_shade = { 0 }, may_light = { 0 };
	for (int column = blocks.left; column <= blocks.right; column += LANES) {
		vf high = vf_splat(0), low = vf_splat(INFINITY);
		for (int row = blocks.top; row <= blocks.bottom; row++) {
			const float *bounds = map->bounds + 2 * stride * row + column;
			high = vf_max(high, vf_load(bounds));
			low = vf_min(low, vf_load(bounds + stride));
		}
		vm is_wanted = vi_less(vi_lanes(), vi_splat(blocks.right + 1 - column));
		may_shade |= is_wanted & vf_less(vf_splat(farthest), high);
		may_light |= is_wanted & ~vf_less(vf_splat(nearest), low);
	}
	return !vm_any(may_shade) ? BOX_LIT : vm_any(may_light) ? BOX_IN_DOUBT : BOX_SHADED;
}

enum box_verdict shadow_judge_box(const struct shadow_map *map, float4 middle, float4 half_size) {
	struct extent extent;
	if (!project_box(map, middle, half_size, &extent)) {
		return BOX_IN_DOUBT;
	}
	float4 low = extent.low, high = extent.high;
	float last = (float)map->size - 1;
	if (MIN(high[0], high[1]) < 0 || MAX(low[0], low[1]) > last) {
		return BOX_LIT;
	}
	struct area blocks = { (int)MAX(low[0], 0) / BLOCK_SIZE, (int)MAX(low[1], 0) / BLOCK_SIZE,
		(int)MIN(high[0], last) / BLOCK_SIZE, (int)MIN(high[1], last) / BLOCK_SIZE };
	if ((blocks.right - blocks.left + 1) * (blocks.bottom - blocks.top + 1) > MOST_BLOCKS) {
		return BOX_IN_DOUBT;
	}
	bool is_inside = MIN(low[0], low[1]) >= 0 && MAX(high[0], high[1]) <= last;
	return compare_blocks(map, blocks, MAX(low[2], 0), is_inside ? MAX(high[2], 0) : INFINITY);
}
