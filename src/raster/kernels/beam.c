// Each loop here is short, because a CPU overlaps the long waits of only the few turns that it can see.
#include "raster/kernels/beam.h"

void gaze_init(struct gaze *restrict gaze, const struct batch *batch) {
	gaze->count = batch->count;
	gaze->has_viewer = gaze->has_box = false;
	for (size_t i = 0, count = gaze->count; i < count; i++) {
		vf normal[3];
		batch_load(batch, ATTRIBUTE_NORMAL, 3, i * LANES, normal);
		normalize(normal);
		triples_store(&gaze->normal, i, normal);
	}
}

void gaze_add_viewer(struct gaze *restrict gaze, const struct batch *batch, bool is_infinite) {
	gaze->has_viewer = true;
	size_t count = gaze->count;
	for (size_t i = 0; is_infinite && i < count; i++) {
		triples_store(&gaze->to_viewer, i, (vf[]){ vf_splat(0), vf_splat(0), vf_splat(1) });
		gaze->facing[i] = gaze->normal.at[2][i];
	}
	for (size_t i = 0; !is_infinite && i < count; i++) {
		vf way[3];
		batch_load(batch, ATTRIBUTE_POSITION, 3, i * LANES, way);
		stretch(way, -vf_rsqrt(dot(way, way)));
		triples_store(&gaze->to_viewer, i, way);
		gaze->facing[i] = dot_at(&gaze->normal, i, way);
	}
}

void gaze_add_box(struct gaze *restrict gaze, const struct batch *batch) {
	if (gaze->has_box) {
		return;
	}
	vf lows[3], highs[3];
	unrolled (axis, 3) {
		lows[axis] = vf_splat(INFINITY);
		highs[axis] = vf_splat(-INFINITY);
	}
	for (size_t i = 0, count = gaze->count; i < count; i++) {
		vf place[3];
		batch_load(batch, ATTRIBUTE_POSITION, 3, i * LANES, place);
		unrolled (axis, 3) {
			lows[axis] = vf_min(place[axis], lows[axis]);
			highs[axis] = vf_max(place[axis], highs[axis]);
		}
	}
	float low[3], high[3];
	unrolled (axis, 3) {
		vf_range(lows[axis], highs[axis], &low[axis], &high[axis]);
	}
	gaze->middle = (float4_of(high) + float4_of(low)) / 2;
	gaze->half_size = (float4_of(high) - float4_of(low)) / 2;
	gaze->has_box = true;
}

INLINE void aim_as(struct beam *restrict beam, const struct batch *batch, const struct gaze *gaze,
	const struct lamp *restrict lamp, enum raster_light_kind kind, bool has_viewer,
	vf *restrict axis_cosines) {
	bool is_local = kind != RASTER_LIGHT_DIRECTIONAL;
	for (size_t i = 0, count = gaze->count; i < count; i++) {
		vf to_lamp[3], nearness = vf_splat(1);
		unrolled (axis, 3) {
			to_lamp[axis] = vf_splat(lamp->vector[axis]);
			to_lamp[axis] -=
				is_local ? vf_load(batch->values[ATTRIBUTE_POSITION + axis] + i * LANES) : (vf){ 0 };
		}
		if (is_local) {
			vf square = dot(to_lamp, to_lamp);
			nearness = vf_rsqrt(square);
			beam->strength[i] = 1 /
				vf_madd(square,
					vf_madd(nearness, vf_splat(lamp->attenuation[1]), vf_splat(lamp->attenuation[2])),
					vf_splat(lamp->attenuation[0]));
		}
		beam->cosine[i] = dot_at(&gaze->normal, i, to_lamp) * nearness;
		if (has_viewer) {
			beam->viewer_cosine[i] = dot_at(&gaze->to_viewer, i, to_lamp) * nearness;
		}
		if (kind == RASTER_LIGHT_SPOT) {
			axis_cosines[i] = dot_floats(to_lamp, lamp->axis) * nearness;
		}
	}
}

INLINE void aim_kind(struct beam *beam, const struct batch *batch, const struct gaze *gaze,
	const struct lamp *lamp, enum raster_light_kind kind, vf *axis_cosines) {
	if (gaze->has_viewer) {
		aim_as(beam, batch, gaze, lamp, kind, true, axis_cosines);
	} else {
		aim_as(beam, batch, gaze, lamp, kind, false, axis_cosines);
	}
}

// By the ball around the gaze's box, and the plane that touches the cone on its side.
static bool misses_cone(const struct gaze *gaze, const struct lamp *lamp) {
	float4 to_lamp = float4_of(lamp->vector) - gaze->middle, axis = float4_of(lamp->axis);
	float along = float4_dot(to_lamp, axis);
	float4 across = to_lamp - axis * along;
	float gap = sqrtf(float4_dot(across, across)) * lamp->cone_cosine - along * lamp->cone_sine;
	return gap > 0 && gap * gap > float4_dot(gaze->half_size, gaze->half_size);
}

// Returns false if all is outside the cone.
INLINE bool fade_spot(struct beam *restrict beam, size_t count, const vf *cosines,
	const struct lamp *restrict lamp, unsigned whole_exponent) {
	vf most = vf_splat(0);
	for (size_t i = 0; i < count; i++) {
		vf inside =
			vf_clamp(vf_madd(cosines[i], vf_splat(lamp->edge_slope), vf_splat(lamp->edge_offset)), 0, 1);
		vf strength = beam->strength[i] * inside * inside;
		beam->strength[i] = whole_exponent
			? times_power(strength, vf_max(cosines[i], vf_splat(lamp->least_cosine)), whole_exponent)
			: strength;
		most = vf_max(inside, most);
	}
	return vm_any(vf_less(vf_splat(0), most));
}

static bool aim_spot(struct beam *restrict beam, const struct batch *batch, const struct gaze *gaze,
	const struct lamp *restrict lamp) {
	vf cosines[BATCH_VECTORS];
	aim_kind(beam, batch, gaze, lamp, RASTER_LIGHT_SPOT, cosines);
	size_t count = gaze->count;
	if (lamp->whole_exponent) {
		return fade_spot(beam, count, cosines, lamp, lamp->whole_exponent);
	}
	bool reaches = fade_spot(beam, count, cosines, lamp, 0);
	for (size_t i = 0; reaches && lamp->exponent > 0 && i < count; i++) {
		beam->strength[i] *= raise_to(cosines[i], lamp->exponent);
	}
	return reaches;
}

bool beam_aim(struct beam *beam, const struct batch *batch, struct gaze *gaze, const struct lamp *lamp) {
	beam->has_strength = lamp->is_local;
	if (lamp->is_spot) {
		gaze_add_box(gaze, batch);
		return !misses_cone(gaze, lamp) && aim_spot(beam, batch, gaze, lamp);
	}
	if (lamp->is_local) {
		aim_kind(beam, batch, gaze, lamp, RASTER_LIGHT_POINT, NULL);
	} else {
		aim_kind(beam, batch, gaze, lamp, RASTER_LIGHT_DIRECTIONAL, NULL);
	}
	return true;
}
