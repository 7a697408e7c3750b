// The kernels that make images: mip levels, and the steps of a blur.
#include "raster/kernels/paint.h"
#include "raster/kernels/video.h"

INLINE bool are_opaque(vi pixels) {
	return vm_bits(vi_equal(pixels_alpha(pixels), vi_splat(255))) == ALL_LANES;
}

INLINE vi convert(vi pixels, enum pixel_format format) {
	if (format == PREMULTIPLIED_ARGB) {
		return pixels;
	}
	vu red_blue = (vu)vs_low_bytes(pixels);
	pixels = (vi)(((vu)pixels ^ red_blue) | red_blue << 16 | red_blue >> 16);
	return are_opaque(pixels) ? pixels : pixels_premultiply(pixels);
}

static bool import(int32_t *to, const void *from, int count, enum pixel_format format) {
	vi common = vi_splat(-1), last = common;
	int whole = count & -LANES;
	for (int x = 0; x < whole; x += LANES) {
		vi pixels;
		memcpy(&pixels, (const char *)from + x * sizeof(*to), sizeof(pixels));
		vi_store(to + x, convert(pixels, format));
		common &= pixels;
	}
	if (whole < count) {
		memcpy(&last, (const char *)from + whole * sizeof(*to), (count - whole) * sizeof(*to));
		vi_store(to + whole, convert(last, format));
	}
	return are_opaque(common & last);
}

INLINE struct window open_tile(const struct bitmap *bitmap, struct area tile) {
	return window_open(tile, bitmap_at(bitmap, tile.left, tile.top), bitmap->stride);
}

static void scale(const struct bitmap *bitmap, struct area tile, const struct sampler *sampler) {
	scale_fill(sampler, open_tile(bitmap, tile));
}

INLINE vs at_most(vs value, vs limit) {
	return value - ((value - limit) & (value > limit));
}

// A cubic can overshoot to colours that no premultiplied pixel has.
static void limit_to_alpha(const struct bitmap *bitmap, struct area tile) {
	struct window window = open_tile(bitmap, tile);
	each_vector (x, y, window) {
		vi pixels = vi_load(window_at(&window, x, y));
		struct channels color = channels_unpack(pixels);
		vs alpha = vs_twice(pixels_alpha(pixels));
		color = (struct channels){ at_most(color.blue_red, alpha), at_most(color.green_alpha, alpha) };
		vi_store(window_at(&window, x, y), channels_pack(color));
	}
}

// Keeps only the alpha, as the coverage of a colour.
static void tint(const struct bitmap *bitmap, struct area tile, const float rgba[4]) {
	vf channels[4] = { vf_splat(rgba[0]), vf_splat(rgba[1]), vf_splat(rgba[2]), vf_splat(rgba[3]) };
	unrolled (i, 3) {
		channels[i] = vf_clamp(channels[i], 0, 1) * vf_clamp(channels[3], 0, 1);
	}
	struct channels color = channels_quantize(channels, FRACTION_ONE);
	struct window window = open_tile(bitmap, tile);
	each_vector (x, y, window) {
		vs alpha = vs_twice(pixels_alpha(vi_load(window_at(&window, x, y))));
		struct channels tinted = { vs_scale(alpha, color.blue_red), vs_scale(alpha, color.green_alpha) };
		vi_store(window_at(&window, x, y), channels_pack(tinted));
	}
}

extern const struct image_kernels images PER_ISA(images);
const struct image_kernels images = { import, scale, limit_to_alpha, tint, video_convert };
