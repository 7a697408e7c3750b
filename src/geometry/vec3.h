// Points, directions and planes, in double precision, for work that is done once rather than in each frame.
#pragma once

#include <math.h>

struct vec3 {
	double x, y, z;
};

static inline struct vec3 vec3_load(const float values[3]) {
	return (struct vec3){ values[0], values[1], values[2] };
}

static inline void vec3_store(float values[3], struct vec3 v) {
	values[0] = (float)v.x;
	values[1] = (float)v.y;
	values[2] = (float)v.z;
}

static inline struct vec3 vec3_add(struct vec3 a, struct vec3 b) {
	return (struct vec3){ a.x + b.x, a.y + b.y, a.z + b.z };
}

static inline struct vec3 vec3_subtract(struct vec3 a, struct vec3 b) {
	return (struct vec3){ a.x - b.x, a.y - b.y, a.z - b.z };
}

static inline struct vec3 vec3_scale(struct vec3 v, double factor) {
	return (struct vec3){ v.x * factor, v.y * factor, v.z * factor };
}

static inline double vec3_dot(struct vec3 a, struct vec3 b) {
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct vec3 vec3_cross(struct vec3 a, struct vec3 b) {
	return (struct vec3){ a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

static inline double vec3_length(struct vec3 v) {
	return sqrt(vec3_dot(v, v));
}

// Zero if it has no direction.
static inline struct vec3 vec3_unit(struct vec3 v) {
	double length = vec3_length(v);
	return length > 0 && length < INFINITY ? vec3_scale(v, 1 / length) : (struct vec3){ 0 };
}

// Out of the counter-clockwise side of a triangle, and as long as twice its area.
static inline struct vec3 vec3_normal(struct vec3 a, struct vec3 b, struct vec3 c) {
	return vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
}

// The points where plane_at() is 0. It is positive on the side that the normal points to.
struct plane {
	struct vec3 normal;
	double offset;
};

static inline double plane_at(struct plane plane, struct vec3 point) {
	return vec3_dot(plane.normal, point) + plane.offset;
}

static inline struct plane plane_mix(struct plane a, double a_share, struct plane b, double b_share) {
	return (struct plane){ vec3_add(vec3_scale(a.normal, a_share), vec3_scale(b.normal, b_share)),
		a.offset * a_share + b.offset * b_share };
}

static inline struct plane plane_load(const float row[4]) {
	return (struct plane){ vec3_load(row), row[3] };
}
