// The operations that are the same for every instruction set with four lanes.
#pragma once

#include "raster/tables.h"

INLINE vm vi_equal(vi a, vi b) {
	return a == b;
}
INLINE vm vi_less(vi a, vi b) {
	return a < b;
}

INLINE vm vm_from_bits(unsigned bits) {
	vi own = { 1, 2, 4, 8 };
	return (own & (int32_t)bits) == own;
}

INLINE vi vi_select_bits(uint32_t bits, int first, vi yes, vi no) {
	vu own = (vu){ 1, 2, 4, 8 } << first;
	return vi_select((own & bits) == 0, no, yes);
}

INLINE int lanes_count(unsigned bits) {
	return COUNT_OF_FOUR(bits);
}
INLINE vorder vorder_compress(unsigned bits) {
	return quad_load(compress_bytes[bits]);
}
INLINE vorder vorder_expand(unsigned bits) {
	return quad_load(expand_bytes[bits]);
}
INLINE vorder vorder_from_lanes(vi sources) {
	return LANE_BYTES(sources);
}

#ifndef __aarch64__
INLINE vi vi_lookup(const int32_t table[16], vi index) {
	return (vi){ table[index[0]], table[index[1]], table[index[2]], table[index[3]] };
}
#endif

INLINE vi vi_join(const quad quads[1]) {
	return quads[0];
}
INLINE void vi_split(vi a, quad quads[1]) {
	quads[0] = a;
}

// For the sets that cannot round down.
INLINE vf floor_by_truncating(vf a) {
	vf whole = __builtin_convertvector(vi_truncate(a), vf);
	return whole - (vf)(vf_less(a, whole) & (vi)vf_splat(1));
}
