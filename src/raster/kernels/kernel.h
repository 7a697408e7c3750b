// What every kernel file needs. Each is compiled once for each instruction set, with ISA naming it.
#pragma once

#include "raster/mesh/mesh.h"
#include "raster/pass.h"
#include "raster/simd/simd.h"
#include "raster/tables.h"

#define QUOTE(text) #text
#define QUOTE_VALUE(text) QUOTE(text)
// Ends a declaration, and gives each build of it a symbol of its own.
#define PER_ISA(name) __asm__(#name "_" QUOTE_VALUE(ISA))

#define each_bit(bit, set) \
	for (uint64_t bit##_rest = (set), bit; bit##_rest && ((bit) = __builtin_ctzll(bit##_rest), 1); \
		 bit##_rest &= bit##_rest - 1)

// A block is PARTS vectors, each of QUADS rows.
enum { PARTS = BLOCK_PIXELS / LANES, CACHE_LINE = 64 };

INLINE vi block_x(size_t block) {
	return vi_load(block_columns[block % TILE_COLUMNS].whole);
}

INLINE vi block_y(size_t block, int part) {
	return vi_load(block_rows[block / TILE_COLUMNS].whole + part * LANES);
}

INLINE vm block_within(unsigned block, int part, struct area area) {
	vi x = block_x(block), y = block_y(block, part);
	return vi_less(
		vi_splat(-1), (x - area.left) | (y - area.top) | (area.right - 1 - x) | (area.bottom - 1 - y));
}

// Selects by the bits of a patch's coverage, from `first` on.
INLINE vi select_covered(uint64_t coverage, int first, vi yes, vi no) {
	return vi_select_bits((uint32_t)(coverage >> first / 32 * 32), first % 32, yes, no);
}

// a * x + b * y + c * z + d, rounded alike on every instruction set.
INLINE vf transform_row(const float row[4], const vf point[3]) {
	return row[0] * point[0] + row[1] * point[1] + (row[2] * point[2] + row[3]);
}

// a * b + c * d for factors below 2^22: exact up to 2^30, and held there beyond.
INLINE vi saturating_dot(vi a, vi b, vi c, vi d, vf *estimate) {
	*estimate = vf_from(a) * vf_from(b) + vf_from(c) * vf_from(d);
	vi limit = ((vi)*estimate & INT32_MIN) | 1 << 30;
	return vi_select(vf_less(vf_abs(*estimate), vf_splat(0x1p30f)), a * b + c * d, limit);
}
