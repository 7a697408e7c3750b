// Points and affine maps of the plane.
#pragma once

struct point {
	float x, y;
};

// Empty unless left <= right and top <= bottom.
struct bounds {
	float left, top, right, bottom;
};

// As in SVG: x' = a * x + c * y + e, and y' = b * x + d * y + f.
struct matrix {
	double a, b, c, d, e, f;
};

#define MATRIX_IDENTITY ((struct matrix){ .a = 1, .d = 1 })
