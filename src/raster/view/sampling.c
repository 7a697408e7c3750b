#include "raster/view/sampling.h"

enum { SIXTEENTH = SUBPIXELS / 16, TENT_SHIFTS = 4, TENT_MARGIN = 88 };

// The standard positions for n samples start at n - 1. They are in sixteenths, from the middle of the pixel.
static const int positions[][2] = {
	{ 0, 0 }, // one
	{ 4, 4 }, { -4, -4 }, // two
	{ -2, -6 }, { 6, -2 }, { -6, 2 }, { 2, 6 }, // four
	{ 1, -3 }, { -1, 3 }, { 5, 1 }, { -3, -5 }, { -5, 5 }, { -7, -1 }, { 3, 7 }, { 7, -7 }, // eight
};

// A box smeared by a box is a tent. These have a box's variance, and give each sample a row and a column of
// its own.
static const int tent_shifts[TENT_SHIFTS][2] = { { -TENT_MARGIN, 56 }, { -56, -TENT_MARGIN },
	{ 56, TENT_MARGIN }, { TENT_MARGIN, -56 } };

static int count_box_exposures(const struct sampling *sampling) {
	return sampling->supersamples ? sampling->samples : howmany(sampling->samples, MAX_SAMPLES);
}

struct sampling sampling_plan(const struct raster_view *view) {
	bool is_tent = view->resolve == RASTER_RESOLVE_TENT;
	struct sampling sampling = {
		.samples = is_tent ? MAX(view->samples, MAX_SAMPLES) : view->samples,
		.supersamples = view->supersamples,
		.margin = is_tent ? TENT_MARGIN : 0,
	};
	sampling.exposures = count_box_exposures(&sampling) * (is_tent ? TENT_SHIFTS : 1);
	return sampling;
}

static int find_step_bits(int samples) {
	return SUBPIXEL_BITS - __builtin_ctz(samples);
}

struct exposure sampling_exposure(const struct sampling *sampling, int index) {
	int count = sampling->samples, turn = index % count_box_exposures(sampling);
	const int(*pattern)[2] = &positions[count - 1];
	struct exposure exposure = { .samples = 1, .step_bits = SUBPIXEL_BITS };
	if (sampling->supersamples) {
		exposure.shift_x = pattern[turn][0] * SIXTEENTH;
		exposure.shift_y = pattern[turn][1] * SIXTEENTH;
	} else if (count > 1) {
		exposure.samples = MAX_SAMPLES;
		exposure.step_bits = find_step_bits(count);
		for (int i = 0; i < MAX_SAMPLES; i++) {
			const int *position = pattern[(turn * MAX_SAMPLES + i) % count]; // two are each taken twice
			exposure.x[i] = position[0] * SIXTEENTH;
			exposure.y[i] = position[1] * SIXTEENTH;
		}
	}
	if (sampling->margin) {
		const int *shift = tent_shifts[index / count_box_exposures(sampling)];
		exposure.shift_x += shift[0];
		exposure.shift_y += shift[1];
	}
	return exposure;
}

struct exposure sampling_outline(const struct sampling *sampling) {
	return (struct exposure){ .step_bits = sampling->margin ? 1 : find_step_bits(sampling->samples) };
}
