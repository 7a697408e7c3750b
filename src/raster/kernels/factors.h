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

INLINE struct channels apply_factor(
	struct channels color, enum raster_factor factor, struct channels source, struct channels destination) {
	if (factor <= RASTER_FACTOR_ONE) {
		return factor == RASTER_FACTOR_ONE ? color : (struct channels){ 0 };
	}
	struct channels levels = find_factor(factor, source, destination);
	return (struct channels){ vs_weigh(color.blue_red, levels.blue_red),
		vs_weigh(color.green_alpha, levels.green_alpha) };
}

// Pixels are premultiplied, so alpha is not blended as a colour is: it grows by as much as the destination is
// dimmed, and to hold the light that is added.
INLINE vi find_alpha(vi sum, enum raster_factor factor, struct channels source, struct channels destination) {
	struct channels clear = { .green_alpha = 255 - destination.green_alpha };
	vi alpha = 255 - ((vi)apply_factor(clear, factor, source, destination).green_alpha >> 16);
	return (vi)((vu)vi_max(vi_max(alpha, sum & 0xff), vi_max(sum >> 8 & 0xff, sum >> 16 & 0xff)) << 24);
}

INLINE vi factors_blend(
	vi under, vi over, enum raster_factor source_factor, enum raster_factor destination_factor) {
	struct channels source = channels_unpack(over), destination = channels_unpack(under);
	struct channels given = apply_factor(source, source_factor, source, destination),
					kept = apply_factor(destination, destination_factor, source, destination);
	vs full = vs_twice(vi_splat(255));
	vi sum = channels_pack((struct channels){ vs_at_most(given.blue_red + kept.blue_red, full),
		vs_at_most(given.green_alpha + kept.green_alpha, full) });
	if (!vm_any(vi_less(pixels_alpha(under), vi_splat(255)))) {
		return sum | OPAQUE_BLACK;
	}
	return (sum & 0xffffff) | find_alpha(sum, destination_factor, source, destination);
}
