#include "raster/page/pen.h"

#include <stdlib.h>
#include <string.h>

typedef int32_t spot __attribute__((vector_size(8))); // x and y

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

static void write_word(struct pen *pen, uint32_t word) {
	uint32_t *place = array_push(&pen->memory->words, sizeof(word));
	if (place) {
		*place = word;
	} else {
		pen->out_of_memory = true;
	}
}

static void write_point(struct pen *pen, int x, int y) {
	write_word(pen, (uint32_t)(x - pen->column * PEN_TILE) | (uint32_t)(y - pen->row * PEN_TILE) << 16);
}

static void open_chain(struct pen *pen, int x, int y, bool comes_from_above) {
	pen->chain = pen->memory->words.count;
	pen->comes_from_above = comes_from_above;
	for (int i = 0; i < HEADER_WORDS; i++) {
		write_word(pen, 0);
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

static void move_to(struct pen *pen, int x, int y) {
	lift(pen);
	pen->column = find_tile(x, pen->columns);
	pen->row = find_tile(y, pen->rows);
	open_chain(pen, x, y, false);
}

void pen_dot(struct pen *pen, int x, int y) {
	x = x * PEN_PIXEL + PEN_TILE;
	y = y * PEN_PIXEL + PEN_TILE;
	if (x / PEN_TILE == pen->column && y / PEN_TILE == pen->row) {
		write_point(pen, x, y);
	} else {
		move_to(pen, x, y);
	}
}

// Rounding keeps it within any whole bounds that the exact value is within.
static int interpolate(int from, int change, int part, int whole) {
	return (int)(from + (double)change * part / whole + 0.5);
}

static void draw_line(struct pen *pen, spot from, spot to) {
	int dx = to[0] - from[0], dy = to[1] - from[1];
	int column = find_tile(to[0], pen->columns), row = find_tile(to[1], pen->rows);
	while (pen->column != column || pen->row != row) {
		int exit_x = (pen->column + (dx > 0)) * PEN_TILE, exit_y = (pen->row + (dy > 0)) * PEN_TILE;
		bool is_sideways = pen->row == row ||
			(pen->column != column &&
				llabs((int64_t)(exit_x - from[0]) * dy) < llabs((int64_t)(exit_y - from[1]) * dx));
		if (is_sideways) {
			exit_y = interpolate(from[1], dy, exit_x - from[0], dx);
		} else {
			exit_x = interpolate(from[0], dx, exit_y - from[1], dy);
		}
		write_point(pen, exit_x, exit_y);
		close_chain(pen, !is_sideways && dy < 0);
		pen->column += is_sideways ? (dx > 0) - (dx < 0) : 0;
		pen->row += is_sideways ? 0 : (dy > 0) - (dy < 0);
		open_chain(pen, exit_x, exit_y, !is_sideways && dy > 0);
	}
	write_point(pen, to[0], to[1]);
}

static spot snap(const struct point *point) {
	typedef float pair __attribute__((vector_size(8)));
	return __builtin_convertvector((pair){ point->x, point->y } * (float)PEN_PIXEL + (PEN_TILE + 0.5f), spot);
}

// Takes points while they are in the pen's tile and there is room, and returns how many it took.
static size_t draw_in_tile(struct pen *pen, const struct point *points, size_t count) {
	struct array *words = &pen->memory->words;
	uint32_t *written = (uint32_t *)words->items + words->count;
	spot corner = (spot){ pen->column, pen->row } * PEN_TILE;
	size_t taken = 0;
	for (count = MIN(count, words->capacity - words->count); taken < count; taken++) {
		uint64_t both = (uint64_t)(snap(&points[taken]) - corner);
		if (both & ~((PEN_TILE - 1) * 0x100000001)) {
			break;
		}
		written[taken] = (uint32_t)(both | both >> 16);
	}
	words->count += taken;
	return taken;
}

void pen_polygon(struct pen *pen, const struct point *points, size_t count) {
	spot start = snap(&points[count - 1]);
	move_to(pen, start[0], start[1]);
	for (size_t i = 0; i < count && !pen_stopped(pen); i++) {
		i += draw_in_tile(pen, points + i, count - i);
		if (i < count) {
			draw_line(pen, i ? snap(&points[i - 1]) : start, snap(&points[i]));
		}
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
