// Video: its colours in each format, and that it is drawn as an image of those would be.
#include <math.h>
#include <string.h>

#include "raster/page/video.h"
#include "support/paints.h"

// Each plane is allocated to the byte, so that a sanitizer sees a read past it.
static struct raster_video random_video(enum raster_video_format format, int width, int height) {
	struct raster_video video = { .format = format, .width = width, .height = height };
	const size_t pairs = howmany(width, 2);
	const size_t lengths[][3] = { { 4 * (size_t)width }, { width, pairs, pairs }, { width, 2 * pairs } };
	for (int i = 0; i < 3 && lengths[format][i] > 0; i++) {
		video.pitches[i] = lengths[format][i] + i + 1;
		size_t size = video.pitches[i] * (i > 0 ? (height - 1) / 2 : height - 1) + lengths[format][i];
		video.planes[i] = rig_copy(random_rgba((int)howmany(size, 4), 1, false), size);
	}
	return video;
}

static uint32_t color_at(const struct raster_video *video, int x, int y) {
	const uint8_t *row = video->planes[0] + y * video->pitches[0];
	if (video->format == RASTER_VIDEO_XRGB) {
		return row[4 * x] | row[4 * x + 1] << 8 | row[4 * x + 2] << 16;
	}
	const uint8_t *chroma = video->planes[1] + y / 2 * video->pitches[1];
	const bool is_packed = video->format == RASTER_VIDEO_NV12;
	int u = is_packed ? chroma[x & ~1] : chroma[x / 2];
	int v = is_packed ? chroma[x | 1] : video->planes[2][y / 2 * video->pitches[2] + x / 2];
	double luma = video->is_full_range ? row[x] / 255.0 : (row[x] - 16) / 219.0;
	double span = video->is_full_range ? 255 : 224, cb = (u - 128) / span, cr = (v - 128) / span;
	static const double weights[2][4] = { { 1.402, 0.344136, 0.714136, 1.772 },
		{ 1.5748, 0.1873, 0.4681, 1.8556 } };
	const double *w = weights[video->is_bt709];
	const double rgb[3] = { luma + w[0] * cr, luma - w[1] * cb - w[2] * cr, luma + w[3] * cb };
	return color_pack((double[]){ CLAMP(rgb[0], 0, 1), CLAMP(rgb[1], 0, 1), CLAMP(rgb[2], 0, 1) });
}

static struct picture draw(const struct raster_image *image, struct matrix matrix, int width, int height) {
	return render_paint(
		&(struct raster_paint){ RASTER_PAINT_IMAGE, RASTER_SPREAD_PAD, matrix, .image.source = image }, width,
		height);
}

static struct picture draw_video(
	const struct raster_video *video, struct matrix matrix, int width, int height) {
	struct raster_image *image = raster_image_from_video(video);
	assert_non_null(image);
	struct picture picture = draw(image, matrix, width, height);
	raster_image_destroy(image);
	return picture;
}

static void colours_follow_the_standards_at_any_size(void **state) {
	static const int sizes[][2] = { { 1, 1 }, { 131, 67 }, { 64, 2 }, { 33, 3 } };
	for (int i = 0; i < 3 * 4 * (int)LENGTH(sizes); i++) {
		rig_describe("case %d", i);
		struct raster_video video = random_video(i % 3, sizes[i / 12][0], sizes[i / 12][1]);
		video.is_bt709 = i / 3 & 1;
		video.is_full_range = i / 3 & 2;
		struct picture picture = draw_video(&video, MATRIX_IDENTITY, video.width, video.height);
		for (int at = 0; at < video.width * video.height; at++) {
			assert_pixel(picture, at % video.width, at / video.width,
				color_at(&video, at % video.width, at / video.width), 1);
		}
	}
}

static void the_ends_of_the_limited_range_are_black_and_white(void **state) {
	const uint8_t grey = 128;
	const struct raster_video video = { RASTER_VIDEO_I420, 2, 1, { (uint8_t[]){ 16, 235 }, &grey, &grey },
		.pitches = { 2, 1, 1 } };
	struct picture picture = draw_video(&video, MATRIX_IDENTITY, 2, 1);
	assert_pixel(picture, 0, 0, BLACK, 0);
	assert_pixel(picture, 1, 0, WHITE, 0);
}

static void it_is_drawn_as_its_pixels_would_be(void **state) {
	static const struct matrix matrices[] = { { 1, 0, 0, 1, 3, -5 }, { 1, 0, 0, 1, -64, 2 },
		{ 1.5, 0, 0, 1.5, -7.3, 2 }, { 0.6, 0, 0, 0.7, 4, 4 }, { 0, 1, -1, 0, 140, 0 },
		{ -1, 0, 0, 1, 149, 0 }, { 0.8, 0.3, -0.3, 0.8, 20, -9 }, { 0.1, 0, 0, 1, 9, 0 } };
	const struct raster_video video = random_video(RASTER_VIDEO_NV12, 1031, 131);
	uint8_t *rgba = rig_allocate((size_t)video.width * video.height, 4);
	raster_video_to_rgba(&video, rgba);
	// This kind of image has no smaller levels, like a video.
	for (size_t at = 0; at < (size_t)video.width * video.height * 4; at += 4) {
		uint8_t red = rgba[at];
		rgba[at] = rgba[at + 2];
		rgba[at + 2] = red;
	}
	struct raster_image *image = NULL;
	assert_true(raster_image_refill(&image, video.width, video.height, rgba, 4 * (size_t)video.width));
	for (size_t i = 0; i < LENGTH(matrices); i++) {
		rig_describe("matrix %zu", i);
		assert_picture(
			draw_video(&video, matrices[i], WIDTH, HEIGHT), draw(image, matrices[i], WIDTH, HEIGHT), 2);
	}
	raster_image_destroy(image);
}

static void it_can_be_shrunk_any_distance(void **state) {
	enum { SIZE = 1024 };
	const uint8_t *plane = memset(rig_allocate(SIZE, 1), 128, SIZE);
	const struct raster_video video = { RASTER_VIDEO_NV12, SIZE, SIZE, { plane, plane },
		.is_full_range = true };
	static const double scales[] = { 0.3, 0.01, 1e-4, 1e-30 };
	for (size_t i = 0; i < LENGTH(scales); i++) {
		assert_filled(
			draw_video(&video, (struct matrix){ scales[i], scales[i], -scales[i], scales[i], 4, 0 }, 9, 3),
			GREY, 0);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(colours_follow_the_standards_at_any_size),
		RIG_TEST(the_ends_of_the_limited_range_are_black_and_white),
		RIG_TEST(it_is_drawn_as_its_pixels_would_be),
		RIG_TEST(it_can_be_shrunk_any_distance),
	};
	return RIG_RUN(tests);
}
