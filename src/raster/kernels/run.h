// Reads a group's values and planes at fragments.
#pragma once

#include "raster/kernels/interpolate.h"

enum { LONG_RUN = 3 }; // vectors to a primitive, which make it worth loops of its own

// Fragments of one primitive, or of many. The last vector may run over the end.
struct run {
	bool is_mixed; // a constant
	size_t place, begin, end;
	const struct group *restrict group;
	const int32_t *restrict packed;
	struct batch *restrict batch;
};

INLINE struct run whole_run(struct tile *tile, const struct fragments *fragments) {
	return (struct run){ .is_mixed = true,
		.end = (size_t)tile->batch.count * LANES,
		.group = &tile->group,
		.packed = fragments->packed,
		.batch = &tile->batch };
}

INLINE bool runs_are_short(const struct tile *tile, const struct fragments *fragments) {
	return tile->batch.count < (fragments->last_place - fragments->first_place) * LONG_RUN;
}

// These two go through a batch one primitive at a time.
INLINE struct run run_before(struct tile *tile, const struct fragments *fragments) {
	return (struct run){ .place = (size_t)fragments->first_place - 1,
		.group = &tile->group,
		.packed = fragments->packed,
		.batch = &tile->batch };
}

INLINE bool run_advance(struct run *run, const struct fragments *fragments) {
	if (++run->place > (size_t)fragments->last_place) {
		return false;
	}
	run->begin = run->end;
	run->end =
		run->place < (size_t)fragments->last_place ? fragments->ends[run->place] : run->batch->count * LANES;
	return true;
}

// A vector of fragments. Their primitives are among the LANES from `first`, so a shuffle does for a gather.
struct window {
	bool is_mixed;
	size_t first;
	vorder order;
	vf x, y;
};

INLINE struct window open_window(struct run run, size_t at) {
	vi packed = vi_load(run.packed + at);
	struct window window = { run.is_mixed, run.place, .x = vf_from(packed & 0xff),
		.y = vf_from(packed >> FRAGMENT_Y_SHIFT & 0xff) };
	if (run.is_mixed) {
		window.first = (uint32_t)run.packed[at] >> FRAGMENT_PLACE_SHIFT;
		window.order = vorder_from_lanes((packed >> FRAGMENT_PLACE_SHIFT) - (int)window.first);
	}
	return window;
}

// A value of each primitive, as a run reads it. One that all its fragments share is loaded only once.
struct term {
	const float *values;
	vf shared;
};

INLINE struct term term_open(struct run run, const float *values) {
	return (struct term){ values, vf_splat(values[run.place]) };
}

INLINE vf term_at(struct term term, const struct window *window) {
	return window->is_mixed ? vf_permute(vf_load(term.values + window->first), window->order) : term.shared;
}

struct linear {
	struct term origin, slope_x, slope_y;
};

INLINE struct linear linear_open(struct run run, const struct group_plane *plane) {
	return (struct linear){ term_open(run, plane->origin), term_open(run, plane->slope_x),
		term_open(run, plane->slope_y) };
}

INLINE vf linear_at(const struct linear *linear, const struct window *window, bool exact) {
	vf origin = term_at(linear->origin, window), slope_x = term_at(linear->slope_x, window),
	   slope_y = term_at(linear->slope_y, window);
	return exact ? slope_x * window->x + (slope_y * window->y + origin)
				 : vf_madd(slope_x, window->x, vf_madd(slope_y, window->y, origin));
}
