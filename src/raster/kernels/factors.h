// OpenGL's blend factors, on pixels.
#pragma once

#include "raster/kernels/color.h"

INLINE struct channels channels_of_alpha(struct channels color) {
	vs alpha = vs_twice((vi)color.green_alpha >> 16);
	return (struct channels){ alpha, alpha };
}

INLINE vs vs_at_most(vs a, vs limit) {
	vs excess = a - limit;
	return limit + (excess & excess >> 15);
}

// In levels.
INLINE struct channels find_factor(
	enum raster_factor factor, struct channels source, struct channels destination) {
	struct channels levels = { 0 };
	switch (factor & ~1) {
	case RASTER_FACTOR_SRC_COLOR:
		levels = source;
		break;
	case RASTER_FACTOR_DST_COLOR:
		levels = destination;
		break;
	case RASTER_FACTOR_SRC_ALPHA:
		levels = channels_of_alpha(source);
		break;
	case RASTER_FACTOR_DST_ALPHA:
		levels = channels_of_alpha(destination);
		break;
	case RASTER_FACTOR_SRC_ALPHA_SATURATE:
		levels.blue_red = levels.green_alpha =
			vs_at_most(channels_of_alpha(source).blue_red, 255 - channels_of_alpha(destination).blue_red);
		break;
	default:
		break;
	}
	int16_t flip = factor & 1 ? 255 : 0;
	return (struct channels){ levels.blue_red ^ flip, levels.green_alpha ^ flip };
}

INLINE vs vs_weigh(vs a, vs levels) {
	return vs_scale(a, levels << 7 | levels >> 1);
}

// `under` and the result are premultiplied. So alpha is not blended as a colour is: it grows by as much as
// the destination is dimmed, and to hold the light that is added.
INLINE vi factors_blend(vi under, vi over, const struct raster_state *state, float opacity) {
	struct channels source = channels_unpack(over), destination = channels_unpack(under);
	struct channels given = find_factor(state->source_factor, source, destination),
					kept = find_factor(state->destination_factor, source, destination);
	vs full = vs_twice(vi_splat(255));
	struct channels sum = {
		vs_at_most(
			vs_weigh(source.blue_red, given.blue_red) + vs_weigh(destination.blue_red, kept.blue_red), full),
		vs_at_most(vs_weigh(source.green_alpha, given.green_alpha) +
				vs_weigh(destination.green_alpha, kept.green_alpha),
			full),
	};
	vi green = (vi)sum.green_alpha & 0xff,
	   alpha = (vi)(full - vs_weigh(full - destination.green_alpha, kept.green_alpha)) >> 16;
	alpha = vi_max(vi_max(alpha, green), vi_max((vi)sum.blue_red & 0xff, (vi)sum.blue_red >> 16));
	sum.green_alpha = (vs)(green | alpha << 16);
	return channels_pack(opacity < 1
			? channels_lerp(destination, sum, vs_twice(quantize(vf_splat(opacity), FRACTION_ONE)))
			: sum);
}
