// Each loop here is short, because a CPU overlaps the long waits of only the few turns that it can see.
#include "raster/kernels/beam.h"

void gaze_init(struct gaze *restrict gaze, const struct batch *batch) {
	gaze->count = batch->count;
	gaze->has_viewer = false;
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

static bool aim_spot(
	struct beam *restrict beam, const struct batch *batch, const struct gaze *gaze, const struct lamp *lamp) {
	vf cosines[BATCH_VECTORS], most = vf_splat(0);
	aim_kind(beam, batch, gaze, lamp, RASTER_LIGHT_SPOT, cosines);
	size_t count = gaze->count;
	for (size_t i = 0; i < count; i++) {
		vf inside =
			vf_clamp(vf_madd(cosines[i], vf_splat(lamp->edge_slope), vf_splat(lamp->edge_offset)), 0, 1);
		beam->strength[i] *= inside * inside;
		most = vf_max(inside, most);
	}
	bool reaches = vm_any(vf_less(vf_splat(0), most));
	for (size_t i = 0; reaches && lamp->exponent > 0 && i < count; i++) {
		beam->strength[i] *= raise_to(cosines[i], lamp->exponent);
	}
	return reaches;
}

bool beam_aim(
	struct beam *beam, const struct batch *batch, const struct gaze *gaze, const struct lamp *lamp) {
	beam->has_strength = lamp->is_local;
	if (lamp->is_spot) {
		return aim_spot(beam, batch, gaze, lamp);
	}
	if (lamp->is_local) {
		aim_kind(beam, batch, gaze, lamp, RASTER_LIGHT_POINT, NULL);
	} else {
		aim_kind(beam, batch, gaze, lamp, RASTER_LIGHT_DIRECTIONAL, NULL);
	}
	return true;
}
