// Video has no smaller levels, so these are made as they are needed.
#include "raster/kernels/video.h"

enum { STRETCH = 4 * VIDEO_MAX_BOX, BAND = 4, EVEN_BYTES = 0x00ff00ff };

// Of the columns of a stretch, with two channels in each number.
struct column_sums {
	ALIGNED int32_t blue_red[STRETCH], green_alpha[STRETCH];
};

static void sum_columns(const struct raster_video *video, struct area source, struct column_sums *sums) {
	ALIGNED int32_t band[BAND][STRETCH];
	memset(sums, 0, sizeof(*sums));
	for (int top = source.top; top < source.bottom; top += BAND) {
		const int rows = MIN(BAND, source.bottom - top);
		video_convert(video, (struct area){ source.left, top, source.right, top + rows }, *band, STRETCH);
		for (int x = 0; x < source.right - source.left; x += LANES) {
			vi blue_red = vi_load(sums->blue_red + x), green_alpha = vi_load(sums->green_alpha + x);
			for (int y = 0; y < rows; y++) {
				const vi pixels = vi_load(band[y] + x);
				blue_red += pixels & EVEN_BYTES;
				green_alpha += pixels >> 8 & EVEN_BYTES;
			}
			vi_store(sums->blue_red + x, blue_red);
			vi_store(sums->green_alpha + x, green_alpha);
		}
	}
}

static int32_t mean_of_columns(const struct column_sums *sums, int left, int right, int rows) {
	uint32_t totals[4] = { 0 }, mean = 0;
	for (int x = left; x < right; x++) {
		totals[0] += (uint16_t)sums->blue_red[x];
		totals[1] += (uint16_t)sums->green_alpha[x];
		totals[2] += (uint32_t)sums->blue_red[x] >> 16;
		totals[3] += (uint32_t)sums->green_alpha[x] >> 16;
	}
	const float share = 1.0f / (float)((right - left) * rows);
	unrolled (i, 4) {
		mean |= (uint32_t)((float)totals[i] * share + 0.5f) << 8 * i;
	}
	return (int32_t)mean;
}

void video_reduce(
	const struct raster_video *video, const int box[2], struct area area, int32_t *to, ptrdiff_t stride) {
	const int boxes_at_once = STRETCH / box[0] & ~1;
	struct column_sums sums;
	for (int y = area.top; y < area.bottom; y++, to += stride) {
		for (int x = area.left; x < area.right; x += boxes_at_once) {
			const struct area source = { x * box[0], y * box[1],
				MIN(MIN(x + boxes_at_once, area.right) * box[0], video->width),
				MIN((y + 1) * box[1], video->height) };
			sum_columns(video, source, &sums);
			const int width = source.right - source.left;
			int32_t *pixel = to + x - area.left;
			for (int left = 0; left < width; left += box[0]) {
				*pixel++ =
					mean_of_columns(&sums, left, MIN(left + box[0], width), source.bottom - source.top);
			}
		}
	}
}
