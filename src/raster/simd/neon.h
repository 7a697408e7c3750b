// The operations of simd.h, for NEON on 64-bit and 32-bit ARM.
#pragma once

#include <arm_neon.h>
#include <math.h>

#include "raster/simd/narrow.h"

INLINE vm vf_less(vf a, vf b) {
	return (vm)vcltq_f32(a, b);
}
INLINE vm vf_equal(vf a, vf b) {
	return (vm)vceqq_f32(a, b);
}
INLINE vi vi_select(vm mask, vi yes, vi no) {
	return vbslq_s32((uint32x4_t)mask, yes, no);
}
INLINE vi vi_min(vi a, vi b) {
	return vminq_s32(a, b);
}
INLINE vi vi_max(vi a, vi b) {
	return vmaxq_s32(a, b);
}
INLINE vi vi_truncate(vf a) {
	return vcvtq_s32_f32(a);
}
INLINE vs vs_pair(vi low, vi high) {
	return (vs)vsliq_n_s32(low, high, 16);
}

INLINE vs vs_twice(vi a) {
	return vtrnq_s16((vs)a, (vs)a).val[0];
}

// A mask would be done in place, and cost a copy.
INLINE vs vs_low_bytes(vi a) {
	return (vs)vtrnq_u8((uint8x16_t)a, vdupq_n_u8(0)).val[0];
}

INLINE vs vs_scale(vs a, vs fraction) {
	return vqrdmulhq_s16(a, fraction);
}

INLINE vf vf_rsqrt(vf a) {
	vf estimate = vrsqrteq_f32(a);
	estimate *= vrsqrtsq_f32(a * estimate, estimate);
	return estimate * vrsqrtsq_f32(a * estimate, estimate);
}

INLINE quad quad_load_pairs(const void *first, const void *second) {
	return vcombine_s32(vld1_s32(first), vld1_s32(second));
}

INLINE vi vi_zip_low_bytes(vi a, vi b) {
	return (vi)vzipq_u8((uint8x16_t)a, (uint8x16_t)b).val[0];
}
INLINE vi vi_zip_high_bytes(vi a, vi b) {
	return (vi)vzipq_u8((uint8x16_t)a, (uint8x16_t)b).val[1];
}
INLINE vi vi_narrow(vs a, vs b) {
	return (vi)vcombine_u8(vqmovun_s16(a), vqmovun_s16(b));
}

INLINE vi vi_load_bytes(const uint8_t *from) {
	return (vi)vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(from))));
}

// ARM cores notice a run of whole cache lines by themselves, and stop allocating them.
INLINE void vi_stream(void *to, vi a) {
	vi_store(to, a);
}
INLINE void stream_finish(void) {
}

#ifdef __aarch64__
INLINE unsigned sum_lanes(vi a) {
	return (unsigned)vaddvq_s32(a);
}
INLINE vf vf_min(vf a, vf b) {
	return vminnmq_f32(a, b);
}
INLINE vf vf_max(vf a, vf b) {
	return vmaxnmq_f32(a, b);
}
INLINE vf vf_madd(vf a, vf b, vf c) {
	return vfmaq_f32(c, a, b);
}
INLINE vf vf_sqrt(vf a) {
	return vsqrtq_f32(a);
}
INLINE vf vf_floor(vf a) {
	return vrndmq_f32(a);
}
INLINE vi vi_round(vf a) {
	return vcvtnq_s32_f32(a);
}
INLINE vi vi_permute(vi a, vorder order) {
	return (vi)vqtbl1q_u8((uint8x16_t)a, (uint8x16_t)order);
}
INLINE vi vi_lookup(const int32_t table[16], vi index) {
	return (vi)vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), (uint8x16_t)vorder_from_lanes(index));
}

INLINE vi vi_zip_low(vi a, vi b) {
	return vzip1q_s32(a, b);
}
INLINE vi vi_zip_high(vi a, vi b) {
	return vzip2q_s32(a, b);
}
INLINE vi vi_evens(vi a, vi b) {
	return vuzp1q_s32(a, b);
}
INLINE vi vi_odds(vi a, vi b) {
	return vuzp2q_s32(a, b);
}
#else
INLINE unsigned sum_lanes(vi a) {
	int32x2_t halves = vadd_s32(vget_low_s32(a), vget_high_s32(a));
	return (unsigned)vget_lane_s32(vpadd_s32(halves, halves), 0);
}

INLINE vf vf_min(vf a, vf b) {
	return vbslq_f32(vcltq_f32(a, b), a, b);
}
INLINE vf vf_max(vf a, vf b) {
	return vbslq_f32(vcltq_f32(b, a), a, b);
}
INLINE vf vf_madd(vf a, vf b, vf c) {
	return vmlaq_f32(c, a, b);
}
INLINE vf vf_sqrt(vf a) {
	return (vf){ sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3]) };
}
INLINE vf vf_floor(vf a) {
	return floor_by_truncating(a);
}
// Past 2^23 a float has no fraction, so the addition rounds.
INLINE vi vi_round(vf a) {
	return (vi)(a + 0x1.8p23f) - (vi)vf_splat(0x1.8p23f);
}

INLINE vi vi_permute(vi a, vorder order) {
	uint8x8x2_t table = { { vget_low_u8((uint8x16_t)a), vget_high_u8((uint8x16_t)a) } };
	return (vi)vcombine_u8(
		vtbl2_u8(table, vget_low_u8((uint8x16_t)order)), vtbl2_u8(table, vget_high_u8((uint8x16_t)order)));
}

INLINE vi vi_zip_low(vi a, vi b) {
	return vzipq_s32(a, b).val[0];
}
INLINE vi vi_zip_high(vi a, vi b) {
	return vzipq_s32(a, b).val[1];
}
INLINE vi vi_evens(vi a, vi b) {
	return vuzpq_s32(a, b).val[0];
}
INLINE vi vi_odds(vi a, vi b) {
	return vuzpq_s32(a, b).val[1];
}
#endif

INLINE unsigned vm_bits(vm mask) {
	return sum_lanes(mask & (vi){ 1, 2, 4, 8 });
}

INLINE unsigned vm_bits16(const vm masks[4]) {
	vi nibbles = vsliq_n_s32(vsliq_n_s32(masks[0], masks[1], 4), vsliq_n_s32(masks[2], masks[3], 4), 8);
	return sum_lanes(nibbles & (vi){ 0x1111, 0x2222, 0x4444, 0x8888 });
}

INLINE bool vm_any(vm mask) {
	return sum_lanes(mask) != 0;
}
