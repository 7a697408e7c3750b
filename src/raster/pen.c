#include "raster/pen.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = sizeof(struct chain) / sizeof(uint32_t) };

// While the pen draws, a slot's winding is by how much that changes along the top of its tile.
static struct trace *find_slot(const struct pen *pen, int column, int row) {
	return (struct trace *)pen->memory->slots.items + row * (pen->columns + 2) + column;
}

static int find_tile(int coordinate, int count) {
	return CLAMP(coordinate / PEN_TILE, 0, count + 1);
}

static bool is_wanted(const struct pen *pen, int column, int row) {
	return area_contains(pen->tiles, (struct area){ column - 1, row - 1, column, row }) &&
		(!pen->marks || pen->marks[(row - 1) * pen->columns + column - 1]);
}

static void write_point(struct pen *pen, int x, int y) {
	pen_write(pen, (uint32_t)(x - pen->column * PEN_TILE) | (uint32_t)(y - pen->row * PEN_TILE) << 16);
}

static void open_chain(struct pen *pen, int x, int y, bool comes_from_above) {
	pen->chain = pen->memory->words.count;
	pen->comes_from_above = comes_from_above;
	for (int i = 0; i < HEADER_WORDS; i++) {
		pen_write(pen, 0);
	}
	write_point(pen, x, y);
}

static void note_visit(struct pen *pen) {
	uint8_t *left = &pen->spans[pen->row].left, *right = &pen->spans[pen->row].right;
	*left = *right ? MIN(*left, pen->column) : pen->column;
	*right = MAX(*right, pen->column + 1);
	pen->top = MIN(pen->top, pen->row);
	pen->bottom = MAX(pen->bottom, pen->row + 1);
}

static void close_chain(struct pen *pen, bool leaves_above) {
	struct array *words = &pen->memory->words;
	struct trace *slot = find_slot(pen, pen->column, pen->row);
	slot->winding += leaves_above - pen->comes_from_above;
	note_visit(pen);
	pen->out_of_memory |= words->count > INT32_MAX / 2;
	if (pen->out_of_memory || !is_wanted(pen, pen->column, pen->row)) {
		words->count = pen->chain;
		return;
	}
	*(struct chain *)((uint32_t *)words->items + pen->chain) = (struct chain){
		.next = slot->chain,
		.count = words->count - pen->chain - HEADER_WORDS,
		.comes_from_above = pen->comes_from_above,
		.leaves_above = leaves_above,
	};
	slot->chain = pen->chain + 1;
}

static void lift(struct pen *pen) {
	if (pen->memory->words.count > pen->chain) {
		close_chain(pen, false);
	}
}

bool pen_begin(struct pen *pen) {
	struct array *slots = &pen->memory->slots;
	size_t count = (size_t)(pen->columns + 2) * (pen->rows + 2);
	if (count > slots->count) {
		if (!array_reserve(slots, count, sizeof(struct trace))) {
			return false;
		}
		memset(slots->items, 0, count * sizeof(struct trace));
		slots->count = count;
	}
	pen->chain = pen->memory->words.count;
	pen->top = PEN_ROWS;
	return true;
}

void pen_move(struct pen *pen, int x, int y) {
	lift(pen);
	pen->x = x;
	pen->y = y;
	pen->column = find_tile(x, pen->columns);
	pen->row = find_tile(y, pen->rows);
	open_chain(pen, x, y, false);
}

// Rounding keeps it within any whole bounds that the exact value is within.
static int interpolate(int from, int change, int part, int whole) {
	return (int)(from + (double)change * part / whole + 0.5);
}

void pen_cross_tiles(struct pen *pen, int x, int y) {
	int dx = x - pen->x, dy = y - pen->y;
	int column = find_tile(x, pen->columns), row = find_tile(y, pen->rows);
	while (pen->column != column || pen->row != row) {
		int exit_x = (pen->column + (dx > 0)) * PEN_TILE, exit_y = (pen->row + (dy > 0)) * PEN_TILE;
		bool is_sideways = pen->row == row ||
			(pen->column != column &&
				llabs((int64_t)(exit_x - pen->x) * dy) < llabs((int64_t)(exit_y - pen->y) * dx));
		if (is_sideways) {
			exit_y = interpolate(pen->y, dy, exit_x - pen->x, dx);
		} else {
			exit_x = interpolate(pen->x, dx, exit_y - pen->y, dy);
		}
		write_point(pen, exit_x, exit_y);
		close_chain(pen, !is_sideways && dy < 0);
		pen->column += is_sideways ? (dx > 0) - (dx < 0) : 0;
		pen->row += is_sideways ? 0 : (dy > 0) - (dy < 0);
		open_chain(pen, exit_x, exit_y, !is_sideways && dy > 0);
	}
}

bool pen_end(struct pen *pen, pen_receiver *receive, void *context) {
	lift(pen);
	struct array *words = &pen->memory->words;
	bool ok = !pen->out_of_memory && array_reserve(words, words->count + CHAIN_PADDING, sizeof(uint32_t));
	for (int row = pen->top; row < pen->bottom; row++) {
		int32_t winding = 0;
		for (int column = pen->spans[row].left; column < pen->spans[row].right; column++) {
			struct trace *slot = find_slot(pen, column, row);
			if (ok && (slot->chain || (winding && is_wanted(pen, column, row)))) {
				receive(context, column - 1, row - 1, (struct trace){ winding, slot->chain });
			}
			winding += slot->winding;
			*slot = (struct trace){ 0 };
		}
	}
	return ok;
}

void pen_memory_finish(struct pen_memory *memory) {
	array_finish(&memory->words);
	array_finish(&memory->slots);
}
