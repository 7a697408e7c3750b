// Converts video to pixels.
#pragma once

#include "raster/kernels/kernel.h"
#include "raster/page/video.h"

enum { VIDEO_RUN = 4 * LANES }; // pixels that are converted at once

// `area` is within the video, and its left is even. Each row of `to` is written up to a whole run.
void video_convert(const struct raster_video *video, struct area area, int32_t *to, ptrdiff_t stride)
	PER_ISA(video_convert);
