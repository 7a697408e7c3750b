// The operations of simd.h, for AVX-512.
#pragma once

#include <immintrin.h>

#define X86(name) _mm512_##name
typedef __m512i vx;
#include "raster/simd/x86.h"

INLINE vm vf_less(vf a, vf b) {
	return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
INLINE vm vf_equal(vf a, vf b) {
	return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}
INLINE vm vi_equal(vi a, vi b) {
	return _mm512_cmpeq_epi32_mask((vx)a, (vx)b);
}
INLINE vm vi_less(vi a, vi b) {
	return _mm512_cmplt_epi32_mask((vx)a, (vx)b);
}
INLINE vi vi_select(vm mask, vi yes, vi no) {
	return (vi)_mm512_mask_blend_epi32(mask, (vx)no, (vx)yes);
}
INLINE vi vi_select_bits(uint32_t bits, int first, vi yes, vi no) {
	return vi_select((vm)(bits >> first), yes, no);
}

INLINE unsigned vm_bits(vm mask) {
	return mask;
}
INLINE unsigned vm_bits16(const vm masks[1]) {
	return masks[0];
}
INLINE vm vm_from_bits(unsigned bits) {
	return (vm)bits;
}
INLINE bool vm_any(vm mask) {
	return mask != 0;
}
INLINE int lanes_count(unsigned bits) {
	return __builtin_popcount(bits);
}
INLINE vf vf_madd(vf a, vf b, vf c) {
	return _mm512_fmadd_ps(a, b, c);
}
INLINE vf vf_rsqrt(vf a) {
	return refine_rsqrt(a, _mm512_rsqrt14_ps(a));
}
INLINE vorder vorder_from_lanes(vi sources) {
	return sources;
}

// Merging, because the zeroing forms wait for the old value of their destination on Zen.
INLINE vorder vorder_compress(unsigned bits) {
	return (vi)_mm512_mask_compress_epi32((vx)vi_lanes(), (vm)bits, (vx)vi_lanes());
}

INLINE vorder vorder_expand(unsigned bits) {
	return (vi)_mm512_mask_expand_epi32((vx)vi_lanes(), (vm)bits, (vx)vi_lanes());
}

INLINE vi vi_permute(vi a, vorder order) {
	return (vi)_mm512_permutexvar_epi32((vx)order, (vx)a);
}
INLINE vi vi_lookup(const int32_t table[16], vi index) {
	return vi_permute(vi_load(table), index);
}

INLINE vi vi_join(const quad quads[4]) {
	vx all = _mm512_castsi128_si512((__m128i)quads[0]);
	all = _mm512_inserti32x4(all, (__m128i)quads[1], 1);
	all = _mm512_inserti32x4(all, (__m128i)quads[2], 2);
	return (vi)_mm512_inserti32x4(all, (__m128i)quads[3], 3);
}

INLINE void vi_split(vi a, quad quads[4]) {
	quads[0] = (quad)_mm512_castsi512_si128((vx)a);
	quads[1] = (quad)_mm512_extracti32x4_epi32((vx)a, 1);
	quads[2] = (quad)_mm512_extracti32x4_epi32((vx)a, 2);
	quads[3] = (quad)_mm512_extracti32x4_epi32((vx)a, 3);
}

INLINE vi vi_load_bytes(const uint8_t *from) {
	return (vi)_mm512_cvtepu8_epi32((__m128i)quad_load(from));
}
