// Stipple and smoothing, which both need to know where in its line a pixel is.
#pragma once

#include "raster/kernels/depth.h"

// How much of a pixel a straight edge takes in, as it moves from the middle: steadily up to the knee, where
// it meets a corner, and then ever less up to the limit.
struct edge_profile {
	_Alignas(16) float rate;
	float knee, slowing, limit;
};

// Of a vector of lines, over a tile.
struct line_planes {
	struct depth_plane along[LANES], across[LANES]; // in pixels from the start, and from the middle
	struct depth_plane stipple[LANES]; // in bits
	struct edge_profile profiles[LANES];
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

// The share of a pixel that lies between its middle and an edge `distance` away.
INLINE vf area_up_to(vf distance, const struct edge_profile *profile) {
	vf size = vf_min(vf_abs(distance), vf_splat(profile->limit));
	vf corner = vf_max(size - profile->knee, vf_splat(0));
	vf area = size * profile->rate - corner * corner * profile->slowing;
	return (vf)((vi)area ^ ((vi)distance & INT32_MIN));
}

// The share of each pixel of part of a block that a patch's line covers.
INLINE vf lines_area(const struct line_planes *lines, const struct patch *patch, int part) {
	const struct edge_profile *profile = &lines->profiles[patch->lane];
	vf across = depth_plane_at(&lines->across[patch->lane], patch->block, NULL, 1, 0, part),
	   along = depth_plane_at(&lines->along[patch->lane], patch->block, NULL, 1, 0, part),
	   half = vf_splat(0.5f);
	vf lengthwise = vf_min(along, half) + vf_min(lines->length[patch->lane] - along, half);
	return (area_up_to(lines->radius - across, profile) + area_up_to(lines->radius + across, profile)) *
		vf_max(lengthwise, vf_splat(0));
}
