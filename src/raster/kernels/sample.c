#include "raster/kernels/sample.h"

#include "raster/texture.h"

enum { FRACTION_BITS = 15, TEXEL = 1 << FRACTION_BITS };

// The squares of four texels that one vector of places reads from one level.
struct footprint {
	ALIGNED int32_t corner[LANES];
	vs across, down;
};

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

INLINE void load_uv(const struct batch *batch, int vector, enum raster_wrap mode, vf uv[2]) {
	batch_load(batch, ATTRIBUTE_UV, 2, vector * LANES, uv);
	uv[0] = wrap(uv[0], mode);
	uv[1] = wrap(uv[1], mode);
}

INLINE vs fraction_of(vi fixed) {
	return vs_pair(fixed & (TEXEL - 1), fixed & (TEXEL - 1));
}

// Texel centres are half a texel in, and the border adds a whole one.
INLINE void locate(const vf uv[2], struct level level, int32_t stride, struct footprint *footprint) {
	vi x = vi_truncate(uv[0] * level.width) + TEXEL / 2, y = vi_truncate(uv[1] * level.height) + TEXEL / 2;
	vi_store(footprint->corner, (y >> FRACTION_BITS) * stride + (x >> FRACTION_BITS) + level.origin);
	footprint->across = fraction_of(x);
	footprint->down = fraction_of(y);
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

static void sample_nearest(struct batch *batch, const struct raster_texture *texture) {
	float width = (float)texture_width(texture, 0), height = (float)texture_height(texture, 0);
	for (int i = 0; i < batch->count; i++) {
		vf uv[2];
		load_uv(batch, i, texture->wrap, uv);
		vi x = vi_truncate(vf_min(uv[0] * width, vf_splat(width - 1))),
		   y = vi_truncate(vf_min(uv[1] * height, vf_splat(height - 1)));
		vi_store(batch->colors + i * LANES, (y + 1) * texture->stride + x + 1);
	}
	for (int i = 0; i < batch->count; i++) {
		vi texels, unused;
		vi_gather_pairs(texture->texels, batch->colors + i * LANES, &texels, &unused);
		batch->texels[i] = channels_unpack(texels);
	}
}

struct plan {
	struct footprint fine[BATCH_ROOM / LANES], coarse[BATCH_ROOM / LANES];
	vs coarseness[BATCH_ROOM / LANES];
};

// `base` is the finer level of every place, or -1 if they differ.
INLINE void plan_as(const struct batch *batch, const struct raster_texture *texture, int base,
	bool two_levels, struct plan *restrict plan) {
	struct level fine, coarse;
	if (base >= 0) {
		fine = level_from(vi_splat(texture->sizes[base]), vi_splat(texture->origins[base]));
		coarse = level_from(vi_splat(texture->sizes[base + 1]), vi_splat(texture->origins[base + 1]));
	}
	for (int i = 0; i < batch->count; i++) {
		vf uv[2];
		load_uv(batch, i, texture->wrap, uv);
		vi level =
			two_levels ? vi_truncate(vf_load(batch->mip_level + i * LANES) * (float)TEXEL) : vi_splat(0);
		if (base < 0) {
			vi whole = level >> FRACTION_BITS;
			fine = level_from(vi_lookup(texture->sizes, whole), vi_lookup(texture->origins, whole));
			coarse = level_from(vi_lookup(texture->sizes, whole + 1), vi_lookup(texture->origins, whole + 1));
		}
		locate(uv, fine, texture->stride, &plan->fine[i]);
		if (two_levels) {
			locate(uv, coarse, texture->stride, &plan->coarse[i]);
			plan->coarseness[i] = fraction_of(level);
		}
	}
}

// Addresses first and texels after, so that many cache misses are under way at once.
void sample_batch(struct batch *batch, const struct raster_texture *texture) {
	if (texture->filter == RASTER_FILTER_NEAREST) {
		sample_nearest(batch, texture);
		return;
	}
	struct plan plan;
	int base = texture->level_count > 1 ? (int)batch->least_level : 0;
	bool two_levels = texture->level_count > 1 && batch->greatest_level > (float)base;
	if (!two_levels) {
		plan_as(batch, texture, MAX(base, 0), false, &plan);
	} else if (batch->greatest_level < (float)(base + 1)) {
		plan_as(batch, texture, MAX(base, 0), true, &plan);
	} else {
		plan_as(batch, texture, -1, true, &plan);
	}
	const uint32_t *texels = texture->texels, *below = texels + texture->stride;
	int count = batch->count;
	for (int i = 0; i < count; i++) {
		batch->texels[i] = filter(texels, below, &plan.fine[i]);
	}
	for (int i = 0; two_levels && i < count; i++) {
		batch->texels[i] =
			channels_lerp(batch->texels[i], filter(texels, below, &plan.coarse[i]), plan.coarseness[i]);
	}
}
