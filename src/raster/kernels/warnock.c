#include "raster/kernels/warnock.h"

enum { LAST_BLOCK = TILE_SIZE - BLOCK_SIZE }; // where it starts, in pixels

struct survey {
	struct tile *tile;
	size_t lane;
	bool may_win, takes, may_hide;
	size_t pair_count, won_count;
	int32_t *won;
};

// A vector of blocks in a row, and a shape's edge functions and depths there.
struct strip {
	int first;
	vm spanned;
	vi values[4];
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

// Returns the blocks that the shape does not both fill and have to itself.
INLINE vm win_blocks(struct survey *survey, const struct strip *strip, int sides) {
	struct tile *tile = survey->tile;
	vm lost = ~(strip->spanned & vf_less(vf_load(tile->depth.nearest + strip->first), strip->farthest));
	unrolled (edge, sides) {
		lost |= vi_less(strip->values[edge], vi_splat(tile->edges.fill[edge][survey->lane]));
	}
	if (!vm_any(~lost)) {
		return lost;
	}
	survey->won_count =
		append_lanes(survey->won, survey->won_count, vi_lanes() + strip->first, vm_bits(~lost));
	if (survey->takes) {
		take_blocks(&tile->depth, strip, ~lost);
	}
	return lost;
}

INLINE void survey_strip(struct survey *survey, const struct strip *strip, int sides) {
	struct tile *tile = survey->tile;
	vm touched = strip->spanned;
	if (survey->may_hide) {
		touched &= ~depth_hides_blocks(&tile->depth, strip->first, strip->nearest);
	}
	unrolled (edge, sides) {
		touched &= vi_less(vi_splat(tile->edges.touch[edge][survey->lane]), strip->values[edge]);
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
	struct strip strip = {
		.spanned = vi_less(vi_splat(edges->left[lane] - 1), columns) &
			vi_less(columns, vi_splat(edges->right[lane] + 1)),
	};
	unrolled (edge, sides) {
		strip.values[edge] = edges->a[edge][lane] * x + edges->b[edge][lane] * top * BLOCK_SIZE;
	}
	vf across = edges->middle[lane] + edges->slope_x[lane] * vf_from(x);
	for (int row = top; row <= bottom; row++) {
		vf depth = across + edges->slope_y[lane] * (float)(row * BLOCK_SIZE);
		strip.first = row * TILE_COLUMNS + column;
		strip.nearest = depth + edges->range[lane];
		strip.farthest = depth - edges->range[lane];
		survey_strip(survey, &strip, sides);
		unrolled (edge, sides) {
			strip.values[edge] += edges->b[edge][lane] * BLOCK_SIZE;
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

static bool surrounds_tile(const struct edges *edges, size_t lane, int sides) {
	bool surrounds = edges->right[lane] - edges->left[lane] + edges->bottom[lane] - edges->top[lane] ==
		2 * (TILE_COLUMNS - 1);
	for (int edge = 0; surrounds && edge < sides; edge++) {
		int least = (MIN(edges->a[edge][lane], 0) + MIN(edges->b[edge][lane], 0)) * LAST_BLOCK;
		surrounds = least >= edges->fill[edge][lane];
	}
	return surrounds;
}

// For a shape that surrounds the tile. Returns false if anything there may be in front of it.
INLINE bool win_tile(struct survey *survey) {
	const struct edges *edges = &survey->tile->edges;
	struct depth_buffer *buffer = &survey->tile->depth;
	size_t lane = survey->lane;
	float slope_x = edges->slope_x[lane], slope_y = edges->slope_y[lane], range = edges->range[lane];
	float farthest =
		edges->middle[lane] + MIN(slope_x, 0) * LAST_BLOCK + MIN(slope_y, 0) * LAST_BLOCK - range;
	vf nearest_there = vf_splat(DEPTH_FAR);
	for (int first = 0; buffer->patches.count && first < TILE_BLOCKS; first += LANES) {
		nearest_there = vf_max(vf_load(buffer->nearest + first), nearest_there);
	}
	if (vm_any(~vf_less(nearest_there, vf_splat(farthest)))) {
		return false;
	}
	depth_start_over(buffer, farthest);
	memset(buffer->open, 0, sizeof(buffer->open));
	for (int column = 0; column < TILE_COLUMNS; column += LANES) {
		vf across = edges->middle[lane] + slope_x * vf_from((vi_lanes() + column) * BLOCK_SIZE);
		unrolled (row, TILE_COLUMNS) {
			int first = row * TILE_COLUMNS + column;
			vf depth = across + slope_y * (float)(row * BLOCK_SIZE);
			vf_store(buffer->nearest + first, depth + range);
			vf_store(buffer->farthest + first, depth - range);
			vi_store(survey->won + first, vi_lanes() + first);
		}
	}
	survey->won_count = TILE_BLOCKS;
	return true;
}

size_t warnock_survey(struct tile *tile, size_t lane, const struct covering *covering) {
	int32_t won[TILE_BLOCKS + LANES];
	struct survey survey = {
		.tile = tile,
		.lane = lane,
		.may_win = !area_cuts_blocks(tile->frame.area) && !tile->draw->is_stippled,
		.takes = covering->goal == COVER_OPAQUE,
		.may_hide = !tile->draw->shows_behind,
		.won = won,
	};
	if (survey.may_win && survey.takes && surrounds_tile(&tile->edges, lane, covering->sides) &&
		win_tile(&survey)) {
		tile->worker->stats.counters[RASTER_TILES_SURROUNDED]++;
	} else if (covering->sides == 3) {
		survey_blocks(&survey, 3);
	} else {
		survey_blocks(&survey, 4);
	}
	merge_whole_blocks(tile, lane, won, survey.won_count, covering);
	return survey.pair_count;
}
