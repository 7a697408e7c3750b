#include "raster/kernels/lines.h"

#include "raster/kernels/tile.h"

enum { STIPPLE_BITS = 16 };

static void measure_lines(const struct view *view, const struct draw *draw, float *lengths) {
	struct assembly assembly = { .view = view, .draw = draw, .exposure = &(struct exposure){ 0 } };
	memset(lengths, 0, draw->mesh->primitive_count * sizeof(*lengths));
	for (size_t index = 0; index < draw->mesh->cluster_count; index++) {
		float own[CLUSTER_SIZE];
		assembly.cluster = &draw->mesh->clusters[index];
		assemble_lengths(&assembly, own);
		for (int i = 0; i < assembly.cluster->primitive_count; i++) {
			lengths[assembly.cluster->numbers[i]] = own[i];
		}
	}
}

void lines_find_phases(struct pass *pass, struct worker *worker, const struct view *view, struct draw *draw) {
	struct array *all = &worker->arrays[WORKER_PHASES];
	size_t count = draw->mesh->primitive_count;
	if (all->count + count > UINT32_MAX || !array_reserve(all, all->count + count, sizeof(float))) {
		pass->out_of_memory = true;
		return;
	}
	draw->phase_owner = (uint8_t)(worker - pass->workers);
	draw->first_phase = (uint32_t)all->count;
	all->count += count;
	float *phases = (float *)all->items + draw->first_phase;
	measure_lines(view, draw, phases);
	// In fixed point, the counter comes round with the pattern as it overflows.
	float to_fixed = 0x1p32f / STIPPLE_BITS;
	double step = (double)to_fixed / draw_state(draw)->stipple_factor;
	uint32_t counter = 0;
	for (size_t line = 0; line < count; line++) {
		counter = draw->mesh->continues[line] ? counter : 0;
		uint32_t length = (uint32_t)(int64_t)(phases[line] * step + 0.5);
		phases[line] = (float)counter / to_fixed;
		counter += length;
	}
}

static vf load_phases(const struct tile *tile, int first) {
	const struct draw *draw = tile->draw;
	vf phases = { 0 };
	for (int lane = 0; draw->mesh->continues && lane < MIN(tile->shapes.count - first, LANES); lane++) {
		uint32_t source = tile->shapes.source[first + lane];
		const struct cluster *cluster = &draw->mesh->clusters[source_visit(tile->visits, source)->cluster];
		const float *all = tile->pass->workers[draw->phase_owner].arrays[WORKER_PHASES].items;
		phases[lane] = all[draw->first_phase + cluster->numbers[source % CLUSTER_SIZE]];
	}
	return phases;
}

// A plane that is `value` at (x, y), which is in pixels from the middle of the tile's first.
INLINE void store_planes(struct depth_plane *planes, vf x, vf y, vf value, vf slope_x, vf slope_y) {
	vf origin = value - slope_x * x - slope_y * y;
	vi_store_records((quad *)planes, (vi[]){ (vi)origin, (vi)slope_x, (vi)slope_y, (vi)origin });
}

INLINE void store_profiles(struct edge_profile *profiles, vf run, vf rise) {
	vf major = vf_max(vf_abs(run), vf_abs(rise)), minor = vf_min(vf_abs(run), vf_abs(rise));
	vf slowing = 0.5f / (major * minor + 0x1p-20f);
	vi_store_records((quad *)profiles,
		(vi[]){ (vi)(1 / major), (vi)((major - minor) * 0.5f), (vi)slowing, (vi)((major + minor) * 0.5f) });
}

INLINE vf to_tile(vi subpixels, int corner) {
	return vf_from(subpixels - corner * SUBPIXELS) * (1.f / SUBPIXELS) - 0.5f;
}

INLINE vf sign(vf value) {
	return (vf)(((vi)value & INT32_MIN) | (vi)vf_splat(1));
}

void lines_set_up(struct tile *tile, int first) {
	const struct draw *draw = tile->draw;
	struct line_planes *lines = &tile->lines;
	vi xs[3], ys[3];
	vf depths[3];
	shapes_load(&tile->shapes, first, xs, ys, depths);
	vi start_x = (xs[0] + xs[1]) >> 1, start_y = (ys[0] + ys[1]) >> 1;
	vf run = vf_from(xs[2] - xs[1]), rise = vf_from(ys[2] - ys[1]), length = vf_sqrt(run * run + rise * rise);
	if (draw->is_aliased) {
		// A DDA: the counter takes one step for each pixel along the major axis.
		vm is_steep = vf_less(vf_abs(run), vf_abs(rise));
		run = vf_keep(~is_steep, sign(run));
		rise = vf_keep(is_steep, sign(rise));
		start_x = nearest_border(start_x) * SUBPIXELS;
		start_y = nearest_border(start_y) * SUBPIXELS;
	} else {
		run /= length;
		rise /= length;
	}
	vf x = to_tile(start_x, tile->frame.x), y = to_tile(start_y, tile->frame.y);
	vf lead = vf_splat(draw->is_smooth ? -SMOOTH_END : 0);
	if (draw->is_smooth) {
		store_planes(lines->along, x, y, lead, run, rise);
		store_planes(lines->across, x, y, vf_splat(0), -rise, run);
		store_profiles(lines->profiles, run, rise);
		vf_store(lines->length, length * (1.f / SUBPIXELS) + 2 * lead);
		lines->radius = draw->radius;
	}
	if (draw->is_stippled) {
		float rate = 1.f / (float)draw_state(draw)->stipple_factor;
		store_planes(lines->stipple, x, y, load_phases(tile, first) + (float)STIPPLE_BITS + lead * rate,
			run * rate, rise * rate);
	}
}

INLINE uint64_t find_dashes(const struct tile *tile, size_t name, int32_t pattern, int samples) {
	const struct depth_plane *plane = &tile->lines.stipple[name >> PAIR_LANE_SHIFT];
	uint64_t gaps = 0;
	unrolled (i, samples * PARTS) {
		vf counter =
			depth_plane_at(plane, name % TILE_BLOCKS, &tile->depth.places, samples, i / PARTS, i % PARTS);
		// Not every instruction set shifts each lane by its own count, but all have exponents.
		vi bit = vi_truncate((vf)(((vi_truncate(counter) & (STIPPLE_BITS - 1)) + 127) << 23));
		gaps |= (uint64_t)vm_bits(vi_equal(bit & pattern, vi_splat(0))) << i * LANES;
	}
	return ~gaps;
}

INLINE size_t shape_pairs_as(
	struct tile *restrict tile, size_t live, bool is_smooth, bool is_stippled, int samples) {
	struct pairs *pairs = &tile->pairs;
	int32_t pattern = draw_state(tile->draw)->stipple;
	size_t kept = 0;
	for (size_t k = 0; k < live; k++) {
		size_t i = (uint32_t)(pairs->live[kept] = pairs->live[k]);
		uint64_t coverage = samples == 1 ? (uint32_t)pairs->coverage[0][i] : pairs_coverage(pairs, i);
		coverage = is_smooth ? covered_pixels(coverage) : coverage;
		if (is_stippled) {
			coverage &= find_dashes(tile, (uint32_t)pairs->names[i], pattern, is_smooth ? 1 : samples);
		}
		pairs_set_coverage(pairs, i, is_smooth ? every_sample((unsigned)coverage) : coverage);
		kept += coverage != 0;
	}
	return kept;
}

size_t lines_shape_pairs(struct tile *tile, size_t live) {
	bool is_stippled = tile->draw->is_stippled;
	if (tile->frame.samples == 1) {
		return is_stippled ? shape_pairs_as(tile, live, false, true, 1) : live;
	}
	return tile->draw->is_smooth ? shape_pairs_as(tile, live, true, is_stippled, MAX_SAMPLES)
								 : shape_pairs_as(tile, live, false, true, MAX_SAMPLES);
}
