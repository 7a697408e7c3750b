#include "raster/kernels/footprint.h"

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

INLINE void load_uv(const struct batch *batch, size_t vector, const enum raster_wrap modes[2], vf uv[2]) {
	batch_load(batch, ATTRIBUTE_UV, 2, vector * LANES, uv);
	uv[0] = wrap(uv[0], modes[0]);
	uv[1] = wrap(uv[1], modes[1]);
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
		load_uv(batch, i, texture->wrap, uv);
		vi x = vi_truncate(vf_min(uv[0] * width, vf_splat(width - 1))),
		   y = vi_truncate(vf_min(uv[1] * height, vf_splat(height - 1)));
		vi_store(plan->fine[i].corner, (y + 1) * texture->stride + x + 1);
	}
}

// `base` is the finer level of every place, or -1 if they differ.
INLINE void plan_wrapped(const struct batch *batch, const struct raster_texture *texture, int base,
	bool two_levels, const enum raster_wrap modes[2], struct sample_plan *restrict plan) {
	struct level fine, coarse;
	if (base >= 0) {
		fine = level_from(vi_splat(texture->sizes[base]), vi_splat(texture->origins[base]));
		coarse = level_from(vi_splat(texture->sizes[base + 1]), vi_splat(texture->origins[base + 1]));
	}
	int32_t stride = texture->stride;
	for (size_t i = 0, count = batch->count; i < count; i++) {
		vf uv[2];
		load_uv(batch, i, modes, uv);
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

INLINE void plan_as(const struct batch *batch, const struct raster_texture *texture, int base,
	bool two_levels, struct sample_plan *plan) {
	enum raster_wrap u = texture->wrap[0], v = texture->wrap[1];
	if (u == RASTER_WRAP_REPEAT && v == RASTER_WRAP_REPEAT) {
		plan_wrapped(batch, texture, base, two_levels,
			(enum raster_wrap[2]){ RASTER_WRAP_REPEAT, RASTER_WRAP_REPEAT }, plan);
	} else if (u == RASTER_WRAP_CLAMP && v == RASTER_WRAP_CLAMP) {
		plan_wrapped(batch, texture, base, two_levels,
			(enum raster_wrap[2]){ RASTER_WRAP_CLAMP, RASTER_WRAP_CLAMP }, plan);
	} else {
		plan_wrapped(batch, texture, base, two_levels, (enum raster_wrap[2]){ u, v }, plan);
	}
}

static void find_level_range(const struct batch *batch, int *least, int *greatest) {
	vi lows = vi_load(batch->mip_level), highs = lows;
	for (size_t i = 1, count = batch->count; i < count; i++) {
		lows = vi_min(lows, vi_load(batch->mip_level + i * LANES));
		highs = vi_max(highs, vi_load(batch->mip_level + i * LANES));
	}
	float low, high;
	vf_range(vf_from(lows), vf_from(highs), &low, &high);
	*least = (int)low;
	*greatest = (int)high;
}

static void plan_linear(
	const struct batch *batch, const struct raster_texture *texture, struct sample_plan *plan) {
	int least = 0, greatest = 0;
	if (texture->level_count > 1) {
		find_level_range(batch, &least, &greatest);
	}
	unsigned base = least >> LEVEL_BITS;
	bool one_base = greatest >> LEVEL_BITS == (int)base;
	plan->two_levels = texture->blends_levels && greatest > (int)base << LEVEL_BITS;
	if (one_base && plan->two_levels) {
		plan_as(batch, texture, base % MAX_LEVELS, true, plan);
	} else if (one_base) {
		plan_as(batch, texture, base % MAX_LEVELS, false, plan);
	} else if (plan->two_levels) {
		plan_as(batch, texture, -1, true, plan);
	} else {
		plan_as(batch, texture, -1, false, plan);
	}
}

// Notes the places that take the nearest texel, and leaves each with the level that it reads.
static void choose_filters(
	struct batch *batch, const struct raster_texture *texture, struct sample_plan *plan) {
	vm shrinks = vm_from_bits(texture->shrinks_nearest ? ALL_LANES : 0),
	   enlarges = vm_from_bits(texture->enlarges_nearest ? ALL_LANES : 0);
	int half = texture->blends_levels ? 0 : TEXEL / 2 - 1, kept = texture->blends_levels ? -1 : -TEXEL;
	int last = (texture->level_count - 1) << LEVEL_BITS;
	for (int i = 0; i < batch->count; i++) {
		vi level = texture->needs_level ? vi_load(batch->mip_level + i * LANES) : vi_splat(0);
		vm is_small = vi_less(vi_splat(0), level);
		plan->takes_nearest[i] = (is_small & shrinks) | (~is_small & enlarges);
		vi_store(batch->mip_level + i * LANES, vi_min((level + half) & kept, vi_splat(last)));
	}
}

// To none or all, in the lanes of the mask.
INLINE vs snap(vs fraction, vm mask) {
	return (vs)vi_select(mask, (vi)((vus)((vs)((vus)fraction << 1) >> 15) >> 1), (vi)fraction);
}

static void snap_footprints(struct footprint *footprints, const struct sample_plan *plan) {
	for (size_t i = 0; i < plan->count; i++) {
		footprints[i].across = snap(footprints[i].across, plan->takes_nearest[i]);
		footprints[i].down = snap(footprints[i].down, plan->takes_nearest[i]);
	}
}

static void move_to_nearest(struct sample_plan *plan) {
	int32_t stride = plan->texture->stride;
	for (struct footprint *at = plan->fine; at < plan->fine + plan->count; at++) {
		vi_store(at->corner, vi_load(at->corner) + ((vi)at->across >> 30) + (-((vi)at->down >> 30) & stride));
	}
}

void plan_samples(struct batch *batch, const struct raster_texture *texture, struct sample_plan *plan) {
	bool any_nearest = texture->shrinks_nearest || texture->enlarges_nearest;
	bool only_nearest = texture->shrinks_nearest && texture->enlarges_nearest && texture->depth == 1;
	plan->texture = texture;
	plan->count = batch->count;
	plan->two_levels = false;
	plan->is_nearest = only_nearest && !texture->needs_level;
	if (plan->is_nearest) {
		plan_nearest(batch, texture, plan);
		return;
	}
	if (any_nearest || (texture->needs_level && !texture->blends_levels) || texture->depth > 1) {
		choose_filters(batch, texture, plan);
	}
	plan_linear(batch, texture, plan);
	plan->is_nearest = only_nearest && !plan->two_levels;
	if (plan->is_nearest) {
		move_to_nearest(plan);
	} else if (any_nearest) {
		snap_footprints(plan->fine, plan);
		if (plan->two_levels) {
			snap_footprints(plan->coarse, plan);
		}
	}
}

void plan_slices(const struct batch *batch, const struct sample_plan *levels, bool coarser,
	struct sample_plan *restrict slices) {
	const struct raster_texture *texture = slices->texture = levels->texture;
	slices->count = levels->count;
	slices->two_levels = true;
	slices->is_nearest = false;
	bool repeats = texture->wrap[2] == RASTER_WRAP_REPEAT;
	for (size_t i = 0; i < levels->count; i++) {
		vi level = (vi_load(batch->mip_level + i * LANES) >> LEVEL_BITS) + (int)coarser;
		vi depth = vi_max(texture->depth >> level, vi_splat(1)), last = depth - 1, zero = vi_splat(0);
		vf w = wrap(vf_load(batch->values[ATTRIBUTE_W] + i * LANES), texture->wrap[2]);
		vi z = vi_truncate(w * vf_from(depth << FRACTION_BITS)) - TEXEL / 2;
		vi near = z >> FRACTION_BITS, far = near + 1;
		near = vi_select(vi_less(near, zero), repeats ? last : zero, near);
		far = vi_select(vi_less(last, far), repeats ? zero : last, far);
		slices->fine[i] = slices->coarse[i] = coarser ? levels->coarse[i] : levels->fine[i];
		vi corner = vi_load(slices->fine[i].corner);
		vi_store(slices->fine[i].corner, corner + near * texture->slice_stride);
		vi_store(slices->coarse[i].corner, corner + far * texture->slice_stride);
		slices->coarseness[i] = snap(fraction_of(z), levels->takes_nearest[i]);
	}
}
