// A frame of video, in memory that is someone else's.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum raster_video_format {
	RASTER_VIDEO_XRGB, // one plane: blue, green, red and a byte that does not count
	RASTER_VIDEO_I420, // Y, then U and V at half the width and height, rounded up
	RASTER_VIDEO_NV12, // Y, then U and V in turn in one plane
	RASTER_VIDEO_PACKED, // one plane, in which each row has a place of its own
};

enum { RASTER_PALETTE_COLORS = 256 };

// Offsets into the plane. A colour is red, green, blue and alpha, not premultiplied.
struct raster_packed_row {
	uint32_t pixels;
	uint32_t palette; // that a byte for each pixel chooses from; with 0, the pixels are colours
};

// Nothing outside its rows is read, and they may have any alignment.
struct raster_video {
	enum raster_video_format format;
	int width, height; // from 1 to RASTER_MAX_TEXTURE_SIZE
	const uint8_t *planes[3];
	size_t pitches[3]; // in bytes
	bool is_bt709; // rather than BT.601
	bool is_full_range; // rather than 16 to 235
	const struct raster_packed_row *rows; // only a packed frame has these two
	bool has_alpha;
};

// An image that is converted as it is drawn, so the planes must outlast it. Returns NULL when out of memory.
struct raster_image *raster_image_from_video(const struct raster_video *video);
// An ordinary image with its pixels. Returns NULL when out of memory.
struct raster_image *raster_image_copy_video(const struct raster_video *video);
// Fills packed rows of red, green, blue and 255. Any thread may call it.
void raster_video_to_rgba(const struct raster_video *video, uint8_t *rgba);
