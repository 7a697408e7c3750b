// Boxes that may be turned and sheared: a mesh's bounds, in the world.
#pragma once

#include "raster/mesh/mesh.h"
#include "raster/view/affine.h"

struct solid {
	float4 center, axes[3]; // each axis reaches a face
};

static inline struct solid solid_of_box(struct raster_box box) {
	float4 low = float4_of(box.min) / 2, high = float4_of(box.max) / 2, half = high - low;
	return (struct solid){ low + high, { { half[0] }, { 0, half[1] }, { 0, 0, half[2] } } };
}

static inline struct solid solid_of_draw(const struct raster_draw *draw) {
	const float(*rows)[4] = draw->to_world.rows;
	float4 low = float4_of(draw->mesh->box.min) / 2, high = float4_of(draw->mesh->box.max) / 2;
	struct solid solid = { .center = { rows[0][3], rows[1][3], rows[2][3] } };
	for (int i = 0; i < 3; i++) {
		float4 column = { rows[0][i], rows[1][i], rows[2][i] };
		solid.center += column * (low + high)[i];
		solid.axes[i] = column * (high - low)[i];
	}
	return solid;
}

// From its middle, in lengths of `direction` times that length.
static inline float solid_reach(const struct solid *solid, float4 direction) {
	return fabsf(float4_dot(solid->axes[0], direction)) + fabsf(float4_dot(solid->axes[1], direction)) +
		fabsf(float4_dot(solid->axes[2], direction));
}

static inline float solid_size(const struct solid *solid) {
	return sqrtf(float4_dot(solid->axes[0], solid->axes[0]) + float4_dot(solid->axes[1], solid->axes[1]) +
		float4_dot(solid->axes[2], solid->axes[2]));
}

// Of its largest faces.
static inline float4 solid_normal(const struct solid *solid) {
	float4 largest = { 0 };
	for (int i = 0; i < 3; i++) {
		float4 face = float4_cross(solid->axes[i], solid->axes[(i + 1) % 3]);
		largest = float4_dot(face, face) > float4_dot(largest, largest) ? face : largest;
	}
	return float4_unit(largest);
}

// The upright box round it, once it is transformed.
static inline struct raster_box solid_bounds(const struct solid *solid, const struct raster_affine *affine) {
	struct raster_box box;
	for (int i = 0; i < 3; i++) {
		float4 row = affine_row(affine, i);
		float middle = float4_dot(row, solid->center) + row[3], reach = solid_reach(solid, row);
		box.min[i] = middle - reach;
		box.max[i] = middle + reach;
	}
	return box;
}
