#include "raster/kernels/sample.h"

#include "raster/texture.h"

enum { FRACTION_BITS = LEVEL_BITS, TEXEL = 1 << FRACTION_BITS };

struct level {
	vf width, height; // in 1/TEXEL
	vi origin;
};

INLINE struct level level_from(vi size, vi origin) {
	return (struct level){ vf_from((size & 0xffff) << FRACTION_BITS), vf_from(size >> 16 << FRACTION_BITS),
		origin };
}

// To 0..1, whatever the coordinate is: that keeps every address inside the texture.
INLINE vf wrap(vf coordinate, enum raster_wrap mode) {
	if (mode == RASTER_WRAP_REPEAT) {
		coordinate = vf_fold(coordinate, false);
	} else if (mode == RASTER_WRAP_MIRROR) {
		coordinate = vf_fold(coordinate, true);
	}
	return vf_clamp(coordinate, 0, 1);
}

INLINE void load_uv(const struct batch *batch, size_t vector, enum raster_wrap mode, vf uv[2]) {
	batch_load(batch, ATTRIBUTE_UV, 2, vector * LANES, uv);
	uv[0] = wrap(uv[0], mode);
	uv[1] = wrap(uv[1], mode);
}

INLINE vs fraction_of(vi fixed) {
	return vs_twice(fixed & (TEXEL - 1));
}

// Texel centres are half a texel in, and the border adds a whole one.
INLINE void locate(const vf uv[2], struct level level, int32_t stride, struct footprint *footprint) {
	vi x = vi_truncate(uv[0] * level.width) + TEXEL / 2, y = vi_truncate(uv[1] * level.height) + TEXEL / 2;
	vi_store(footprint->corner, (y >> FRACTION_BITS) * stride + (x >> FRACTION_BITS) + level.origin);
	footprint->across = fraction_of(x);
	footprint->down = fraction_of(y);
}

static void plan_nearest(
	const struct batch *batch, const struct raster_texture *texture, struct sample_plan *restrict plan) {
	float width = (float)texture_width(texture, 0), height = (float)texture_height(texture, 0);
	for (int i = 0; i < batch->count; i++) {
		vf uv[2];
		load_uv(batch, i, texture->wrap[0], uv);
		vi x = vi_truncate(vf_min(uv[0] * width, vf_splat(width - 1))),
		   y = vi_truncate(vf_min(uv[1] * height, vf_splat(height - 1)));
		vi_store(plan->fine[i].corner, (y + 1) * texture->stride + x + 1);
	}
}

// `base` is the finer level of every place, or -1 if they differ.
INLINE void plan_as(const struct batch *batch, const struct raster_texture *texture, int base,
	bool two_levels, struct sample_plan *restrict plan) {
	struct level fine, coarse;
	if (base >= 0) {
		fine = level_from(vi_splat(texture->sizes[base]), vi_splat(texture->origins[base]));
		coarse = level_from(vi_splat(texture->sizes[base + 1]), vi_splat(texture->origins[base + 1]));
	}
	int32_t stride = texture->stride;
	enum raster_wrap mode = texture->wrap[0];
	for (size_t i = 0, count = batch->count; i < count; i++) {
		vf uv[2];
		load_uv(batch, i, mode, uv);
		vi level = vi_load(batch->mip_level + i * LANES);
		if (base < 0) {
			vi whole = level >> LEVEL_BITS;
			fine = level_from(vi_lookup(texture->sizes, whole), vi_lookup(texture->origins, whole));
			coarse = level_from(vi_lookup(texture->sizes, whole + 1), vi_lookup(texture->origins, whole + 1));
		}
		locate(uv, fine, stride, &plan->fine[i]);
		if (two_levels) {
			locate(uv, coarse, stride, &plan->coarse[i]);
			plan->coarseness[i] = fraction_of(level);
		}
	}
}

static void find_level_range(const struct batch *batch, int *least, int *greatest) {
	vi lows = vi_load(batch->mip_level), highs = lows;
	for (int i = 1; i < batch->count; i++) {
		lows = vi_min(lows, vi_load(batch->mip_level + i * LANES));
		highs = vi_max(highs, vi_load(batch->mip_level + i * LANES));
	}
	float low, high;
	vf_range(vf_from(lows), vf_from(highs), &low, &high);
	*least = (int)low;
	*greatest = (int)high;
}

void sample_plan(const struct batch *batch, const struct raster_texture *texture, struct sample_plan *plan) {
	int least = 0, greatest = 0;
	if (texture->level_count > 1) {
		find_level_range(batch, &least, &greatest);
	}
	plan->texture = texture;
	plan->count = batch->count;
	unsigned base = least >> LEVEL_BITS;
	plan->two_levels = greatest > (int)base << LEVEL_BITS;
	if (texture->shrinks_nearest) {
		plan_nearest(batch, texture, plan);
	} else if (!plan->two_levels) {
		plan_as(batch, texture, base % MAX_LEVELS, false, plan);
	} else if (greatest >> LEVEL_BITS == (int)base) {
		plan_as(batch, texture, base % MAX_LEVELS, true, plan);
	} else {
		plan_as(batch, texture, -1, true, plan);
	}
}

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
	const struct tints *tints, struct channels *restrict coarse, int32_t *restrict colors,
	enum filter_step step) {
	const uint32_t *texels = plan->texture->texels, *below = row_below(plan->texture);
	const struct footprint *footprints = step == FILTER_COARSE ? plan->coarse : plan->fine;
	// Where the next plan has nothing to match, this one is prefetched again, which does no harm.
	bool matches = next->texture == plan->texture && (step != FILTER_COARSE || next->two_levels);
	const struct footprint *ahead = !matches ? footprints : step == FILTER_COARSE ? next->coarse : next->fine;
	for (size_t i = 0, count = plan->count, next_count = next->count; i < count; i++) {
		if (i < next_count) {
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
		texel.blue_red = vs_scale(texel.blue_red, (vs)vf_load(tints->halves[0] + i * LANES));
		texel.green_alpha = vs_scale(texel.green_alpha, (vs)vf_load(tints->halves[1] + i * LANES));
		vi_store(colors + i * LANES, channels_pack(texel));
	}
}

void sample_filter(const struct sample_plan *plan, const struct sample_plan *next, const struct tints *tints,
	int32_t *colors) {
	struct channels coarse[BATCH_VECTORS];
	if (next->texture != plan->texture) {
		sample_prefetch(next);
	}
	if (plan->texture->shrinks_nearest) {
		filter_as(plan, next, tints, coarse, colors, FILTER_NEAREST);
	} else if (plan->two_levels) {
		filter_as(plan, next, tints, coarse, colors, FILTER_COARSE);
		filter_as(plan, next, tints, coarse, colors, FILTER_FINE);
	} else {
		filter_as(plan, next, tints, coarse, colors, FILTER_ONE_LEVEL);
	}
}
