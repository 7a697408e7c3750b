#include "vector/matrix.h"

#include "vector/vec.h"

struct matrix matrix_rotation(double degrees) {
	double radians = fmod(degrees, 360) * (M_PI / 180);
	double cosine = cos(radians), sine = sin(radians);
	if (fmod(degrees, 90) == 0) {
		cosine = round(cosine);
		sine = round(sine);
	}
	return (struct matrix){ .a = cosine, .b = sine, .c = -sine, .d = cosine };
}

bool matrix_invert(struct matrix matrix, struct matrix *inverse) {
	double determinant = matrix.a * matrix.d - matrix.b * matrix.c;
	if (!isnormal(determinant)) {
		return false;
	}
	struct matrix result = { .a = matrix.d / determinant,
		.b = -matrix.b / determinant,
		.c = -matrix.c / determinant,
		.d = matrix.a / determinant };
	result.e = -(result.a * matrix.e + result.c * matrix.f);
	result.f = -(result.b * matrix.e + result.d * matrix.f);
	if (!isfinite(result.e) || !isfinite(result.f)) { // as they are if any other entry is not finite
		return false;
	}
	*inverse = result;
	return true;
}

struct bounds matrix_apply_bounds(struct matrix matrix, struct bounds box) {
	struct bounds result = BOUNDS_EMPTY;
	if (bounds_is_empty(box)) {
		return result;
	}
	for (int i = 0; i < 4; i++) {
		struct point corner = { i & 1 ? box.right : box.left, i & 2 ? box.bottom : box.top };
		result = bounds_include(result, matrix_apply(matrix, corner));
	}
	return result;
}

// The linear part is the sum of a scaled rotation and a scaled reflection, which agree in one direction.
double matrix_largest_scale(struct matrix matrix) {
	if (matrix_is_upright(matrix)) {
		return MAX(fabs(matrix.a), fabs(matrix.d));
	}
	double rotation = vec_length((vec){ matrix.a + matrix.d, matrix.b - matrix.c });
	double reflection = vec_length((vec){ matrix.a - matrix.d, matrix.b + matrix.c });
	return (rotation + reflection) / 2;
}
