#include "raster/kernels/combine.h"

#include "raster/kernels/maths.h"
#include "raster/kernels/run.h"
#include "raster/kernels/sample.h"

INLINE struct channels channels_of(const float rgb[3]) {
	return channels_quantize(
		(vf[]){ vf_splat(rgb[0]), vf_splat(rgb[1]), vf_splat(rgb[2]), vf_splat(0) }, 255);
}

// The same fraction for each channel but alpha.
INLINE struct channels color_shares(vi share) {
	return (struct channels){ vs_twice(share), (vs)share };
}

INLINE vi mix_channels(vi from, struct channels to, struct channels shares) {
	struct channels start = channels_unpack(from);
	return channels_pack((struct channels){ vs_lerp(start.blue_red, to.blue_red, shares.blue_red),
		vs_lerp(start.green_alpha, to.green_alpha, shares.green_alpha) });
}

INLINE struct channels channel_fractions(vi pixels) {
	struct channels levels = channels_unpack(pixels);
	return (struct channels){ levels_to_fractions(levels.blue_red), levels_to_fractions(levels.green_alpha) };
}

// Each function mixes the colour towards something. To multiply is to mix towards black by the inverse.
INLINE vi combine(vi color, vi texel, enum raster_texture_mode mode, struct channels constant) {
	if (mode == RASTER_TEXTURE_DECAL) {
		return mix_channels(
			color, channels_unpack(texel), color_shares((vi)levels_to_fractions((vs)pixels_alpha(texel))));
	}
	if (mode == RASTER_TEXTURE_BLEND) {
		return mix_channels(color, constant, channel_fractions(texel ^ OPAQUE_BLACK));
	}
	return mix_channels(color, channels_unpack(vi_splat(0)), channel_fractions(~texel));
}

void combine_texture(
	struct tile *tile, const struct raster_material *material, const struct fragments *fragments) {
	struct batch *batch = &tile->batch;
	ALIGNED int32_t texels[BATCH_ROOM];
	interpolate_map(tile, fragments, MAP_COLOR, material->texture);
	sample_now(batch, material->texture, texels);
	enum raster_texture_mode mode = material_texture_mode(material);
	struct channels constant = channels_of(material->texture_color);
	for (size_t at = 0, end = (size_t)batch->count * LANES; at < end; at += LANES) {
		vi_store(
			batch->colors + at, combine(vi_load(batch->colors + at), vi_load(texels + at), mode, constant));
	}
}

INLINE void measure_run(
	struct run run, struct raster_fog fog, enum raster_fog_kind kind, int32_t *restrict shares) {
	float slope = 1 / (fog.end - fog.start);
	float rate = (float)-M_LOG2E * fog.density * (kind == RASTER_FOG_EXP2 ? fog.density : 1);
	struct linear depth = linear_open(run, group_depths(run.group)),
				  divisor = linear_open(run, &run.group->divisor);
	for (size_t at = run.begin; at < run.end; at += LANES) {
		struct window window = open_window(run, at);
		vf distance = vf_abs(linear_at(&depth, &window, false) / linear_at(&divisor, &window, false));
		vf share = kind == RASTER_FOG_LINEAR
			? vf_clamp((distance - fog.start) * slope, 0, 1)
			: 1 - decay((kind == RASTER_FOG_EXP2 ? distance * distance : distance) * rate);
		vi_store(shares + at, vi_round(share * (float)FRACTION_ONE));
	}
}

INLINE void measure_kind(struct run run, const struct raster_fog *fog, int32_t *shares) {
	if (fog->kind == RASTER_FOG_LINEAR) {
		measure_run(run, *fog, RASTER_FOG_LINEAR, shares);
	} else if (fog->kind == RASTER_FOG_EXP) {
		measure_run(run, *fog, RASTER_FOG_EXP, shares);
	} else {
		measure_run(run, *fog, RASTER_FOG_EXP2, shares);
	}
}

void fog_measure(struct tile *tile, const struct fragments *fragments, int32_t *shares) {
	const struct raster_fog *fog = &tile->view->source->environment.fog;
	if (runs_are_short(tile, fragments)) {
		measure_kind(whole_run(tile, fragments), fog, shares);
		return;
	}
	for (struct run run = run_before(tile, fragments); run_advance(&run, fragments);) {
		measure_kind(run, fog, shares);
	}
}

void fog_apply(const struct raster_fog *fog, const int32_t *shares, size_t count, int32_t *restrict colors) {
	struct channels color = channels_of(fog->color);
	for (size_t i = 0; i < count; i++) {
		vi_store(colors + i * LANES,
			mix_channels(vi_load(colors + i * LANES), color, color_shares(vi_load(shares + i * LANES))));
	}
}
