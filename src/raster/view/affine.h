// Vectors and affine matrices, a row to a register.
#pragma once

#include <math.h>

#include "raster/raster.h"

// As a direction or a point, only the first three count.
typedef float float4 __attribute__((vector_size(16), aligned(4)));

static inline float4 float4_of(const float vector[3]) {
	return (float4){ vector[0], vector[1], vector[2] };
}

static inline float4 float4_absolute(float4 a) {
	typedef int32_t bits __attribute__((vector_size(16)));
	return (float4)((bits)a & INT32_MAX);
}

static inline float float4_dot(float4 a, float4 b) {
	float4 terms = a * b;
	return terms[0] + terms[1] + terms[2];
}

static inline float4 float4_cross(float4 a, float4 b) {
	float4 turned =
		a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - b * __builtin_shufflevector(a, a, 1, 2, 0, 3);
	return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

static inline float4 float4_unit(float4 a) {
	a /= float4_dot(float4_absolute(a), (float4){ 1, 1, 1 }); // so that its square is in range
	return a / sqrtf(float4_dot(a, a));
}

static inline float4 affine_row(const struct raster_affine *affine, int row) {
	return *(const float4 *)affine->rows[row];
}

static inline void affine_multiply_rows(
	const float (*left)[4], int rows, const struct raster_affine *right, float (*product)[4]) {
	for (int i = 0; i < rows; i++) {
		*(float4 *)product[i] = left[i][0] * affine_row(right, 0) + left[i][1] * affine_row(right, 1) +
			left[i][2] * affine_row(right, 2) + (float4){ 0, 0, 0, left[i][3] };
	}
}

static inline struct raster_affine affine_inverse(const struct raster_affine *affine) {
	float4 x = affine_row(affine, 0), y = affine_row(affine, 1), z = affine_row(affine, 2);
	float4 columns[4] = { float4_cross(y, z), float4_cross(z, x), float4_cross(x, y) };
	columns[3] = -(columns[0] * x[3] + columns[1] * y[3] + columns[2] * z[3]);
	float determinant = float4_dot(x, columns[0]);
	struct raster_affine inverse;
	for (int i = 0; i < 12; i++) {
		inverse.rows[i / 4][i % 4] = columns[i % 4][i / 4] / determinant;
	}
	return inverse;
}
