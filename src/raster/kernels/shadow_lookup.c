// Reads shadow maps: three by three comparisons, weighed by a quadratic B-spline, which hides the texels.
#include "raster/kernels/beam.h"
#include "raster/kernels/shadow_bounds.h"

struct lookup {
	int32_t corner[LANES];
	vf fractions[2], depth;
};

// The map's matrix, with each term in every lane.
struct projection {
	vf rows[4][4];
};

INLINE vf project(const vf row[4], const vf point[3]) {
	return vf_madd(point[0], row[0], vf_madd(point[1], row[1], vf_madd(point[2], row[2], row[3])));
}

// Nothing shades what is outside the map. In a parallel one, w is 1.
INLINE void locate(const struct shadow_map *map, const struct projection *projection, bool is_parallel,
	vf point[3], const vf normal[3], struct lookup *lookup) {
	const vf(*rows)[4] = projection->rows;
	vf distance = is_parallel ? vf_splat(map->lift) : project(rows[3], point) * map->lift;
	unrolled (i, 3) {
		point[i] = vf_madd(normal[i], distance, point[i]);
	}
	vf scale = is_parallel ? vf_splat(1) : 1 / project(rows[3], point);
	vm is_inside = is_parallel ? vm_from_bits(ALL_LANES) : vf_less(vf_splat(0), scale);
	vi first[2];
	unrolled (i, 2) {
		vf wanted = project(rows[i], point) * scale - 1,
		   place = vf_clamp(wanted, 0, (float)map->size - 2.01f);
		is_inside &= vf_less(vf_abs(place - wanted), vf_splat(1));
		first[i] = vi_truncate(place);
		lookup->fractions[i] = place - vf_from(first[i]);
	}
	vi_store(lookup->corner, first[1] * map->stride + first[0]);
	vf depth = vf_max(project(rows[2], point) * scale, vf_splat(0));
	lookup->depth = vf_select(is_inside, depth, vf_splat(INFINITY));
}

INLINE void spline_weights(vf fraction, float sum, vf weights[3]) {
	weights[2] = 0.5f * fraction * fraction;
	weights[0] = weights[2] + (0.5f - fraction);
	weights[1] = sum - weights[0] - weights[2];
}

// Exactly 1 or 0 where all comparisons agree, so that it makes no difference whether the bounds told first.
INLINE vf find_light(const float *const rows[3], const struct lookup *lookup) {
	vf across[3], down[3], light = vf_splat(1);
	spline_weights(lookup->fractions[0], 1, across);
	spline_weights(lookup->fractions[1], 1 + 0x1p-18f, down);
	unrolled (row, 3) {
		const void *corners[LANES];
		unrolled (lane, LANES) {
			corners[lane] = rows[row] + (uint32_t)lookup->corner[lane];
		}
		vi depths[4];
		vi_gather_records(corners, 0, depths);
		vf hidden = vf_keep(vf_less(lookup->depth, (vf)depths[0]), across[0]) +
			vf_keep(vf_less(lookup->depth, (vf)depths[1]), across[1]) +
			vf_keep(vf_less(lookup->depth, (vf)depths[2]), across[2]);
		light = vf_madd(hidden, -down[row], light);
	}
	return vf_max(light, vf_splat(0));
}

// Lists the vectors that the beam lights, and returns their number.
static size_t find_lit(struct beam *restrict beam, size_t vectors, uint32_t *restrict lit) {
	for (size_t i = 0; !beam->has_strength && i < vectors; i++) {
		beam->strength[i] = vf_splat(1);
	}
	beam->has_strength = true;
	size_t count = 0;
	for (size_t i = 0; i < vectors; i++) {
		lit[count] = (uint32_t)i;
		count += vm_any(vf_less(vf_splat(0), beam->cosine[i] * beam->strength[i]));
	}
	return count;
}

INLINE void look_up(struct beam *restrict beam, const struct batch *batch, const struct gaze *gaze,
	const struct shadow_map *restrict map, bool is_parallel) {
	uint32_t lit[BATCH_VECTORS];
	size_t count = find_lit(beam, gaze->count, lit);
	struct projection projection;
	unrolled (i, 16) {
		projection.rows[i / 4][i % 4] = vf_splat(map->from_eye[i / 4][i % 4]);
	}
	const float *rows[3] = { map->depths, map->depths + map->stride, map->depths + (size_t)2 * map->stride };
	struct lookup lookups[BATCH_VECTORS];
	for (size_t k = 0; k < count; k++) {
		vf point[3], normal[3];
		batch_load(batch, ATTRIBUTE_POSITION, 3, (size_t)lit[k] * LANES, point);
		triples_load(&gaze->normal, lit[k], normal);
		locate(map, &projection, is_parallel, point, normal, &lookups[k]);
		__builtin_prefetch(rows[0] + lookups[k].corner[0]);
		__builtin_prefetch(rows[1] + lookups[k].corner[0]);
		__builtin_prefetch(rows[2] + lookups[k].corner[LANES - 1]);
	}
	for (size_t k = 0; k < count; k++) {
		beam->strength[lit[k]] *= find_light(rows, &lookups[k]);
	}
}

bool beam_shadow(
	struct beam *beam, const struct batch *batch, struct gaze *gaze, const struct shadow_map *map) {
	gaze_add_box(gaze, batch);
	enum box_verdict verdict = shadow_judge_box(map, gaze->middle, gaze->half_size);
	if (verdict != BOX_IN_DOUBT) {
		return verdict == BOX_LIT;
	}
	if (map->is_parallel) {
		look_up(beam, batch, gaze, map, true);
	} else {
		look_up(beam, batch, gaze, map, false);
	}
	return true;
}
