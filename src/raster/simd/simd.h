// Vectors of LANES values, for the instruction set that this file is compiled for.
//
// C's operators do arithmetic. Each instruction set's header adds the operations declared here, and all
// give the same bits on every set, but for vf_madd() and vf_rsqrt(). Keep those two away from coverage,
// depth, texture addresses and alpha, where the last bit can change a pixel.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define LANES 16
#define SIMD_HEADER "raster/simd/avx512.h"
#elif defined(__AVX2__)
#define LANES 8
#define SIMD_HEADER "raster/simd/avx2.h"
#elif defined(__SSE2__)
#define LANES 4
#define SIMD_HEADER "raster/simd/sse.h"
#else
#define LANES 4
#define SIMD_HEADER "raster/simd/neon.h"
#endif

#define INLINE static inline __attribute__((always_inline))
#define ALIGNED __attribute__((aligned(64)))
// A short loop of fixed length, which must vanish for its vectors to stay in registers.
#define unrolled(i, count) _Pragma("GCC unroll 16") for (int i = 0; (i) < (count); (i)++)

// Makes the compiler finish a value here, where it would reorder a long chain and run out of registers.
#ifdef __SSE2__
#define keep_order(vector) __asm__ volatile("" : "+v"(vector))
#else
#define keep_order(vector) __asm__ volatile("" : "+w"(vector))
#endif

enum { QUADS = LANES / 4, ALL_LANES = (1 << LANES) - 1 };

typedef float vf __attribute__((vector_size(4 * LANES)));
typedef int32_t vi __attribute__((vector_size(4 * LANES)));
typedef uint32_t vu __attribute__((vector_size(4 * LANES)));
typedef int16_t vs __attribute__((vector_size(4 * LANES))); // two to a lane
typedef uint16_t vus __attribute__((vector_size(4 * LANES)));
typedef int32_t quad __attribute__((vector_size(16))); // four neighbouring lanes
typedef vi vorder; // says which lane goes where; only vi_permute() reads it

// A truth value per lane, combined with & | ~.
#if LANES == 16
typedef uint16_t vm;
#else
typedef vi vm;
#endif

INLINE vm vf_less(vf a, vf b);
INLINE vm vf_equal(vf a, vf b);
INLINE vm vi_less(vi a, vi b);
INLINE vm vi_equal(vi a, vi b);
INLINE vi vi_select(vm mask, vi yes, vi no);
INLINE vi vi_select_bits(uint32_t bits, int first, vi yes, vi no); // by bit `first` + lane
INLINE unsigned vm_bits(vm mask);
INLINE unsigned vm_bits16(const vm masks[16 / LANES]);
INLINE vm vm_from_bits(unsigned bits); // ignores bits past the last lane
INLINE bool vm_any(vm mask);
INLINE int lanes_count(unsigned bits);

// These two give `b` if `a` is NaN.
INLINE vf vf_min(vf a, vf b);
INLINE vf vf_max(vf a, vf b);
INLINE vi vi_min(vi a, vi b);
INLINE vi vi_max(vi a, vi b);
INLINE vf vf_madd(vf a, vf b, vf c); // a * b + c, perhaps fused
INLINE vf vf_sqrt(vf a);
INLINE vf vf_rsqrt(vf a); // to about 21 bits
// These three are exact below 2^22, and vi_truncate() below 2^31.
INLINE vf vf_floor(vf a);
INLINE vi vi_round(vf a);
INLINE vi vi_truncate(vf a);
INLINE vs vs_pair(vi low, vi high); // the low halves of both; `low` is below 2^16
INLINE vs vs_twice(vi a); // the low half in both
INLINE vs vs_low_bytes(vi a);
INLINE vs vs_scale(vs a, vs fraction); // a * fraction / 2^15, rounded; |a| < 2^13

INLINE vorder vorder_from_lanes(vi sources);
INLINE vorder vorder_compress(unsigned bits); // the lanes in `bits` move to the front
INLINE vorder vorder_expand(unsigned bits); // the front lanes move to those in `bits`
INLINE vi vi_permute(vi a, vorder order);
INLINE vi vi_lookup(const int32_t table[16], vi index);

// These four work within each quad: a0 b0 a1 b1, a2 b2 a3 b3, a0 a2 b0 b2 and a1 a3 b1 b3.
INLINE vi vi_zip_low(vi a, vi b);
INLINE vi vi_zip_high(vi a, vi b);
INLINE vi vi_evens(vi a, vi b);
INLINE vi vi_odds(vi a, vi b);
INLINE vi vi_join(const quad quads[QUADS]);
INLINE void vi_split(vi a, quad quads[QUADS]);
INLINE quad quad_load_pairs(const void *first, const void *second);
INLINE vi vi_load_bytes(const uint8_t *from); // one to a lane; it may read up to 16

// These work within each quad too, on bytes. The first two are like vi_zip_low() and vi_zip_high().
INLINE vi vi_zip_low_bytes(vi a, vi b);
INLINE vi vi_zip_high_bytes(vi a, vi b);
INLINE vi vi_zip_neighbours(vi a); // the bytes of each even lane with those of the next
INLINE vi vi_narrow(vs a, vs b); // all of a, then all of b, clamped to 0..255
// Multiplies unsigned bytes by signed ones, and adds them in pairs. The sums must fit.
INLINE vs vs_weigh_bytes(vi bytes, vi weights);

// Stores past the cache, at an aligned address. stream_finish() lets other threads see it.
INLINE void vi_stream(void *to, vi a);
INLINE void stream_finish(void);

INLINE vf vf_splat(float value) {
	return value - (vf){ 0 };
}

INLINE vi vi_splat(int32_t value) {
	return value - (vi){ 0 };
}

INLINE quad quad_load(const void *from) {
	quad value;
	memcpy(&value, from, sizeof(value));
	return value;
}

typedef vi vi_unaligned __attribute__((aligned(4)));
typedef vf vf_unaligned __attribute__((aligned(4)));

INLINE vi vi_load(const int32_t *from) {
	return *(const vi_unaligned *)from;
}

INLINE vf vf_load(const float *from) {
	return *(const vf_unaligned *)from;
}

INLINE void vi_store(int32_t *to, vi a) {
	*(vi_unaligned *)to = a;
}

INLINE void vf_store(float *to, vf a) {
	*(vf_unaligned *)to = a;
}

// 0, 1, 2 ...
INLINE vi vi_lanes(void) {
	static const int32_t lanes[16] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
	return vi_load(lanes);
}

#include SIMD_HEADER

#ifndef __SSE4_1__
INLINE vi vi_zip_neighbours(vi a) {
	return vi_zip_low_bytes(vi_evens(a, a), vi_odds(a, a));
}

INLINE vs vs_weigh_bytes(vi bytes, vi weights) {
	return vs_low_bytes(bytes) * ((vs)((vus)weights << 8) >> 8) + (vs)((vus)bytes >> 8) * ((vs)weights >> 8);
}
#endif

INLINE vf vf_from(vi a) {
	return __builtin_convertvector(a, vf);
}

INLINE vf vf_select(vm mask, vf yes, vf no) {
	return (vf)vi_select(mask, (vi)yes, (vi)no);
}

// Zero outside the mask.
INLINE vf vf_keep(vm mask, vf a) {
#if LANES == 16
	return vf_select(mask, a, vf_splat(0));
#else
	return (vf)(mask & (vi)a);
#endif
}

INLINE vf vf_permute(vf a, vorder order) {
	return (vf)vi_permute((vi)a, order);
}

INLINE vf vf_abs(vf a) {
	return (vf)((vi)a & INT32_MAX);
}

// NaN gives `low`.
INLINE vf vf_clamp(vf a, float low, float high) {
	return vf_min(vf_max(a, vf_splat(low)), vf_splat(high));
}

// Into 0..1, by repeating that range or by mirroring it.
INLINE vf vf_fold(vf a, bool mirrors) {
	return mirrors ? vf_abs(a - 2 * vf_floor(a * 0.5f + 0.5f)) : a - vf_floor(a);
}

INLINE vs vs_lerp(vs from, vs to, vs fraction) {
	return from + vs_scale(to - from, fraction);
}

// The lanes below `count`, which may be more than there are.
INLINE unsigned lanes_below(int count) {
	return count < LANES ? (1u << count) - 1 : ALL_LANES;
}

// The least and the greatest of two vectors that hold no NaN.
INLINE void vf_range(vf lows, vf highs, float *least, float *greatest) {
	// Negated, the highs share the search with the lows.
	vf both = vf_min((vf)vi_evens((vi)lows, (vi)-highs), (vf)vi_odds((vi)lows, (vi)-highs));
	both = vf_min((vf)vi_evens((vi)both, (vi)both), (vf)vi_odds((vi)both, (vi)both));
	for (int distance = LANES / 2; distance >= 4; distance /= 2) {
		both = vf_min(both, vf_permute(both, vorder_from_lanes(vi_lanes() ^ distance)));
	}
	*least = both[0];
	*greatest = -both[1];
}

// Puts in order what was made of two vectors within each quad: the first halves of all, then the second.
INLINE vi vi_unweave(vi a) {
	if (QUADS == 1) {
		return a;
	}
	const vi lanes = vi_lanes(), place = lanes % (LANES / 2);
	return vi_permute(a, vorder_from_lanes(place / 2 * 4 + lanes / (LANES / 2) * 2 + lanes % 2));
}

// Transposes each 4x4 square that the four vectors' quads form.
INLINE void vi_transpose(vi rows[4]) {
	vi a = vi_zip_low(rows[0], rows[2]), b = vi_zip_low(rows[1], rows[3]);
	vi c = vi_zip_high(rows[0], rows[2]), d = vi_zip_high(rows[1], rows[3]);
	rows[0] = vi_zip_low(a, b);
	rows[1] = vi_zip_high(a, b);
	rows[2] = vi_zip_low(c, d);
	rows[3] = vi_zip_high(c, d);
}

// Reads four words for each lane, `offset` bytes into its record.
INLINE void vi_gather_records(const void *const records[LANES], size_t offset, vi fields[4]) {
	unrolled (row, 4) {
		quad quads[QUADS];
		unrolled (i, QUADS) {
			quads[i] = quad_load((const char *)records[4 * i + row] + offset);
		}
		fields[row] = vi_join(quads);
	}
	vi_transpose(fields);
}

// Writes LANES records of four words.
INLINE void vi_store_records(quad *records, vi fields[4]) {
	vi_transpose(fields);
	unrolled (row, 4) {
		quad quads[QUADS];
		vi_split(fields[row], quads);
		unrolled (i, QUADS) {
			memcpy(records + 4 * i + row, &quads[i], sizeof(quad));
		}
	}
}

// Reads words[index] and the word after it, for each lane.
INLINE void vi_gather_pairs(const uint32_t *words, const int32_t index[LANES], vi *first, vi *second) {
	quad front[QUADS], back[QUADS];
	unrolled (i, QUADS) {
		front[i] = quad_load_pairs(words + index[4 * i], words + index[4 * i + 1]);
		back[i] = quad_load_pairs(words + index[4 * i + 2], words + index[4 * i + 3]);
	}
	*first = vi_evens(vi_join(front), vi_join(back));
	*second = vi_odds(vi_join(front), vi_join(back));
}
