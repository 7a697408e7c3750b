// Reads shadow maps: three by three comparisons, weighed by a quadratic B-spline, which hides the texels.
#include "raster/kernels/beam.h"

// A place is lifted off its surface by this many texels, which is just past the furthest one that it reads.
// A flat surface then never shades itself, however it slopes.
static const float lift = 2.25f;

// The longer side of a texel, at a w of 1.
static float find_texel_size(const struct shadow_map *map) {
	const float *forward = map->from_eye[3];
	float least_square = INFINITY;
	for (int axis = 0; axis < 2; axis++) {
		const float *row = map->from_eye[axis];
		float square = 0, along = 0, forward_square = 0;
		for (int i = 0; i < 3; i++) {
			square += row[i] * row[i];
			along += row[i] * forward[i];
			forward_square += forward[i] * forward[i];
		}
		square -= forward_square > 0 ? along * along / forward_square : 0;
		least_square = MIN(least_square, square);
	}
	return 1 / sqrtf(least_square);
}

struct lookup {
	int32_t corner[LANES];
	vf fractions[2], depth;
};

INLINE vf project(const float row[4], const vf point[3]) {
	return vf_madd(point[0], vf_splat(row[0]),
		vf_madd(point[1], vf_splat(row[1]), vf_madd(point[2], vf_splat(row[2]), vf_splat(row[3]))));
}

// Nothing shades what is outside the map.
INLINE void locate(
	const struct shadow_map *map, vf point[3], const vf normal[3], float height, struct lookup *lookup) {
	vf distance = project(map->from_eye[3], point) * height;
	unrolled (i, 3) {
		point[i] = vf_madd(normal[i], distance, point[i]);
	}
	vf scale = 1 / project(map->from_eye[3], point), middle = vf_splat((float)map->size / 2);
	vm is_inside = vf_less(vf_splat(0), scale);
	vi first[2];
	unrolled (i, 2) {
		vf place = project(map->from_eye[i], point) * scale;
		is_inside &= vf_less(vf_abs(place - middle), middle);
		place = vf_clamp(place - 1, 0, (float)map->size - 2.01f);
		first[i] = vi_truncate(place);
		lookup->fractions[i] = place - vf_from(first[i]);
	}
	vi_store(lookup->corner, first[1] * map->stride + first[0]);
	vf depth = vf_max(project(map->from_eye[2], point) * scale, vf_splat(0));
	lookup->depth = vf_select(is_inside, depth, vf_splat(INFINITY));
}

INLINE void spline_weights(vf fraction, vf weights[3]) {
	weights[2] = 0.5f * fraction * fraction;
	weights[0] = weights[2] + (0.5f - fraction);
	weights[1] = 1 - weights[0] - weights[2];
}

INLINE vf find_light(const struct shadow_map *map, const struct lookup *lookup) {
	const void *corners[LANES];
	unrolled (lane, LANES) {
		corners[lane] = map->depths + lookup->corner[lane];
	}
	vf across[3], down[3], light = vf_splat(1);
	spline_weights(lookup->fractions[0], across);
	spline_weights(lookup->fractions[1], down);
	unrolled (row, 3) {
		vi depths[4];
		vi_gather_records(corners, (size_t)row * map->stride * sizeof(float), depths);
		vf hidden = vf_keep(vf_less(lookup->depth, (vf)depths[0]), across[0]) +
			vf_keep(vf_less(lookup->depth, (vf)depths[1]), across[1]) +
			vf_keep(vf_less(lookup->depth, (vf)depths[2]), across[2]);
		light = vf_madd(hidden, -down[row], light);
	}
	return light;
}

void beam_shadow(struct beam *restrict beam, const struct batch *batch, const struct gaze *gaze,
	const struct shadow_map *restrict map) {
	if (map->size < 3) {
		return;
	}
	float height = lift * find_texel_size(map);
	struct lookup lookups[BATCH_VECTORS];
	uint32_t lit[BATCH_VECTORS];
	size_t count = 0;
	for (size_t i = 0; i < gaze->count; i++) {
		beam->strength[i] = beam->has_strength ? beam->strength[i] : vf_splat(1);
		lit[count] = (uint32_t)i;
		count += vm_any(vf_less(vf_splat(0), beam->cosine[i] * beam->strength[i]));
	}
	beam->has_strength = true;
	for (size_t k = 0; k < count; k++) {
		vf point[3], normal[3];
		batch_load(batch, ATTRIBUTE_POSITION, 3, (size_t)lit[k] * LANES, point);
		triples_load(&gaze->normal, lit[k], normal);
		locate(map, point, normal, height, &lookups[k]);
		__builtin_prefetch(map->depths + lookups[k].corner[0] + map->stride);
	}
	for (size_t k = 0; k < count; k++) {
		beam->strength[lit[k]] *= find_light(map, &lookups[k]);
	}
}
