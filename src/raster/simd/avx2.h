// The operations of simd.h, for AVX2 with FMA.
#pragma once

#include <immintrin.h>

#include "raster/tables.h"

#define X86(name) _mm256_##name
typedef __m256i vx;
#include "raster/simd/x86.h"

INLINE vm vf_less(vf a, vf b) {
	return (vm)_mm256_cmp_ps(a, b, _CMP_LT_OQ);
}
INLINE vm vf_equal(vf a, vf b) {
	return (vm)_mm256_cmp_ps(a, b, _CMP_EQ_OQ);
}
INLINE vm vi_equal(vi a, vi b) {
	return a == b;
}
INLINE vm vi_less(vi a, vi b) {
	return a < b;
}
INLINE vi vi_select(vm mask, vi yes, vi no) {
	return (vi)_mm256_blendv_ps((vf)no, (vf)yes, (vf)mask);
}
// Only the sign of each lane selects.
INLINE vi vi_select_bits(uint32_t bits, int first, vi yes, vi no) {
	return vi_select(vi_splat((int32_t)bits) << (31 - first - vi_lanes()), yes, no);
}

INLINE unsigned vm_bits(vm mask) {
	return (unsigned)_mm256_movemask_ps((vf)mask);
}
INLINE unsigned vm_bits16(const vm masks[2]) {
	return vm_bits(masks[0]) | vm_bits(masks[1]) << 8;
}

INLINE vm vm_from_bits(unsigned bits) {
	vi own = { 1, 2, 4, 8, 16, 32, 64, 128 };
	return (own & (int32_t)bits) == own;
}

INLINE bool vm_any(vm mask) {
	return vm_bits(mask) != 0;
}
INLINE int lanes_count(unsigned bits) {
	return __builtin_popcount(bits);
}
INLINE vf vf_madd(vf a, vf b, vf c) {
	return _mm256_fmadd_ps(a, b, c);
}
INLINE vf vf_rsqrt(vf a) {
	return refine_rsqrt(a, _mm256_rsqrt_ps(a));
}
INLINE vorder vorder_from_lanes(vi sources) {
	return sources;
}
INLINE vorder vorder_compress(unsigned bits) {
	return (vi)_mm256_cvtepu8_epi32(_mm_loadu_si64(&compress_lanes[bits]));
}
INLINE vorder vorder_expand(unsigned bits) {
	return (vi)_mm256_cvtepu8_epi32(_mm_loadu_si64(&expand_lanes[bits]));
}
INLINE vi vi_permute(vi a, vorder order) {
	return (vi)_mm256_permutevar8x32_epi32((vx)a, (vx)order);
}

INLINE vi vi_lookup(const int32_t table[16], vi index) {
	return vi_select(index > 7, vi_permute(vi_load(table + 8), index), vi_permute(vi_load(table), index));
}

INLINE vi vi_join(const quad quads[2]) {
	return (vi)_mm256_set_m128i((__m128i)quads[1], (__m128i)quads[0]);
}

INLINE void vi_split(vi a, quad quads[2]) {
	quads[0] = (quad)_mm256_castsi256_si128((vx)a);
	quads[1] = (quad)_mm256_extracti128_si256((vx)a, 1);
}

INLINE vi vi_load_bytes(const uint8_t *from) {
	return (vi)_mm256_cvtepu8_epi32(_mm_loadu_si64(from));
}
