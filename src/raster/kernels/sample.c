#include "raster/kernels/sample.h"

INLINE struct channels filter_row(const uint32_t *texels, const struct footprint *footprint) {
	vi left, right;
	vi_gather_pairs(texels, footprint->corner, &left, &right);
	return channels_lerp(channels_unpack(left), channels_unpack(right), footprint->across);
}

INLINE struct channels filter(
	const uint32_t *texels, const uint32_t *below, const struct footprint *footprint) {
	return channels_lerp(filter_row(texels, footprint), filter_row(below, footprint), footprint->down);
}

// Hides where a pointer came from, or the compiler would add the stride again for every texel.
INLINE const uint32_t *row_below(const struct raster_texture *texture) {
	const uint32_t *below = texture->texels + texture->stride;
	__asm__("" : "+r"(below));
	return below;
}

// Neighbouring places share cache lines, so those at the ends of a block's rows find nearly all.
INLINE void prefetch_vector(
	const uint32_t *texels, const uint32_t *below, const struct footprint *footprint) {
	unrolled (row, QUADS) {
		__builtin_prefetch(texels + footprint->corner[4 * row]);
		__builtin_prefetch(below + footprint->corner[4 * row + 3]);
	}
}

void sample_prefetch(const struct sample_plan *plan) {
	const uint32_t *texels = plan->texture->texels, *below = row_below(plan->texture);
	for (size_t i = 0; i < plan->count; i++) {
		prefetch_vector(texels, below, &plan->fine[i]);
		prefetch_vector(texels, below, plan->two_levels ? &plan->coarse[i] : &plan->fine[i]);
	}
}

enum filter_step {
	FILTER_NEAREST,
	FILTER_ONE_LEVEL,
	FILTER_COARSE, // comes first, and leaves its texels in `coarse`
	FILTER_FINE,
};

INLINE void filter_as(const struct sample_plan *plan, const struct sample_plan *next,
	const struct tints *tints, bool is_tinted, struct channels *restrict coarse, int32_t *restrict colors,
	enum filter_step step) {
	const uint32_t *texels = plan->texture->texels, *below = row_below(plan->texture);
	const struct footprint *footprints = step == FILTER_COARSE ? plan->coarse : plan->fine;
	// Where the next plan has nothing to match, this one is prefetched again, which does no harm.
	bool matches = next->texture == plan->texture && (step != FILTER_COARSE || next->two_levels);
	const struct footprint *ahead = !matches ? footprints : step == FILTER_COARSE ? next->coarse : next->fine;
	for (size_t i = 0, count = plan->count, next_count = next->count; i < count; i++) {
		if (is_tinted && i < next_count) {
			prefetch_vector(texels, below, &ahead[i]);
		}
		struct channels texel;
		if (step == FILTER_NEAREST) {
			vi nearest, unused;
			vi_gather_pairs(texels, footprints[i].corner, &nearest, &unused);
			texel = channels_unpack(nearest);
		} else {
			texel = filter(texels, below, &footprints[i]);
		}
		if (step == FILTER_COARSE) {
			coarse[i] = texel;
			continue;
		}
		if (step == FILTER_FINE) {
			texel = channels_lerp(texel, coarse[i], plan->coarseness[i]);
		}
		if (is_tinted) {
			texel.blue_red = vs_scale(texel.blue_red, (vs)vf_load(tints->halves[0] + i * LANES));
			texel.green_alpha = vs_scale(texel.green_alpha, (vs)vf_load(tints->halves[1] + i * LANES));
		}
		vi_store(colors + i * LANES, channels_pack(texel));
	}
}

INLINE void filter_plan(const struct sample_plan *plan, const struct sample_plan *next,
	const struct tints *tints, bool is_tinted, int32_t *colors) {
	struct channels coarse[BATCH_VECTORS];
	if (plan->is_nearest) {
		filter_as(plan, next, tints, is_tinted, coarse, colors, FILTER_NEAREST);
	} else if (plan->two_levels) {
		filter_as(plan, next, tints, is_tinted, coarse, colors, FILTER_COARSE);
		filter_as(plan, next, tints, is_tinted, coarse, colors, FILTER_FINE);
	} else {
		filter_as(plan, next, tints, is_tinted, coarse, colors, FILTER_ONE_LEVEL);
	}
}

void sample_filter(const struct sample_plan *plan, const struct sample_plan *next, const struct tints *tints,
	int32_t *colors) {
	if (next->texture != plan->texture) {
		sample_prefetch(next);
	}
	filter_plan(plan, next, tints, true, colors);
}

static void fetch_texels(const struct sample_plan *plan, int32_t *texels) {
	sample_prefetch(plan);
	filter_plan(plan, plan, NULL, false, texels);
}

static void sample_volume(const struct batch *batch, const struct sample_plan *levels, int32_t *texels) {
	struct sample_plan slices;
	plan_slices(batch, levels, false, &slices);
	fetch_texels(&slices, texels);
	if (!levels->two_levels) {
		return;
	}
	ALIGNED int32_t coarse[BATCH_ROOM];
	plan_slices(batch, levels, true, &slices);
	fetch_texels(&slices, coarse);
	for (size_t i = 0; i < levels->count; i++) {
		vi_store(texels + i * LANES,
			pixels_lerp(vi_load(texels + i * LANES), vi_load(coarse + i * LANES), levels->coarseness[i]));
	}
}

static void divide_by_alpha(int32_t *texels, size_t count) {
	for (size_t at = 0; at < count * LANES; at += LANES) {
		vf rgba[4];
		pixels_to_floats(vi_load(texels + at), rgba);
		vf scale = 1 / vf_max(rgba[3], vf_splat(1.0f / 255));
		vi_store(texels + at,
			channels_pack(channels_quantize(
				(vf[]){ rgba[0] * scale, rgba[1] * scale, rgba[2] * scale, rgba[3] }, 255)));
	}
}

void sample_now(struct batch *batch, const struct raster_texture *texture, int32_t *texels) {
	struct sample_plan plan;
	plan_samples(batch, texture, &plan);
	if (texture->depth > 1) {
		sample_volume(batch, &plan, texels);
	} else {
		fetch_texels(&plan, texels);
	}
	if (texture->is_premultiplied) {
		divide_by_alpha(texels, plan.count);
	}
}
