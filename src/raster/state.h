// How a material's primitives are covered, tested and blended. Part of raster.h. Zero is the usual state.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// "Less" is nearer, as in OpenGL.
enum raster_depth_test {
	RASTER_DEPTH_LESS,
	RASTER_DEPTH_LEQUAL,
	RASTER_DEPTH_EQUAL,
	RASTER_DEPTH_GREATER,
	RASTER_DEPTH_GEQUAL,
	RASTER_DEPTH_NOTEQUAL,
	RASTER_DEPTH_ALWAYS,
	RASTER_DEPTH_NEVER,
};

// Auto writes depth unless the draw is blended.
enum raster_depth_write { RASTER_DEPTH_WRITE_AUTO, RASTER_DEPTH_WRITE_ON, RASTER_DEPTH_WRITE_OFF };

// Each odd one is one minus the one before.
enum raster_factor {
	RASTER_FACTOR_ZERO,
	RASTER_FACTOR_ONE,
	RASTER_FACTOR_SRC_COLOR,
	RASTER_FACTOR_ONE_MINUS_SRC_COLOR,
	RASTER_FACTOR_DST_COLOR,
	RASTER_FACTOR_ONE_MINUS_DST_COLOR,
	RASTER_FACTOR_SRC_ALPHA,
	RASTER_FACTOR_ONE_MINUS_SRC_ALPHA,
	RASTER_FACTOR_DST_ALPHA,
	RASTER_FACTOR_ONE_MINUS_DST_ALPHA,
	RASTER_FACTOR_SRC_ALPHA_SATURATE,
};

// A view draws in three rounds:
//  1. draws that are not blended, test for less and write depth, as if those that hide colour came first;
//  2. the other draws that are not blended, in the order given;
//  3. blended draws, from the back by the middles of their boxes.
struct raster_state {
	enum raster_depth_test depth_test;
	enum raster_depth_write depth_write;
	bool hides_color; // the draw changes only depth
	// With factors a draw is blended, whatever `blend` says, and its opacity fades the result. The
	// destination is the page so far, whose alpha is 1 where it is opaque.
	bool has_factors;
	enum raster_factor source_factor, destination_factor;
	float offset_factor, offset_units; // glPolygonOffset's, for triangles

	float line_width; // in pixels; 0 is 1. With one sample it is rounded, unless the line is smooth.
	bool has_smooth_lines; // blended by the area that they cover of each pixel
	uint16_t stipple; // the lowest bit comes first
	uint16_t stipple_factor; // pixels to a bit; 0 is no stipple
};
