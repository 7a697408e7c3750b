// Arithmetic on ARGB8888 pixels, with a channel in each half of a lane.
#pragma once

#include "raster/kernels/kernel.h"

enum { FRACTION_ONE = INT16_MAX }; // as near as vs_scale() gets, and exact for channels
enum { OPAQUE_BLACK = -0x1000000 };

struct channels {
	vs blue_red, green_alpha;
};

INLINE struct channels channels_unpack(vi pixels) {
	return (struct channels){ vs_low_bytes(pixels), (vs)((vus)pixels >> 8) };
}

INLINE vi channels_pack(struct channels channels) {
	return (vi)(channels.blue_red | channels.green_alpha << 8);
}

INLINE struct channels channels_lerp(struct channels from, struct channels to, vs fraction) {
	return (struct channels){ vs_lerp(from.blue_red, to.blue_red, fraction),
		vs_lerp(from.green_alpha, to.green_alpha, fraction) };
}

// From 0..1 to 0..`one`. NaN gives 0.
INLINE vi quantize(vf value, float one) {
	return vi_round(vf_clamp(value * one, 0, one));
}

// For values that run to `one` already.
INLINE struct channels channels_round(const vf rgba[4], float one) {
	vi whole[4];
	unrolled (i, 4) {
		whole[i] = vi_round(vf_clamp(rgba[i], 0, one));
	}
	return (struct channels){ vs_pair(whole[2], whole[0]), vs_pair(whole[1], whole[3]) };
}

INLINE struct channels channels_quantize(const vf rgba[4], float one) {
	return channels_round((vf[]){ rgba[0] * one, rgba[1] * one, rgba[2] * one, rgba[3] * one }, one);
}

INLINE vi pixels_alpha(vi pixels) {
	return (vi)((vu)pixels >> 24);
}

// Red, green, blue and alpha, in 0..1.
INLINE void pixels_to_floats(vi pixels, vf rgba[4]) {
	unrolled (i, 4) {
		rgba[i] = vf_from(i < 3 ? pixels >> (16 - 8 * i) & 0xff : pixels_alpha(pixels)) * (1.0f / 255);
	}
}

// The byte, twice, stretches 255 to FRACTION_ONE.
INLINE vs levels_to_fractions(vs levels) {
	return levels << 7 | levels >> 1;
}

// From a level in each lane to a fraction in both its halves.
INLINE vs level_fraction(vi level) {
	return levels_to_fractions(vs_twice(level));
}

INLINE vi pixels_lerp(vi from, vi to, vs fraction) {
	return channels_pack(channels_lerp(channels_unpack(from), channels_unpack(to), fraction));
}

INLINE vi pixels_scale(vi pixels, vs fraction) {
	struct channels channels = channels_unpack(pixels);
	return channels_pack(
		(struct channels){ vs_scale(channels.blue_red, fraction), vs_scale(channels.green_alpha, fraction) });
}

// `under` and the result are premultiplied, and `over` is not.
INLINE vi pixels_blend(vi under, vi over) {
	return pixels_lerp(under, over | OPAQUE_BLACK, level_fraction(pixels_alpha(over)));
}

// All are premultiplied.
INLINE vi pixels_over(vi under, vi over) {
	return (vi)((vu)over + (vu)pixels_scale(under, level_fraction(pixels_alpha(~over))));
}
