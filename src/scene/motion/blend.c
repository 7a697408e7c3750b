// The values that lie between two others.
#include <cglm/cglm.h>
#include <math.h>

#include "scene/motion/animate.h"
#include "scene/page/edit.h"

static float mix(float from, float to, float share) {
	return from == to ? from : from * (1 - share) + to * share;
}

static float dot(const float a[4], const float b[4]) {
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

// Along the shorter arc. They need not be of unit length.
static void slerp(const float from[4], const float to[4], float share, float value[4]) {
	const float lengths[2] = { sqrtf(dot(from, from)), sqrtf(dot(to, to)) };
	const float cosine = dot(from, to) / (lengths[0] * lengths[1]);
	float weights[2] = { 1 - share, share };
	if (fabsf(cosine) < 0.9999F) {
		const float angle = acosf(fabsf(cosine));
		weights[0] = sinf(weights[0] * angle);
		weights[1] = sinf(weights[1] * angle);
	}
	for (int i = 0; i < 4; i++) {
		value[i] = from[i] * weights[0] / lengths[0] + to[i] * weights[1] / copysignf(lengths[1], cosine);
	}
}

// A 2D matrix as a turn of the triangular [width, slant; 0, height], where one that mirrors has a negative
// width or height.
struct parts {
	float angle, width, slant, height;
};

static struct parts take_apart(const float m[6]) {
	const float sign = m[0] * m[3] < m[1] * m[2] && m[0] < m[3] ? -1 : 1;
	const float angle = m[0] == 0 && m[1] == 0 ? 0 : atan2f(sign * m[1], sign * m[0]);
	const float c = cosf(angle);
	const float s = sinf(angle);
	return (struct parts){ angle, c * m[0] + s * m[1], c * m[2] + s * m[3], c * m[3] - s * m[2] };
}

// By parts, as in CSS, so that what turns keeps its size.
static void blend_matrices(const float *from, const float *to, float share, float *value) {
	const struct parts a = take_apart(from);
	const struct parts b = take_apart(to);
	const float angle = a.angle + remainderf(b.angle - a.angle, 2 * (float)M_PI) * share;
	const float c = cosf(angle);
	const float s = sinf(angle);
	const float slant = mix(a.slant, b.slant, share);
	const float height = mix(a.height, b.height, share);
	value[0] = c * mix(a.width, b.width, share);
	value[1] = s * mix(a.width, b.width, share);
	value[2] = c * slant - s * height;
	value[3] = s * slant + c * height;
}

// The same in 3D. Each column is the sum of the turn's axes, up to its own, times these.
struct solid_parts {
	versor turn;
	mat3 stretch;
};

// Returns false for a matrix that flattens space.
static bool take_solid_apart(const float m[16], struct solid_parts *parts) {
	mat3 columns = { { m[0], m[1], m[2] }, { m[4], m[5], m[6] }, { m[8], m[9], m[10] } };
	mat3 axes;
	glm_vec3_normalize_to(columns[0], axes[0]);
	glm_vec3_crossn(columns[0], columns[1], axes[2]);
	glm_vec3_cross(axes[2], axes[0], axes[1]);
	glm_mat3_quat(axes, parts->turn);
	glm_mat3_transpose(axes);
	glm_mat3_mul(axes, columns, parts->stretch);
	return fabsf(glm_mat3_det(axes) - 1) < 0.01F;
}

// Changes only the nine numbers that turn and stretch.
static void blend_solids(const float *from, const float *to, float share, float *value) {
	struct solid_parts a;
	struct solid_parts b;
	if (!take_solid_apart(from, &a) || !take_solid_apart(to, &b)) {
		return;
	}
	versor turn;
	mat3 axes;
	slerp(a.turn, b.turn, share, turn);
	glm_quat_normalize(turn);
	glm_quat_mat3(turn, axes);
	for (size_t column = 0; column < 3; column++) {
		glm_vec3_lerp(a.stretch[column], b.stretch[column], share, a.stretch[column]);
		glm_mat3_mulv(axes, a.stretch[column], value + 4 * column);
	}
}

void blend_values(const struct property *property, size_t count, const float *from, const float *to,
	float share, float *value) {
	if (property->flags & PROPERTY_QUATERNION) {
		slerp(from, to, share, value);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		value[i] = mix(from[i], to[i], share);
	}
	if (property->flags & PROPERTY_MATRIX) {
		(count == 6 ? blend_matrices : blend_solids)(from, to, share, value);
	}
}

static void limit(float *value, size_t count, float low, float high) {
	for (size_t i = 0; i < count; i++) {
		value[i] = value[i] > low ? MIN(value[i], high) : low;
	}
}

static void normalize(float quaternion[4]) {
	const float length = sqrtf(dot(quaternion, quaternion));
	for (int i = 0; i < 4; i++) {
		quaternion[i] = length > 0 && isfinite(length) ? quaternion[i] / length : (float)(i == 3);
	}
}

void blend_limit(const struct property *property, size_t count, float *value) {
	const float low = (float)property->min;
	const float high = (float)property->max;
	if (property->flags & PROPERTY_QUATERNION) {
		normalize(value);
	} else if (property->read == read_ink && count > 4) {
		limit(value, count, -FLT_MAX, FLT_MAX); // a gradient, which limits itself further
	} else if (property->read == read_color || property->read == read_ink) {
		// A negative alpha stands for a share of another colour.
		limit(value, property->read == read_color && property->initial.floats[3] < 0 ? 3 : count, 0, 1);
	} else if (property->read == read_shadow) {
		limit(value + offsetof(struct shadow, blur) / sizeof(float), 1, 0, FLT_MAX);
		limit(value + offsetof(struct shadow, color) / sizeof(float), 4, 0, 1);
	} else if (property->read == read_clip) {
		limit(value + 2, 2, 0, FLT_MAX);
	} else if (property->read == read_size) {
		limit(value, 2, low, high);
	} else if (low < high) {
		limit(value, count, property->flags & PROPERTY_ABOVE_MIN ? nextafterf(low, high) : low,
			property->flags & PROPERTY_BELOW_MAX ? nextafterf(high, low) : high);
	}
}
