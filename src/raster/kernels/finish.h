// What a PBR material is like at each place of a batch, once its maps are read.
#pragma once

#include "raster/kernels/beam.h"
#include "raster/kernels/interpolate.h"

// The base or the clear coat, in linear light.
struct finish {
	struct gaze gaze;
	struct triples diffuse, specular; // the second is the reflectance head on
	vf grazing[BATCH_VECTORS]; // the reflectance edge on
	vf roughness[BATCH_VECTORS];
	bool has_sheen;
	vf sheen_color[3];
	float sheen_roughness;
	vf sheen_albedo[BATCH_VECTORS]; // for a white sheen
};

struct pbr_batch {
	struct finish finish;
	struct triples emission;
	vf occlusion[BATCH_VECTORS];
	vf alpha[BATCH_VECTORS];
	vf clearness[BATCH_VECTORS]; // if the material transmits: how much shows through
};

// Needs the batch's normals, positions and colours.
void finish_base(struct pbr_batch *pbr, struct tile *tile, const struct recipe *recipe,
	const struct fragments *fragments) PER_ISA(finish_base);
// Turns a base into the clear coat over it, which is smooth where the base has a normal map.
void finish_coat(struct finish *finish, const struct batch *batch, const struct view *view,
	const struct raster_pbr *material) PER_ISA(finish_coat);

// Schlick's: how far reflectance has gone from its value head on to its value edge on.
INLINE vf fresnel_share(vf cosine) {
	vf rest = vf_clamp(1 - cosine, 0, 1), square = rest * rest;
	return square * square * rest;
}

// Towards the viewer, of green light.
INLINE vf finish_reflectance(const struct finish *finish, size_t vector) {
	return mix(
		finish->specular.at[1][vector], finish->grazing[vector], fresnel_share(finish->gaze.facing[vector]));
}
