// Converts video to pixels.
#pragma once

#include "raster/kernels/kernel.h"
#include "raster/page/video.h"

enum { VIDEO_RUN = 4 * LANES }; // pixels that are converted at once

// `area` is within the video, and its left is even. Each row of `to` is written up to a whole run.
void video_convert(const struct raster_video *video, struct area area, int32_t *to, ptrdiff_t stride)
	PER_ISA(video_convert);

enum { VIDEO_MAX_BOX = 256 }; // so that the sum of a column fits 16 bits

// The same, for a smaller picture in which each pixel is the mean of a box of the video's.
void video_reduce(const struct raster_video *video, const int box[2], struct area area, int32_t *to,
	ptrdiff_t stride) PER_ISA(video_reduce);
