#include "raster/kernels/warnock.h"

enum { LAST_BLOCK = TILE_SIZE - BLOCK_SIZE }; // where it starts, in pixels

struct survey {
	struct tile *tile;
	size_t lane;
	bool may_win, takes, may_hide;
	int longest_run;
	size_t pair_count;
	struct patch whole; // but for its place
	struct patch *next;
};

// A vector of blocks in a row, and a shape's edge functions and depths there.
struct strip {
	int first;
	vi beyond; // negative outside the shape's box
	vi values[4], fills[4]; // a value is not negative where the edge touches, and from its fill it fills
	vf nearest, farthest;
};

INLINE void store_where(void *to, vm mask, vi value) {
	vi_store(to, vi_select(mask, value, vi_load(to)));
}

INLINE void take_blocks(struct depth_buffer *buffer, const struct strip *strip, vm taken) {
	size_t first = strip->first;
	buffer->patches.overlap |= vm_any(taken & vf_less(vf_splat(DEPTH_FAR), vf_load(buffer->nearest + first)));
	store_where(buffer->nearest + first, taken, (vi)strip->nearest);
	store_where(buffer->farthest + first, taken, (vi)strip->farthest);
	store_where(buffer->open[0] + first, taken, vi_splat(0));
	store_where(buffer->open[1] + first, taken, vi_splat(0));
}

INLINE void add_run(struct survey *survey, int first, int length) {
	*survey->next = survey->whole;
	survey->next->block = (uint8_t)first;
	survey->next++->more = (uint8_t)(length - 1);
}

// Takes a bit for each block from `first`.
INLINE void add_runs(struct survey *survey, int first, unsigned won) {
	while (won) {
		int start = __builtin_ctz(won), length = __builtin_ctz(~(won >> start) | 1u << survey->longest_run);
		add_run(survey, first + start, length);
		won &= ~0u << (start + length);
	}
}

// Returns the blocks that the shape does not both fill and have to itself.
INLINE vm win_blocks(struct survey *survey, const struct strip *strip, int sides) {
	struct tile *tile = survey->tile;
	vi unfilled = strip->beyond;
	unrolled (edge, sides) {
		unfilled |= strip->values[edge] - strip->fills[edge];
	}
	vm lost = vi_less(unfilled, vi_splat(0)) |
		~vf_less(vf_load(tile->depth.nearest + strip->first), strip->farthest);
	if (!vm_any(~lost)) {
		return lost;
	}
	add_runs(survey, strip->first, vm_bits(~lost));
	if (survey->takes) {
		take_blocks(&tile->depth, strip, ~lost);
	}
	return lost;
}

INLINE vm touches(const struct strip *strip, int sides) {
	vi outside = strip->beyond;
	unrolled (edge, sides) {
		outside |= strip->values[edge];
	}
	return vi_less(vi_splat(-1), outside);
}

INLINE void survey_strip(struct survey *survey, const struct strip *strip, int sides) {
	struct tile *tile = survey->tile;
	vm touched = touches(strip, sides);
	if (!vm_any(touched)) {
		return;
	}
	if (survey->may_hide) {
		touched &= ~depth_hides_blocks(&tile->depth, strip->first, strip->nearest);
	}
	if (survey->may_win) {
		touched &= win_blocks(survey, strip, sides);
	}
	survey->pair_count = append_lanes(tile->pairs.names, survey->pair_count,
		vi_lanes() + (strip->first | (int)survey->lane << PAIR_LANE_SHIFT), vm_bits(touched));
}

INLINE void survey_columns(struct survey *survey, int column, int sides) {
	const struct edges *edges = &survey->tile->edges;
	size_t lane = survey->lane;
	int top = edges->top[lane], bottom = edges->bottom[lane];
	vi columns = vi_lanes() + column, x = columns * BLOCK_SIZE;
	struct strip strip;
	strip.beyond = (columns - edges->left[lane]) | (edges->right[lane] - columns);
	vi steps[4];
	unrolled (edge, sides) {
		int touch = edges->touch[edge][lane] + 1;
		steps[edge] = vi_splat(edges->b[edge][lane] * BLOCK_SIZE);
		strip.values[edge] = edges->a[edge][lane] * x + (edges->b[edge][lane] * top * BLOCK_SIZE - touch);
		strip.fills[edge] = vi_splat(edges->fill[edge][lane] - touch);
	}
	vf across = edges->middle[lane] + edges->slope_x[lane] * vf_from(x);
	float slope_y = edges->slope_y[lane], range = edges->range[lane];
	for (int row = top; row <= bottom; row++) {
		vf depth = across + slope_y * (float)(row * BLOCK_SIZE);
		strip.first = row * TILE_COLUMNS + column;
		strip.nearest = depth + range;
		strip.farthest = depth - range;
		survey_strip(survey, &strip, sides);
		unrolled (edge, sides) {
			strip.values[edge] += steps[edge];
		}
	}
}

INLINE void survey_blocks(struct survey *survey, int sides) {
	const struct edges *edges = &survey->tile->edges;
	for (int column = edges->left[survey->lane] / LANES * LANES; column <= edges->right[survey->lane];
		 column += LANES) {
		survey_columns(survey, column, sides);
	}
}

INLINE bool surrounds_tile(const struct edges *edges, size_t lane, int sides) {
	bool surrounds = edges->right[lane] - edges->left[lane] + edges->bottom[lane] - edges->top[lane] ==
		2 * (TILE_COLUMNS - 1);
	for (int edge = 0; surrounds && edge < sides; edge++) {
		int least = (MIN(edges->a[edge][lane], 0) + MIN(edges->b[edge][lane], 0)) * LAST_BLOCK;
		surrounds = least >= edges->fill[edge][lane];
	}
	return surrounds;
}

static bool is_in_front(const struct depth_buffer *buffer, bool is_empty, float depth) {
	vf nearest = vf_splat(DEPTH_FAR);
	if (!is_empty) {
		unrolled (i, TILE_BLOCKS / LANES) {
			nearest = vf_max(vf_load(buffer->nearest + i * LANES), nearest);
		}
	}
	return !vm_any(~vf_less(nearest, vf_splat(depth)));
}

static void take_tile(
	struct depth_buffer *restrict buffer, const struct edges *edges, size_t lane, float farthest) {
	depth_start_over(buffer, farthest);
	memset(buffer->open, 0, sizeof(buffer->open));
	for (int column = 0; column < TILE_COLUMNS; column += LANES) {
		vf across = edges->middle[lane] + edges->slope_x[lane] * vf_from((vi_lanes() + column) * BLOCK_SIZE);
		unrolled (row, TILE_COLUMNS) {
			vf depth = across + edges->slope_y[lane] * (float)(row * BLOCK_SIZE);
			vf_store(buffer->nearest + row * TILE_COLUMNS + column, depth + edges->range[lane]);
			vf_store(buffer->farthest + row * TILE_COLUMNS + column, depth - edges->range[lane]);
		}
	}
}

// For a shape that surrounds the tile. Returns false if anything there may be in front of it.
INLINE bool win_tile(struct survey *survey) {
	struct tile *tile = survey->tile;
	const struct edges *edges = &tile->edges;
	size_t lane = survey->lane;
	float farthest = edges->middle[lane] + MIN(edges->slope_x[lane], 0) * LAST_BLOCK +
		MIN(edges->slope_y[lane], 0) * LAST_BLOCK - edges->range[lane];
	if (!is_in_front(&tile->depth, survey->takes && tile->depth.patches.count == 0, farthest)) {
		return false;
	}
	if (survey->takes) {
		take_tile(&tile->depth, edges, lane, farthest);
		survey->next = tile->depth.patches.items;
	}
	for (int first = 0; first < TILE_BLOCKS; first += survey->longest_run) {
		add_run(survey, first, survey->longest_run);
	}
	tile->worker->stats.counters[RASTER_TILES_SURROUNDED]++;
	return true;
}

INLINE size_t survey_as(
	struct tile *restrict tile, size_t lane, const struct covering *covering, int sides, bool takes) {
	struct depth_buffer *buffer = &tile->depth;
	struct patch *patches = takes ? buffer->patches.items : tile->pending;
	size_t *count = takes ? &buffer->patches.count : &tile->pending_count;
	struct survey survey = {
		.tile = tile,
		.lane = lane,
		.may_win = !area_cuts_blocks(tile->frame.area) && !tile->draw->is_stippled,
		.takes = takes,
		.may_hide = takes || !tile->draw->shows_behind,
		.longest_run = takes || covering->goal == COVER_BLEND_IN_RUNS ? LONGEST_RUN : 1,
		.whole = { full_coverage(covering->samples), covering->sources[lane], .lane = (uint8_t)lane },
		.next = patches + *count,
	};
	if (!(survey.may_win && surrounds_tile(&tile->edges, lane, sides) && win_tile(&survey))) {
		survey_blocks(&survey, sides);
	}
	size_t end = survey.next - patches;
	for (size_t i = *count; takes && i < end; i++) {
		buffer->planes[i] = tile->edges.planes[lane];
	}
	*count = end;
	return survey.pair_count;
}

size_t warnock_survey(struct tile *tile, size_t lane, const struct covering *covering) {
	if (covering->goal == COVER_OPAQUE) {
		return covering->sides == 3 ? survey_as(tile, lane, covering, 3, true)
									: survey_as(tile, lane, covering, 4, true);
	}
	return covering->sides == 3 ? survey_as(tile, lane, covering, 3, false)
								: survey_as(tile, lane, covering, 4, false);
}
