// Each loop here is short, because a CPU overlaps the long waits of only the few turns that it can see.
#include "raster/kernels/light.h"

#include "raster/kernels/beam.h"

// A highlight fainter than 2 to this power does not show.
static const float faintest_highlight = -12;

struct workings {
	bool reflects; // highlights follow the reflection vector
	float half_shininess;
	float least_square; // of the highlight's cosine, for it to show
	vf *matte[3], *gloss[3]; // where light is summed
	struct gaze gaze;
	struct beam beam;
	struct triples untinted[2];
};

struct ink {
	vf color[3];
	vf *sums[3];
};

INLINE struct ink mix_ink(const float light[3], const float material[3], vf *const sums[3]) {
	struct ink ink;
	unrolled (channel, 3) {
		ink.color[channel] = vf_splat(light[channel] * material[channel]);
		ink.sums[channel] = sums[channel];
	}
	return ink;
}

INLINE void add_ink(const struct ink *ink, size_t i, vf amount) {
	unrolled (channel, 3) {
		ink->sums[channel][i] = vf_madd(amount, ink->color[channel], ink->sums[channel][i]);
	}
}

// Keeps the square of the highlight's cosine, and lists the vectors that show some. Returns their number.
INLINE size_t find_highlights(
	const struct workings *work, bool reflects, vf *restrict squares, uint32_t *restrict lit) {
	const struct beam *beam = &work->beam;
	vf least_square = vf_splat(work->least_square);
	size_t count = 0;
	for (size_t i = 0, end = work->gaze.count; i < end; i++) {
		vf along, square;
		if (reflects) {
			along = vf_madd(beam->cosine[i] * 2, work->gaze.facing[i], -beam->viewer_cosine[i]);
			square = along * along;
		} else {
			square = half_cosine_square(&work->gaze, beam, i, &along);
		}
		vm shines = vf_less(vf_splat(0), vf_min(beam->cosine[i], along)) & vf_less(least_square, square);
		squares[i] = vf_keep(shines, vf_min(square, vf_splat(1)));
		lit[count] = (uint32_t)i;
		count += vm_any(shines);
	}
	return count;
}

INLINE void add_highlights(struct workings *work, struct ink ink, bool has_strength) {
	vf squares[BATCH_VECTORS], logarithms[BATCH_VECTORS], half_shininess = vf_splat(work->half_shininess);
	uint32_t lit[BATCH_VECTORS];
	size_t count = work->reflects ? find_highlights(work, true, squares, lit)
								  : find_highlights(work, false, squares, lit);
	for (size_t k = 0; k < count; k++) {
		logarithms[k] = log_2(squares[lit[k]]) * half_shininess;
	}
	for (size_t k = 0; k < count; k++) {
		size_t i = lit[k];
		vf highlight = exp_2(logarithms[k]);
		add_ink(&ink, i,
			vf_keep(vf_less(vf_splat(0), squares[i]),
				has_strength ? highlight * work->beam.strength[i] : highlight));
	}
}

INLINE void add_beam(
	struct workings *work, const struct lamp *lamp, const struct raster_back *side, bool has_strength) {
	const struct beam *beam = &work->beam;
	struct ink ink = mix_ink(lamp->diffuse, side->diffuse, work->matte);
	for (size_t i = 0, count = work->gaze.count; i < count; i++) {
		add_ink(&ink, i,
			vf_max(has_strength ? beam->cosine[i] * beam->strength[i] : beam->cosine[i], vf_splat(0)));
	}
	if (work->gaze.has_viewer) {
		add_highlights(work, mix_ink(lamp->specular, side->specular, work->gloss), has_strength);
	}
}

INLINE void add_lamp(struct workings *work, const struct batch *batch, const struct lamp *lamp,
	const struct raster_back *side, const struct shadow_map *shadow) {
	if (!beam_aim(&work->beam, batch, &work->gaze, lamp)) {
		return;
	}
	if (lamp->has_ambient) {
		struct ink ink = mix_ink(lamp->ambient, side->ambient, work->matte);
		for (size_t i = 0; i < work->gaze.count; i++) {
			add_ink(&ink, i, work->beam.strength[i]);
		}
	}
	if (shadow && !beam_shadow(&work->beam, batch, &work->gaze, shadow)) {
		return;
	}
	if (work->beam.has_strength) {
		add_beam(work, lamp, side, true);
	} else {
		add_beam(work, lamp, side, false);
	}
}

static void begin_highlights(
	struct workings *work, const struct batch *batch, const struct view *view, const struct recipe *recipe) {
	work->reflects = recipe->material->highlight == RASTER_HIGHLIGHT_REFLECTION;
	work->half_shininess = recipe->side.shininess > 0 ? recipe->side.shininess / 2 : 0;
	work->least_square =
		exp_2(vf_max(faintest_highlight / vf_splat(work->half_shininess), vf_splat(-100)))[0];
	gaze_add_viewer(&work->gaze, batch, view->source->environment.has_infinite_viewer);
}

INLINE void fill(vf *const sums[3], size_t count, const float color[3]) {
	vf *to[3] = { sums[0], sums[1], sums[2] };
	vf values[3] = { vf_splat(color[0]), vf_splat(color[1]), vf_splat(color[2]) };
	for (size_t i = 0; i < count; i++) {
		unrolled (channel, 3) {
			to[channel][i] = values[channel];
		}
	}
}

void light_batch(struct batch *batch, const struct view *view, const struct recipe *recipe) {
	const struct raster_back *side = &recipe->side;
	size_t count = batch->count;
	struct workings work;
	gaze_init(&work.gaze, batch);
	if (side_is_shiny(side)) {
		begin_highlights(&work, batch, view, recipe);
	}
	// The mesh's colours multiply only the matte sum. Without them, the two sums are one.
	bool tinted = recipe->has_colors;
	vf *colors[3];
	float unlit[3];
	unrolled (channel, 3) {
		colors[channel] = (vf *)batch->values[ATTRIBUTE_COLOR + channel];
		work.matte[channel] = tinted ? work.untinted[0].at[channel] : colors[channel];
		work.gloss[channel] = tinted ? work.untinted[1].at[channel] : colors[channel];
		unlit[channel] =
			side->ambient[channel] * view->lamps.ambient[channel] + (tinted ? 0 : side->emission[channel]);
	}
	fill(work.matte, count, unlit);
	fill(work.gloss, tinted ? count : 0, side->emission);
	for (size_t i = 0; i < view->lamps.count; i++) {
		add_lamp(&work, batch, &view->lamps.items[i], side, recipe_shadow(recipe, view, i));
	}
	for (size_t i = 0; tinted && i < count; i++) {
		unrolled (channel, 3) {
			colors[channel][i] =
				vf_madd(work.untinted[0].at[channel][i], colors[channel][i], work.untinted[1].at[channel][i]);
		}
	}
}
