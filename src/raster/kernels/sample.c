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
		coordinate -= vf_floor(coordinate);
	} else if (mode == RASTER_WRAP_MIRROR) {
		coordinate = vf_abs(coordinate - 2 * vf_floor(coordinate * 0.5f + 0.5f));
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
		load_uv(batch, i, texture->wrap, uv);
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
	enum raster_wrap mode = texture->wrap;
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

// Neighbouring places share cache lines, so the first and last of every eight find nearly all.
INLINE void prefetch(const struct raster_texture *texture, const struct footprint *footprints, size_t count) {
	const uint32_t *texels = texture->texels, *below = texels + texture->stride;
	for (size_t at = 0; at + 7 < count * LANES; at += 8) {
		__builtin_prefetch(texels + footprints[at / LANES].corner[at % LANES]);
		__builtin_prefetch(below + footprints[(at + 7) / LANES].corner[(at + 7) % LANES]);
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
	unsigned base = least >> LEVEL_BITS;
	plan->two_levels = greatest > (int)base << LEVEL_BITS;
	if (texture->filter == RASTER_FILTER_NEAREST) {
		plan_nearest(batch, texture, plan);
	} else if (!plan->two_levels) {
		plan_as(batch, texture, base % MAX_LEVELS, false, plan);
	} else if (greatest >> LEVEL_BITS == (int)base) {
		plan_as(batch, texture, base % MAX_LEVELS, true, plan);
	} else {
		plan_as(batch, texture, -1, true, plan);
	}
	prefetch(texture, plan->fine, batch->count);
	prefetch(texture, plan->coarse, plan->two_levels ? batch->count : 0);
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

INLINE void store_tinted(struct batch *batch, size_t vector, struct channels texel) {
	texel.blue_red = vs_scale(texel.blue_red, (vs)vf_load(batch->tints[0] + vector * LANES));
	texel.green_alpha = vs_scale(texel.green_alpha, (vs)vf_load(batch->tints[1] + vector * LANES));
	vi_store(batch->colors + vector * LANES, channels_pack(texel));
}

void sample_filter(
	struct batch *restrict batch, const struct raster_texture *texture, const struct sample_plan *plan) {
	const uint32_t *texels = texture->texels, *below = texels + texture->stride;
	size_t count = batch->count;
	if (texture->filter == RASTER_FILTER_NEAREST) {
		for (size_t i = 0; i < count; i++) {
			vi texel, unused;
			vi_gather_pairs(texels, plan->fine[i].corner, &texel, &unused);
			store_tinted(batch, i, channels_unpack(texel));
		}
	} else if (!plan->two_levels) {
		for (size_t i = 0; i < count; i++) {
			store_tinted(batch, i, filter(texels, below, &plan->fine[i]));
		}
	} else {
		for (size_t i = 0; i < count; i++) {
			store_tinted(batch, i,
				channels_lerp(filter(texels, below, &plan->fine[i]), filter(texels, below, &plan->coarse[i]),
					plan->coarseness[i]));
		}
	}
}
