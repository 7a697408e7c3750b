// Where a view's samples are. The kernels take one or four to a pixel, and other modes are the mean of
// several such exposures of each tile.
#pragma once

#include "raster/grid.h"
#include "raster/raster.h"

// All places are in subpixels.
struct exposure {
	int samples; // 1 or MAX_SAMPLES
	int x[MAX_SAMPLES], y[MAX_SAMPLES]; // from the place where the pixel is shaded
	int shift_x, shift_y; // of that place, from the middle of the pixel
	int step_bits; // the samples lie in the middles of columns and rows that are 2^step_bits apart
};

struct sampling {
	int samples; // in a pixel
	int exposures; // a power of two
	bool supersamples;
	int margin; // how far samples may lie outside their pixel
};

struct sampling sampling_plan(const struct raster_view *view);
struct exposure sampling_exposure(const struct sampling *sampling, int index);
// Has the columns and rows of every exposure, for binning.
struct exposure sampling_outline(const struct sampling *sampling);
