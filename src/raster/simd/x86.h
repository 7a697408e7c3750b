// The operations that differ between x86 instruction sets in width alone.
//
// The including header defines X86(name), the intrinsic of that name at its width, and `vx`, the integer
// vector that those take.
#pragma once

INLINE vf vf_min(vf a, vf b) {
	return X86(min_ps)(a, b);
}
INLINE vf vf_max(vf a, vf b) {
	return X86(max_ps)(a, b);
}
INLINE vf vf_sqrt(vf a) {
	return X86(sqrt_ps)(a);
}
INLINE vi vi_round(vf a) {
	return (vi)X86(cvtps_epi32)(a);
}
INLINE vi vi_truncate(vf a) {
	return (vi)X86(cvttps_epi32)(a);
}
INLINE vs vs_pair(vi low, vi high) {
	return (vs)(low | high << 16);
}

INLINE vs vs_low_bytes(vi a) {
	return (vs)a & 0xff;
}

INLINE vi vi_zip_low(vi a, vi b) {
	return (vi)X86(unpacklo_epi32)((vx)a, (vx)b);
}
INLINE vi vi_zip_high(vi a, vi b) {
	return (vi)X86(unpackhi_epi32)((vx)a, (vx)b);
}
INLINE vi vi_evens(vi a, vi b) {
	return (vi)X86(shuffle_ps)((vf)a, (vf)b, 0x88);
}
INLINE vi vi_odds(vi a, vi b) {
	return (vi)X86(shuffle_ps)((vf)a, (vf)b, 0xdd);
}
INLINE vi vi_zip_low_bytes(vi a, vi b) {
	return (vi)X86(unpacklo_epi8)((vx)a, (vx)b);
}
INLINE vi vi_zip_high_bytes(vi a, vi b) {
	return (vi)X86(unpackhi_epi8)((vx)a, (vx)b);
}
INLINE vi vi_narrow(vs a, vs b) {
	return (vi)X86(packus_epi16)((vx)a, (vx)b);
}
INLINE void vi_stream(void *to, vi a) {
	X86(stream_ps)(to, (vf)a);
}
INLINE void stream_finish(void) {
	_mm_sfence();
}

INLINE quad quad_load_pairs(const void *first, const void *second) {
	return (quad)_mm_loadh_pi((__m128)_mm_loadu_si64(first), second);
}

// One step of Newton's method doubles the estimate's good bits.
INLINE vf refine_rsqrt(vf a, vf estimate) {
	return estimate * vf_madd(a * -0.5f * estimate, estimate, vf_splat(1.5f));
}

#ifdef __SSE4_1__
INLINE vi vi_min(vi a, vi b) {
	return (vi)X86(min_epi32)((vx)a, (vx)b);
}
INLINE vi vi_max(vi a, vi b) {
	return (vi)X86(max_epi32)((vx)a, (vx)b);
}
INLINE vf vf_floor(vf a) {
	return X86(floor_ps)(a);
}
INLINE vs vs_scale(vs a, vs fraction) {
	return (vs)X86(mulhrs_epi16)((vx)a, (vx)fraction);
}
INLINE vi vi_zip_neighbours(vi a) {
	vi first_bytes = (vi_lanes() & 1) * 2 + (vi_lanes() & 2) * 4;
	return (vi)X86(shuffle_epi8)((vx)a, (vx)(first_bytes * 0x01010101 + 0x05010400));
}
INLINE vs vs_weigh_bytes(vi bytes, vi weights) {
	return (vs)X86(maddubs_epi16)((vx)bytes, (vx)weights);
}
INLINE vs vs_twice(vi a) {
	return (vs)X86(shuffle_epi8)((vx)a, (vx)((vi_lanes() & 3) * 0x04040404 + 0x01000100));
}
#endif
