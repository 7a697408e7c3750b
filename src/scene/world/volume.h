// Bounds on where content is, and on where it goes as it is transformed.
#pragma once

#include "scene/world/affine.h"

// Content that lies within both a box and a sphere. With none, the radius is negative.
struct volume {
	double min[3], max[3];
	double center[3], radius;
};

extern const struct volume no_volume;

double volume_distance(const double a[3], const double b[3]);
struct volume volume_join(struct volume a, struct volume b);

// The rest take one that has content.

struct volume volume_scaled(struct volume volume, const float scale[3]);
struct volume volume_moved(struct volume volume, const float offset[3]);
struct volume volume_turned(struct volume volume, int axis, double degrees);
struct volume volume_mapped(struct volume volume, struct raster_affine affine);
// Through every angle between two.
struct volume volume_swung(struct volume volume, int axis, double from, double to);
// Through every turn about the origin.
struct volume volume_tumbled(struct volume volume);
