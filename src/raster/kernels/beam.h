// How the viewer and one lamp stand to each place of a batch, which every lighting model starts from.
#pragma once

#include "raster/kernels/maths.h"
#include "raster/kernels/recipe.h"
#include "raster/view/affine.h"

struct gaze {
	size_t count; // of vectors
	bool has_viewer; // else it has only normals
	bool has_box;
	float4 middle, half_size; // of the box around the places
	struct triples normal, to_viewer;
	vf facing[BATCH_VECTORS]; // the cosine between them
};

// The cosines are between the way to the lamp and the normal, and the way to the viewer.
struct beam {
	bool has_strength; // else it is 1
	vf cosine[BATCH_VECTORS], viewer_cosine[BATCH_VECTORS], strength[BATCH_VECTORS];
};

// Takes the batch's normals.
void gaze_init(struct gaze *gaze, const struct batch *batch) PER_ISA(gaze_init);
// Adds a viewer at the origin, or else infinitely far along z.
void gaze_add_viewer(struct gaze *gaze, const struct batch *batch, bool is_infinite) PER_ISA(gaze_add_viewer);
// Adds the box, unless it has it already.
void gaze_add_box(struct gaze *gaze, const struct batch *batch) PER_ISA(gaze_add_box);

// Returns false if the lamp reaches none of the batch.
bool beam_aim(struct beam *beam, const struct batch *batch, struct gaze *gaze, const struct lamp *lamp)
	PER_ISA(beam_aim);
// Weakens it where the map has something nearer to the lamp. Returns false if that is plainly everywhere.
bool beam_shadow(struct beam *beam, const struct batch *batch, struct gaze *gaze,
	const struct shadow_map *map) PER_ISA(beam_shadow);

// Of a lamp, or NULL.
INLINE const struct shadow_map *recipe_shadow(
	const struct recipe *recipe, const struct view *view, size_t lamp) {
	return recipe->has_shadows && view->shadows[lamp].depths ? &view->shadows[lamp] : NULL;
}

INLINE vf dot_at(const struct triples *triples, size_t vector, const vf other[3]) {
	vf values[3];
	triples_load(triples, vector, values);
	return dot(values, other);
}

// The half vector is never formed: its dot products follow from those of its two parts. Gives the square of
// its cosine to the normal, and something of the cosine's sign.
INLINE vf half_cosine_square(const struct gaze *gaze, const struct beam *beam, size_t vector, vf *along) {
	*along = beam->cosine[vector] + gaze->facing[vector];
	return *along * *along / vf_madd(beam->viewer_cosine[vector], vf_splat(2), vf_splat(2));
}
