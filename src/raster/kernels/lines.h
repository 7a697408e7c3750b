// Stipple and smoothing, which both need to know where in its line a pixel is.
#pragma once

#include "raster/kernels/depth.h"

// Of a vector of lines, over a tile.
struct line_planes {
	struct depth_plane along[LANES], across[LANES]; // in pixels from the start, and from the middle
	struct depth_plane stipple[LANES]; // in bits
	float length[LANES];
	float radius;
};

struct tile;

// Works out how far into the stipple each of a draw's lines starts.
void lines_find_phases(struct pass *pass, struct worker *worker, const struct view *view, struct draw *draw)
	PER_ISA(lines_find_phases);
// Fills in tile->lines, from the vector of tile->shapes that starts at `first`.
void lines_set_up(struct tile *tile, int first) PER_ISA(lines_set_up);
// Gives smooth lines whole pixels and stippled ones their gaps. Returns how many pairs are still live.
size_t lines_shape_pairs(struct tile *tile, size_t live) PER_ISA(lines_shape_pairs);

// The share of a pixel that lies between its middle and a straight edge `distance` away. `major` and `minor`
// are the sizes of the edge's unit normal along the two axes.
INLINE vf area_up_to(vf distance, float major, float minor) {
	vf size = vf_min(vf_abs(distance), vf_splat((major + minor) / 2));
	vf corner = vf_max(size - (major - minor) / 2, vf_splat(0));
	vf area = (size - corner * corner * (0.5f / (minor + 0x1p-20f))) * (1 / major);
	return (vf)((vi)area ^ ((vi)distance & INT32_MIN));
}

// The share of each pixel of part of a block that a patch's line covers.
INLINE vf lines_area(const struct line_planes *lines, const struct patch *patch, int part) {
	const struct depth_plane *plane = &lines->across[patch->lane];
	float x = __builtin_fabsf(plane->slope_x), y = __builtin_fabsf(plane->slope_y);
	vf across = plane_at(plane, patch->block, NULL, 1, 0, part),
	   along = plane_at(&lines->along[patch->lane], patch->block, NULL, 1, 0, part);
	return (area_up_to(lines->radius - across, MAX(x, y), MIN(x, y)) +
			   area_up_to(lines->radius + across, MAX(x, y), MIN(x, y))) *
		(vf_clamp(along, -0.5f, 0.5f) + vf_clamp(lines->length[patch->lane] - along, -0.5f, 0.5f));
}
