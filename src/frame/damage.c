#include "frame/damage.h"

#include <stdlib.h>

void footprint_add(struct footprint *footprint, struct area tiles) {
	unsigned width = MIN(tiles.right - tiles.left, FOOTPRINT_COLUMNS);
	uint64_t columns = ((UINT64_C(1) << width) - 1) << (unsigned)tiles.left % FOOTPRINT_COLUMNS;
	columns = (uint32_t)(columns | columns >> FOOTPRINT_COLUMNS);
	unsigned bottom = MIN(tiles.bottom, tiles.top + FOOTPRINT_ROWS);
	for (unsigned row = tiles.top; row < bottom; row++) {
		footprint->row_pairs[row % FOOTPRINT_ROWS / 2] |= columns << row % 2 * FOOTPRINT_COLUMNS;
	}
}

bool damage_resize(struct damage *damage, struct area surface) {
	damage_finish(damage);
	struct area grid = area_cells(surface, RASTER_TILE_SIZE);
	damage->tiles = calloc((size_t)grid.right * grid.bottom, sizeof(*damage->tiles));
	damage->chosen = malloc((size_t)grid.right * grid.bottom);
	if (!damage->tiles || !damage->chosen) {
		return false;
	}
	damage->surface = surface;
	damage->columns = grid.right;
	damage->rows = grid.bottom;
	damage_add(damage, surface, true);
	return true;
}

void damage_finish(struct damage *damage) {
	free(damage->tiles);
	free(damage->chosen);
	*damage = (struct damage){ 0 };
}

static bool is_after(const _Atomic uint64_t *change, uint64_t draw) {
	return atomic_load_explicit(change, memory_order_relaxed) > draw;
}

// Looking first lets threads share the cache line.
static void set_after(_Atomic uint64_t *change, uint64_t draw) {
	if (!is_after(change, draw)) {
		atomic_store_explicit(change, draw + 1, memory_order_relaxed);
	}
}

static bool is_stale(const struct tile_history *tile) {
	return atomic_load_explicit(&tile->is_stale, memory_order_relaxed);
}

void damage_add(struct damage *damage, struct area area, bool is_in_backdrop) {
	const struct area tiles = damage_tiles(damage, area);
	const uint64_t draws = damage->draws;
	for (int row = tiles.top; row < tiles.bottom; row++) {
		struct tile_history *first = &damage->tiles[row * damage->columns];
		set_after(&damage->row_changes[row], draws);
		for (struct tile_history *tile = first + tiles.left; tile < first + tiles.right; tile++) {
			set_after(&tile->changed, draws);
			if (is_in_backdrop && !is_stale(tile)) {
				atomic_store_explicit(&tile->is_stale, true, memory_order_relaxed);
			}
		}
	}
}

static void describe_run(struct frame_damage *result, struct area run) {
	for (size_t i = 0; i < result->count; i++) {
		struct area above = rect_area(result->rects[i]);
		bool continues = above.left == run.left && above.right == run.right && above.bottom == run.top;
		// The last rectangle takes in all that there is no room for.
		if (continues || i == FRAME_MAX_DAMAGE - 1) {
			result->rects[i] = area_rect(area_union(above, run));
			return;
		}
	}
	result->rects[result->count++] = area_rect(run);
}

void damage_describe(const struct damage *damage, struct frame_damage *result) {
	const uint64_t draws = damage->draws;
	const int columns = damage->columns;
	result->count = 0;
	for (int row = 0; row < damage->rows; row++) {
		const struct tile_history *tiles = &damage->tiles[row * columns];
		const int end = is_after(&damage->row_changes[row], draws) ? columns : 0;
		for (int column = 0; column < end; column++) {
			int first = column;
			while (column < columns && is_after(&tiles[column].changed, draws)) {
				column++;
			}
			if (column > first) {
				struct area run = area_union(tile_area(first, row), tile_area(column - 1, row));
				describe_run(result, area_intersect(run, damage->surface));
			}
		}
	}
}

struct tile_choice damage_choose(
	struct damage *damage, unsigned age, enum tile_filter filter, struct area area) {
	const bool is_known = age > 0 && age < FRAME_AGE_UNKNOWN && age <= damage->draws;
	const uint64_t held = is_known ? damage->draws + 1 - age : 0;
	const struct area inside = damage_tiles(damage, area);
	const int columns = damage->columns;
	struct tile_choice choice = { .damage = damage, .tiles = damage->chosen };
	memset(damage->chosen, 0, (size_t)columns * damage->rows);
	for (int row = 0; row < damage->rows; row++) {
		const struct tile_history *tiles = &damage->tiles[row * columns];
		const int end = is_after(&damage->row_changes[row], held) ? columns : 0;
		for (int column = 0; column < end; column++) {
			if (!is_after(&tiles[column].changed, held)) {
				continue;
			}
			struct area tile = { column, row, column + 1, row + 1 };
			if (area_contains(inside, tile) == (filter != TILES_OUTSIDE) &&
				(filter != TILES_STALE_INSIDE || is_stale(&tiles[column]))) {
				damage->chosen[row * columns + column] = 1;
				footprint_add(&choice.footprint, tile);
				choice.count++;
			}
		}
	}
	return choice;
}

void damage_refresh(struct damage *damage) {
	for (int i = 0; i < damage->columns * damage->rows; i++) {
		if (damage->chosen[i]) {
			atomic_store_explicit(&damage->tiles[i].is_stale, false, memory_order_relaxed);
		}
	}
}

bool tile_choice_meets(const struct tile_choice *choice, struct area area) {
	const struct area tiles = damage_tiles(choice->damage, area);
	for (int row = tiles.top; row < tiles.bottom; row++) {
		for (int column = tiles.left; column < tiles.right; column++) {
			if (choice->tiles[row * choice->damage->columns + column]) {
				return true;
			}
		}
	}
	return false;
}
