// The operations of simd.h, for SSE2 and SSE4.1.
#pragma once

#include <smmintrin.h>

#define X86(name) _mm_##name
typedef __m128i vx;
#include "raster/simd/narrow.h"
#include "raster/simd/x86.h"

INLINE vm vf_less(vf a, vf b) {
	return (vm)_mm_cmplt_ps(a, b);
}
INLINE vm vf_equal(vf a, vf b) {
	return (vm)_mm_cmpeq_ps(a, b);
}
INLINE unsigned vm_bits(vm mask) {
	return (unsigned)_mm_movemask_ps((vf)mask);
}

INLINE unsigned vm_bits16(const vm masks[4]) {
	vx front = _mm_packs_epi32((vx)masks[0], (vx)masks[1]),
	   back = _mm_packs_epi32((vx)masks[2], (vx)masks[3]);
	return (unsigned)_mm_movemask_epi8(_mm_packs_epi16(front, back));
}

INLINE bool vm_any(vm mask) {
	return vm_bits(mask) != 0;
}
INLINE vf vf_madd(vf a, vf b, vf c) {
	return a * b + c;
}
INLINE vf vf_rsqrt(vf a) {
	return refine_rsqrt(a, _mm_rsqrt_ps(a));
}

INLINE vi vi_load_bytes(const uint8_t *from) {
	return (vi)_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_loadu_si64(from), (vx){ 0 }), (vx){ 0 });
}

#ifdef __SSE4_1__
INLINE vi vi_select(vm mask, vi yes, vi no) {
	return (vi)_mm_blendv_ps((vf)no, (vf)yes, (vf)mask);
}
INLINE vi vi_permute(vi a, vorder order) {
	return (vi)_mm_shuffle_epi8((vx)a, (vx)order);
}
#else
INLINE vi vi_select(vm mask, vi yes, vi no) {
	return no ^ (mask & (yes ^ no));
}

INLINE vi vi_permute(vi a, vorder order) {
	vi result = vi_splat(a[0]);
	unrolled (i, 3) {
		result = vi_select(order == LANE_BYTES(i + 1), vi_splat(a[i + 1]), result);
	}
	return result;
}

INLINE vi vi_min(vi a, vi b) {
	return vi_select(a < b, a, b);
}
INLINE vi vi_max(vi a, vi b) {
	return vi_select(a < b, b, a);
}
INLINE vf vf_floor(vf a) {
	return floor_by_truncating(a);
}
INLINE vs vs_twice(vi a) {
	return (vs)_mm_shufflehi_epi16(_mm_shufflelo_epi16((vx)a, 0xa0), 0xa0);
}
INLINE vs vs_scale(vs a, vs fraction) {
	return ((vs)_mm_mulhi_epi16((vx)(a * 4), (vx)fraction) + 1) >> 1;
}
#endif
