#include "raster/kernels/edges.h"

enum {
	BLOCK_SHIFT = SUBPIXEL_BITS + 2,
	THIN = 16 * SUBPIXELS,
	NARROW_LENGTH = (1 << 15) / BLOCK_SIZE, // of an edge, across plus down, in subpixels
};

// (x, y) is the edge's start, in subpixels from the tile's corner.
INLINE void set_up_edge(struct edges *edges, int edge, vi x, vi y, vi a, vi b,
	const struct exposure *exposure, int samples, bool is_narrow) {
	// Samples exactly on a top or left edge are inside.
	vi bias = vi_select(vi_less(vi_splat(0), a * 2 + (vi)((vu)-b >> 31)), vi_splat(1), vi_splat(0));
	// Whole pixels and subpixels apart, so that neither sum needs more than 32 bits.
	vf estimate;
	vi coarse = saturating_dot(a, x >> SUBPIXEL_BITS, b, y >> SUBPIXEL_BITS, &estimate);
	vi fine =
		a * (((x & (SUBPIXELS - 1)) - SUBPIXELS / 2)) + b * ((y & (SUBPIXELS - 1)) - SUBPIXELS / 2) - bias;
	vi least = { 0 }, most = { 0 }, offsets[MAX_SAMPLES];
	unrolled (sample, samples) {
		vi moved = samples == 1 ? fine : fine - a * exposure->x[sample] - b * exposure->y[sample];
		vi limit = coarse + (moved >> SUBPIXEL_BITS);
		offsets[sample] = ~limit;
		least = sample ? vi_min(least, limit) : limit;
		most = sample ? vi_max(most, limit) : limit;
	}
	if (is_narrow) {
		unrolled (half, (samples + 1) / 2) {
			vi next = samples == 1 ? offsets[0] + 2 * b : offsets[2 * half + 1];
			offsets[2 * half] = (vi)vs_pair(offsets[2 * half] & 0xffff, next);
		}
	}
	unrolled (sample, samples) {
		vi_store(edges->offsets[edge][sample], offsets[sample]);
	}
	vi rising = vi_max(a, vi_splat(0)) + vi_max(b, vi_splat(0));
	vi_store(edges->a[edge], a);
	vi_store(edges->b[edge], b);
	vi_store(edges->touch[edge], least - rising * (BLOCK_SIZE - 1));
	vi_store(edges->fill[edge], most + 1 - (a + b - rising) * (BLOCK_SIZE - 1));
}

// Returns twice the area of the first three corners.
INLINE vf set_up_depth(struct edges *edges, const vi x[3], const vi y[3], const vf depth[3]) {
	struct depth_slopes found = find_depth_slopes(x, y, depth);
	vf slope_x = found.x, slope_y = found.y;
	vf_store(edges->slope_x, slope_x);
	vf_store(edges->slope_y, slope_y);
	vf origin = depth[0] -
		(slope_x * vf_from(x[0] - SUBPIXELS / 2) + slope_y * vf_from(y[0] - SUBPIXELS / 2)) *
			(1.f / SUBPIXELS);
	vf slopes = vf_abs(slope_x) + vf_abs(slope_y);
	vi_store_records((quad *)edges->planes, (vi[]){ (vi)origin, (vi)slope_x, (vi)slope_y, (vi)origin });
	vf_store(edges->middle, origin + (slope_x + slope_y) * ((BLOCK_SIZE - 1) / 2.f));
	vf_store(
		edges->range, slopes * (BLOCK_SIZE / 2.f) + (vf_abs(origin) + slopes * (float)TILE_SIZE) * 0x1p-21f);
	vf_store(edges->farthest,
		vf_max(vf_min(vf_min(depth[0], depth[1]), depth[2]) * (1 - DEPTH_SLACK), vf_splat(0)));
	vf_store(edges->nearest, vf_max(vf_max(depth[0], depth[1]), depth[2]) * (1 + DEPTH_SLACK));
	return found.area;
}

INLINE struct span block_span(const vi corners[3], int sides, int shift, int low, int high) {
	struct span span = sample_span(corners, sides, shift);
	return (struct span){ vi_max(span.first >> (BLOCK_SHIFT - shift), vi_splat(low / BLOCK_SIZE)),
		vi_min(span.last >> (BLOCK_SHIFT - shift), vi_splat((high - 1) / BLOCK_SIZE)) };
}

INLINE vi find_touched(const struct edges *edges, struct span across, struct span down, int sides, int span) {
	vi starts[4], touched = { 0 };
	unrolled (edge, sides) {
		starts[edge] =
			(vi_load(edges->a[edge]) * across.first + vi_load(edges->b[edge]) * down.first) * BLOCK_SIZE -
			vi_load(edges->touch[edge]) - 1;
	}
	unrolled (row, span) {
		vi values[4];
		unrolled (edge, sides) {
			values[edge] = starts[edge];
			starts[edge] += vi_load(edges->b[edge]) * BLOCK_SIZE;
		}
		unrolled (column, span) {
			vi outside = (across.last - across.first - column) | (down.last - down.first - row);
			unrolled (edge, sides) {
				outside |= values[edge];
				values[edge] += vi_load(edges->a[edge]) * BLOCK_SIZE;
			}
			touched |= ~(outside >> 31) & 1 << (row * SMALL_SPAN + column);
		}
	}
	return touched;
}

// Finds where each edge crosses each row of blocks, erring outwards by no more than rounding needs.
INLINE void find_rows(struct edges *edges, struct span across, struct span down, int sides) {
	vf origins[4], slopes[4];
	vm is_left[4];
	unrolled (edge, sides) {
		vi a = vi_load(edges->a[edge]), b = vi_load(edges->b[edge]);
		is_left[edge] = vi_less(vi_splat(-1), a);
		vf scale = 1.f / BLOCK_SIZE / (vf_from(a) + 0x1p-20f);
		vf origin = (vf_from(vi_load(edges->touch[edge]) - b * down.first * BLOCK_SIZE) + 0.5f) * scale;
		slopes[edge] = vf_from(b * -BLOCK_SIZE) * scale;
		vf error = (vf_abs(origin) + vf_abs(slopes[edge]) * (float)TILE_COLUMNS) * 0x1p-20f + 0x1p-16f;
		origins[edge] = origin + vf_select(is_left[edge], 1 - error, 1 + error);
	}
	vi names = vi_lanes() << PAIR_LANE_SHIFT | down.first * TILE_COLUMNS;
	for (int row = 0; edges->thin & vm_bits(vi_less(down.first + row - 1, down.last)); row++) {
		vf low = vf_from(across.first), high = vf_from(across.last + 1);
		unrolled (edge, sides) {
			vf crossing = origins[edge] + slopes[edge] * (float)row;
			low = vf_max(vf_keep(is_left[edge], crossing), low);
			high = vf_select(is_left[edge], high, vf_min(crossing, high));
		}
		high = vf_max(high, vf_splat(0));
		vi first = vi_truncate(vf_min(low, high)), end = vi_truncate(high);
		vi_store(edges->row_starts[row], names + first + row * TILE_COLUMNS);
		vi_store(edges->row_lengths[row], end - first);
	}
}

INLINE void set_up_as(struct edges *restrict edges, const struct shapes *shapes, int first,
	const struct tile_frame *frame, int sides, int samples) {
	vi x[4], y[4];
	vf depth[3];
	shapes_load(shapes, first, x, y, depth);
	unrolled (corner, 3) {
		x[corner] -= frame->x * SUBPIXELS;
		y[corner] -= frame->y * SUBPIXELS;
	}
	x[3] = x[0] + x[2] - x[1];
	y[3] = y[0] + y[2] - y[1];
	vi a[4], b[4], longest = { 0 };
	unrolled (edge, sides) {
		a[edge] = y[edge] - y[(edge + 1) % sides];
		b[edge] = x[(edge + 1) % sides] - x[edge];
		longest = vi_max(longest, vi_max(a[edge], -a[edge]) + vi_max(b[edge], -b[edge]));
	}
	unsigned live = lanes_below(shapes->count - first);
	edges->is_narrow = !(live & vm_bits(vi_less(vi_splat(NARROW_LENGTH - 1), longest)));
	unrolled (edge, sides) {
		set_up_edge(
			edges, edge, x[edge], y[edge], a[edge], b[edge], &frame->exposure, samples, edges->is_narrow);
	}
	vf area = set_up_depth(edges, x, y, depth);

	int shift = samples == 1 ? SUBPIXEL_BITS : frame->exposure.step_bits;
	struct span across = block_span(x, sides, shift, frame->area.left, frame->area.right);
	struct span down = block_span(y, sides, shift, frame->area.top, frame->area.bottom);
	vi_store(edges->left, across.first);
	vi_store(edges->right, across.last);
	vi_store(edges->top, down.first);
	vi_store(edges->bottom, down.last);
	vi span = vi_max(across.last - across.first, down.last - down.first) + 1;
	edges->small = vm_bits(vi_less(span, vi_splat(SMALL_SPAN + 1))) & live;
	vi_store(edges->corner, vi_lanes() << PAIR_LANE_SHIFT | (down.first * TILE_COLUMNS + across.first));
	edges->thin = live & ~edges->small & vm_bits(vf_less(area, vf_from(longest) * (float)THIN));
	if (edges->thin) {
		find_rows(edges, across, down, sides);
	}
	if (edges->small & vm_bits(vi_less(vi_splat(3), span))) {
		vi_store(edges->touched, find_touched(edges, across, down, sides, SMALL_SPAN));
	} else if (edges->small & vm_bits(vi_less(vi_splat(2), span))) {
		vi_store(edges->touched, find_touched(edges, across, down, sides, 3));
	} else if (edges->small) {
		vi_store(edges->touched, find_touched(edges, across, down, sides, 2));
	}
}

void edges_set_up(
	struct edges *edges, const struct shapes *shapes, int first, const struct tile_frame *frame) {
	if (shapes->sides == 3 && frame->samples == 1) {
		set_up_as(edges, shapes, first, frame, 3, 1);
	} else if (shapes->sides == 3) {
		set_up_as(edges, shapes, first, frame, 3, MAX_SAMPLES);
	} else if (frame->samples == 1) {
		set_up_as(edges, shapes, first, frame, 4, 1);
	} else {
		set_up_as(edges, shapes, first, frame, 4, MAX_SAMPLES);
	}
}
