// The arithmetic that runs for every node in every frame, four floats at a time.
#pragma once

#include <math.h>
#include <string.h>

#include "raster/raster.h"

typedef float float4 __attribute__((vector_size(16)));
typedef uint32_t bits4 __attribute__((vector_size(16)));

// Reducing in degrees is exact, so right angles give exact zeros and ones, and many turns lose nothing.
static inline void sincos_degrees(const float degrees[3], float4 *sine, float4 *cosine) {
	float4 angle = { degrees[0], degrees[1], degrees[2], 0 };
	if (__builtin_expect(fabsf(degrees[0]) + fabsf(degrees[1]) + fabsf(degrees[2]) > 1e7F, 0)) {
		angle = (float4){ fmodf(degrees[0], 360), fmodf(degrees[1], 360), fmodf(degrees[2], 360), 0 };
	}
	// Adding this rounds to a whole number, and leaves it in the low bits.
	const float rounder = 0x1.8p23F;
	float4 shifted = angle * (1.0F / 90) + rounder;
	bits4 quarters = (bits4)shifted;
	float4 x = (angle - (shifted - rounder) * 90) * (float)(M_PI / 180);

	// Taylor series, which within 45 degrees are as good as a float.
	float4 x2 = x * x;
	float4 x4 = x2 * x2;
	bits4 s =
		(bits4)(x + x * x2 * ((x2 * (1.0F / 120) - 1.0F / 6) + x4 * (x2 * (1.0F / 362880) - 1.0F / 5040)));
	bits4 c = (bits4)((1 - x2 * 0.5F) + x4 * ((1.0F / 24 - x2 * (1.0F / 720)) + x4 * (1.0F / 40320)));

	bits4 swap = (s ^ c) & -(quarters & 1);
	*sine = (float4)(s ^ swap ^ (quarters >> 1 << 31));
	*cosine = (float4)(c ^ swap ^ ((quarters + 1) >> 1 << 31));
}

static inline void transform_rows(
	const struct raster_affine *parent, float4 row0, float4 row1, float4 row2, struct raster_affine *result) {
	for (int i = 0; i < 3; i++) {
		const float *p = parent->rows[i];
		float4 row = p[0] * row0 + p[1] * row1 + (p[2] * row2 + (float4){ 0, 0, 0, p[3] });
		memcpy(result->rows[i], &row, sizeof(row));
	}
}

// parent · child. The result may be either.
static inline void transform_multiply(
	const struct raster_affine *parent, const struct raster_affine *child, struct raster_affine *result) {
	float4 rows[3];
	memcpy(rows, child->rows, sizeof(rows));
	transform_rows(parent, rows[0], rows[1], rows[2], result);
}

// parent · T · Rz · Ry · Rx · S. A NULL parent is the identity.
static inline void transform_compose(const struct raster_affine *parent, const float position[3],
	const float rotation[3], const float scale[3], struct raster_affine *result) {
	float4 sine;
	float4 cosine;
	sincos_degrees(rotation, &sine, &cosine);
	// The rows of Ry · Rx · S; Rz then mixes the first two.
	float4 stretch = { scale[0], scale[1], scale[2], 0 };
	float4 x = (float4){ scale[0], 0, 0, 0 };
	float4 y = (float4){ 0, cosine[0], -sine[0], 0 } * stretch;
	float4 z = (float4){ 0, sine[0], cosine[0], 0 } * stretch;
	float4 turned_x = cosine[1] * x + sine[1] * z;
	float4 row0 = cosine[2] * turned_x - sine[2] * y + (float4){ 0, 0, 0, position[0] };
	float4 row1 = sine[2] * turned_x + cosine[2] * y + (float4){ 0, 0, 0, position[1] };
	float4 row2 = cosine[1] * z - sine[1] * x + (float4){ 0, 0, 0, position[2] };
	if (!parent) {
		// NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it may share an array with the parent.
		memcpy(result->rows[0], &row0, sizeof(row0));
		memcpy(result->rows[1], &row1, sizeof(row1));
		memcpy(result->rows[2], &row2, sizeof(row2));
		return;
	}
	transform_rows(parent, row0, row1, row2, result);
}
