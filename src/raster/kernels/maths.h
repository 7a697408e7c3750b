// The vector algebra and the elementary functions that shading uses.
#pragma once

#include <math.h>

#include "raster/kernels/kernel.h"

INLINE vf dot(const vf a[3], const vf b[3]) {
	return vf_madd(a[0], b[0], vf_madd(a[1], b[1], a[2] * b[2]));
}

INLINE vf dot_floats(const vf a[3], const float b[3]) {
	return dot(a, (vf[]){ vf_splat(b[0]), vf_splat(b[1]), vf_splat(b[2]) });
}

INLINE void cross(const vf a[3], const vf b[3], vf product[3]) {
	unrolled (i, 3) {
		product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
	}
}

INLINE void stretch(vf vector[3], vf factor) {
	unrolled (i, 3) {
		vector[i] *= factor;
	}
}

INLINE void normalize(vf vector[3]) {
	stretch(vector, vf_rsqrt(dot(vector, vector)));
}

// Rounds alike on every instruction set, and leaves a zero vector as it is.
INLINE void normalize_exactly(vf vector[3]) {
	vf square = vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
	stretch(vector, 1 / vf_sqrt(vf_max(square, vf_splat(0x1p-120f))));
}

INLINE vf mix(vf from, vf to, vf share) {
	return vf_madd(to - from, share, from);
}

INLINE vf least_of(const vf values[3]) {
	return vf_min(vf_min(values[0], values[1]), values[2]);
}

INLINE vf greatest_of(const vf values[3]) {
	return vf_max(vf_max(values[0], values[1]), values[2]);
}

INLINE vf negate_where(vm mask, vf a) {
	return (vf)((vi)a ^ (vi)vf_keep(mask, vf_splat(-0.0f)));
}

// Keeps its precision near 1, where the highlight is.
INLINE vf log_2(vf value) {
	vi exponent = ((vi)value - (vi)vf_splat((float)M_SQRT1_2)) >> 23;
	vf x = (vf)((vi)value - (exponent << 23)) - 1;
	vf series = vf_madd(x, vf_splat(0.2547520f), vf_splat(-0.3908924f));
	series = vf_madd(series, x, vf_splat(0.4853065f));
	series = vf_madd(series, x, vf_splat(-0.7205550f));
	series = vf_madd(series, x, vf_splat(1.4426463f));
	return vf_madd(series, x, vf_from(exponent));
}

INLINE vf exp_2(vf power) {
	vi whole = vi_round(power);
	vf x = power - vf_from(whole);
	vf series = vf_madd(x, vf_splat(0.0550089f), vf_splat(0.2422110f));
	series = vf_madd(series, x, vf_splat(0.6932829f));
	return (vf)((vi)vf_madd(series, x, vf_splat(1)) + (whole << 23));
}

// These two are for results up to 1, and give next to nothing where a float would underflow.
INLINE vf decay(vf power) {
	return exp_2(vf_clamp(power, -60, 0));
}

INLINE vf raise_to(vf base, float exponent) {
	return decay(log_2(vf_max(base, vf_splat(0x1p-60f))) * exponent);
}

// value * base^exponent by squaring, for an exponent of 1 or more.
INLINE vf times_power(vf value, vf base, unsigned exponent) {
	for (; exponent > 1; exponent /= 2, base *= base) {
		if (exponent % 2) {
			value *= base;
		}
	}
	return value * base;
}
