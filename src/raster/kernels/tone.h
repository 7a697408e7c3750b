// Between display-encoded colours and linear light. The curves are sRGB's, to within a quarter of a level.
#pragma once

#include "raster/kernels/maths.h"

// For 0..1.
INLINE vf to_linear(vf encoded) {
	vf curve = vf_madd(encoded, vf_splat(-0.10251366f), vf_splat(0.5009755f));
	curve = vf_madd(curve, encoded, vf_splat(0.57460332f));
	curve = vf_madd(curve, encoded, vf_splat(0.02575717f));
	curve = vf_madd(curve, encoded, vf_splat(0.00117005f));
	return vf_select(vf_less(encoded, vf_splat(0.04045f)), encoded * (1 / 12.92f), curve);
}

INLINE vf to_encoded(vf linear) {
	vf root = vf_sqrt(vf_max(linear, vf_splat(0.0031308f)));
	vf curve = vf_madd(linear, vf_splat(-0.05078895f), vf_splat(-0.07955856f));
	curve = vf_madd(vf_sqrt(root), vf_splat(0.31029103f), vf_madd(root, vf_splat(0.81962805f), curve));
	return vf_min(linear * 12.92f, curve);
}

INLINE void color_to_linear(const float encoded[3], float factor, vf linear[3]) {
	unrolled (i, 3) {
		linear[i] = to_linear(vf_clamp(vf_splat(encoded[i]), 0, 1)) * factor;
	}
}

// A light's largest channel is its intensity, which is linear already.
INLINE void light_to_linear(const float color[3], vf linear[3]) {
	float peak = MAX(MAX(color[0], color[1]), color[2]);
	color_to_linear((float[]){ color[0] / peak, color[1] / peak, color[2] / peak }, peak, linear);
}

// Khronos's PBR Neutral: takes away the grey that any surface reflects, so that a base colour in even light
// shows as itself, and bends what is near or above white into range, keeping its hue. It takes away only half
// as much as theirs, which is what rough surfaces reflect, and leaves detail in dark cloth.
INLINE void tone_map(vf color[3]) {
	const float knee = 0.76f, room = 1 - knee, paling = 0.15f;
	vf least = vf_min(least_of(color), vf_splat(0.08f));
	vf offset = least * vf_madd(least, vf_splat(-3.125f), vf_splat(0.5f));
	unrolled (i, 3) {
		color[i] -= offset;
	}
	vf peak = greatest_of(color);
	if (!vm_any(vf_less(vf_splat(knee), peak))) {
		return;
	}
	peak = vf_max(peak, vf_splat(knee));
	vf new_peak = 1 - room * room / (peak + (room - knee));
	vf kept = 1 / vf_madd(peak - new_peak, vf_splat(paling), vf_splat(1)), scale = new_peak / peak;
	unrolled (i, 3) {
		color[i] = mix(new_peak, color[i] * scale, kept);
	}
}
