#include "raster/kernels/video.h"

#include "raster/kernels/color.h"
#include "raster/page/image.h"

extern const struct image_kernels images PER_ISA(images);

// Levels have FRACTION_BITS below the point. Samples are first shifted up as far as vs_scale() allows.
enum { FRACTION_BITS = 4, LUMA_BITS = 5, CHROMA_BITS = 6 };

struct colorimetry {
	vs luma, black;
	vs blue_by_u, green_by_u, green_by_v, red_by_v;
};

// What chroma adds to each pair of pixels.
struct tints {
	vs blue, green, red;
};

INLINE vs factor(float value, int bits) {
	return (vs){ 0 } + (int16_t)(value * (1 << (15 + FRACTION_BITS - bits)) + 0.5f);
}

INLINE struct colorimetry find_colorimetry(const struct raster_video *video) {
	float red = video->is_bt709 ? 0.2126f : 0.299f, blue = video->is_bt709 ? 0.0722f : 0.114f;
	float luma = video->is_full_range ? 1 : 255.0f / 219, chroma = video->is_full_range ? 2 : 510.0f / 224;
	float by_u = chroma * (1 - blue), by_v = chroma * (1 - red), green = 1 - red - blue;
	// Half a level less, so that shifting rounds.
	int black =
		(int)((video->is_full_range ? 0 : 16) * luma * (1 << FRACTION_BITS)) - (1 << FRACTION_BITS) / 2;
	return (struct colorimetry){ factor(luma, LUMA_BITS), (vs){ 0 } + (int16_t)black,
		factor(by_u, CHROMA_BITS), factor(by_u * blue / green, CHROMA_BITS),
		factor(by_v * red / green, CHROMA_BITS), factor(by_v, CHROMA_BITS) };
}

// Tiles are drawn from left to right, and rows lie too far apart for the CPU to see that.
INLINE void read_bytes(void *to, size_t size, const uint8_t *from, size_t available) {
	__builtin_prefetch(from + CACHE_LINE, 0, 2);
	if (available >= size) {
		memcpy(to, from, size);
	} else {
		memset(to, 0, size);
		memcpy(to, from, available);
	}
}

// Zipping works within quads, so each is dealt the samples that are to end up in it.
INLINE vi deal(vi bytes) {
	return QUADS > 1 ? vi_permute(bytes, vorder_from_lanes(vi_lanes() % 4 * QUADS + vi_lanes() / 4)) : bytes;
}

INLINE vi read_run(const uint8_t *from, size_t available) {
	vi bytes;
	read_bytes(&bytes, sizeof(bytes), from, available);
	return bytes;
}

// Fills the lower half of each quad.
INLINE vi read_half_run(const uint8_t *from, size_t available) {
	quad quads[QUADS] = { 0 };
	read_bytes(quads, sizeof(vi) / 2, from, available);
	vi bytes = vi_join(quads);
	return QUADS > 1 ? vi_permute(bytes, vorder_from_lanes(vi_lanes() / 4 * 2 + vi_lanes() % 2)) : bytes;
}

INLINE vs even_samples(vi bytes, int bits) {
	return vs_weigh_bytes(bytes, vi_splat(0x00010001 << bits));
}

INLINE vs odd_samples(vi bytes, int bits) {
	return vs_weigh_bytes(bytes, vi_splat(0x01000100 << bits));
}

INLINE struct tints find_tints(const struct colorimetry *by, vi chroma) {
	vs u = even_samples(chroma, CHROMA_BITS) - (128 << CHROMA_BITS),
	   v = odd_samples(chroma, CHROMA_BITS) - (128 << CHROMA_BITS);
	return (struct tints){ vs_scale(u, by->blue_by_u) - by->black,
		-by->black - vs_scale(u, by->green_by_u) - vs_scale(v, by->green_by_v),
		vs_scale(v, by->red_by_v) - by->black };
}

// In each quad, the even pixels and then the odd ones.
INLINE vi channel(vs even, vs odd, vs tint) {
	return vi_narrow((even + tint) >> FRACTION_BITS, (odd + tint) >> FRACTION_BITS);
}

INLINE void write_run(const struct colorimetry *by, struct tints tints, vi luma, int32_t *to) {
	vs even = vs_scale(even_samples(luma, LUMA_BITS), by->luma),
	   odd = vs_scale(odd_samples(luma, LUMA_BITS), by->luma);
	vi blue = channel(even, odd, tints.blue), green = channel(even, odd, tints.green);
	vi red = channel(even, odd, tints.red), alpha = vi_splat(-1);
	vi blue_red[2] = { vi_zip_low_bytes(blue, red), vi_zip_high_bytes(blue, red) };
	vi green_alpha[2] = { vi_zip_low_bytes(green, alpha), vi_zip_high_bytes(green, alpha) };
	vi front[2], back[2];
	unrolled (i, 2) {
		front[i] = vi_zip_low_bytes(blue_red[i], green_alpha[i]);
		back[i] = vi_zip_high_bytes(blue_red[i], green_alpha[i]);
	}
	vi_store(to, vi_zip_low(front[0], front[1]));
	vi_store(to + LANES, vi_zip_high(front[0], front[1]));
	vi_store(to + 2 * LANES, vi_zip_low(back[0], back[1]));
	vi_store(to + 3 * LANES, vi_zip_high(back[0], back[1]));
}

// One run wide, of which `available` pixels are within the video.
INLINE void convert_column(struct raster_video video, const struct colorimetry *by, struct area area,
	size_t available, int32_t *restrict to, ptrdiff_t stride) {
	const uint8_t *luma = video.planes[0] + area.top * video.pitches[0] + area.left;
	size_t pairs = (available + 1) / 2;
	for (int y = area.top; y < area.bottom;) {
		const uint8_t *u = video.planes[1] + (y >> 1) * video.pitches[1];
		vi chroma = video.format == RASTER_VIDEO_NV12
			? read_run(u + area.left, 2 * pairs)
			: vi_zip_low_bytes(read_half_run(u + area.left / 2, pairs),
				  read_half_run(video.planes[2] + (y >> 1) * video.pitches[2] + area.left / 2, pairs));
		struct tints tints = find_tints(by, deal(chroma));
		do {
			write_run(by, tints, deal(read_run(luma, available)), to);
			luma += video.pitches[0];
			to += stride;
		} while (++y & 1 && y < area.bottom);
	}
}

static void copy_rows(const struct raster_video *video, struct area area, int32_t *to, ptrdiff_t stride) {
	for (int y = area.top; y < area.bottom; y++, to += stride) {
		const uint8_t *row = video->planes[0] + y * video->pitches[0];
		for (int x = area.left; x < area.right; x += LANES) {
			__builtin_prefetch(row + (x + TILE_SIZE) * sizeof(*to), 0, 2);
			vi pixels = read_run(row + x * sizeof(*to), (video->width - x) * sizeof(*to));
			vi_store(to + x - area.left, pixels | OPAQUE_BLACK);
		}
	}
}

static void unpack_rows(const struct raster_video *video, struct area area, int32_t *to, ptrdiff_t stride) {
	const int count = area.right - area.left;
	for (int y = area.top; y < area.bottom; y++, to += stride) {
		const struct raster_packed_row row = video->rows[y];
		const uint8_t *pixels = video->planes[0] + row.pixels, *palette = video->planes[0] + row.palette;
		for (int x = 0; row.palette && x < count; x++) {
			memcpy(to + x, palette + pixels[area.left + x] * sizeof(*to), sizeof(*to));
		}
		images.import(
			to, row.palette ? (const void *)to : pixels + area.left * sizeof(*to), count, STRAIGHT_RGBA);
	}
}

void video_convert(const struct raster_video *video, struct area area, int32_t *to, ptrdiff_t stride) {
	if (video->format == RASTER_VIDEO_PACKED) {
		unpack_rows(video, area, to, stride);
		return;
	}
	if (video->format == RASTER_VIDEO_XRGB) {
		copy_rows(video, area, to, stride);
		return;
	}
	const struct colorimetry by = find_colorimetry(video);
	for (; area.left < area.right; area.left += VIDEO_RUN, to += VIDEO_RUN) {
		if (area.left + VIDEO_RUN <= video->width) {
			convert_column(*video, &by, area, VIDEO_RUN, to, stride);
		} else {
			convert_column(*video, &by, area, video->width - area.left, to, stride);
		}
	}
}
