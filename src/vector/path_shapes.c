// Rectangles and ellipses start where SVG's do, so that their dashes fall alike.
#include "vector/path.h"

enum { RIGHT = 0, TOP = -90 }; // in degrees round a circle

// The map from the unit circle to the ellipse in a box.
static struct matrix inscribe(struct bounds box) {
	double x = ((double)box.right - box.left) / 2, y = ((double)box.bottom - box.top) / 2;
	return (struct matrix){ .a = x, .d = y, .e = box.left + x, .f = box.top + y };
}

static struct point point_on(struct matrix ellipse, double degrees) {
	return matrix_apply(matrix_multiply(ellipse, matrix_rotation(degrees)), (struct point){ 1, 0 });
}

static void fit_radii(struct bounds box, const float radii[4], double fitted[4]) {
	const double sides[] = { (double)box.right - box.left, (double)box.bottom - box.top };
	double share = 1;
	for (int i = 0; i < 4; i++) {
		fitted[i] = radii && radii[i] > 0 ? fmin(radii[i], 1e30) : 0;
	}
	for (int i = 0; i < 4; i++) {
		share = fmin(share, sides[i % 2] / (fitted[i] + fitted[(i + 1) % 4]));
	}
	for (int i = 0; i < 4; i++) {
		fitted[i] *= share;
	}
}

void path_add_rect(struct path *path, struct bounds box, const float radii[4]) {
	if (bounds_is_empty(box)) {
		return;
	}
	double r[4];
	fit_radii(box, radii, r);
	const struct matrix corners[] = {
		{ .a = r[0], .d = r[0], .e = box.left + r[0], .f = box.top + r[0] },
		{ .a = r[1], .d = r[1], .e = box.right - r[1], .f = box.top + r[1] },
		{ .a = r[2], .d = r[2], .e = box.right - r[2], .f = box.bottom - r[2] },
		{ .a = r[3], .d = r[3], .e = box.left + r[3], .f = box.bottom - r[3] },
	};
	path_move(path, point_on(corners[0], TOP));
	for (int i = 0; i < 4; i++) {
		struct matrix corner = corners[(i + 1) % 4];
		double start = TOP + 90 * i;
		path_line(path, point_on(corner, start));
		if (corner.a > 0) {
			path_arc(path, corner, start, 90, point_on(corner, start + 90));
		}
	}
	path_close(path);
}

static void add_sweep(struct path *path, struct matrix ellipse, double start, double sweep) {
	path_move(path, point_on(ellipse, start));
	path_arc(path, ellipse, start, sweep, point_on(ellipse, start + fmod(sweep, 360)));
}

void path_add_ellipse(struct path *path, struct bounds box) {
	add_sweep(path, inscribe(box), RIGHT, 360);
	path_close(path);
}

void path_add_arc(struct path *path, struct bounds box, float start, float sweep, enum arc_closure closure) {
	if (!(fabsf(sweep) > 0)) {
		return;
	}
	struct matrix ellipse = inscribe(box);
	bool is_whole = fabsf(sweep) >= 360;
	add_sweep(path, ellipse, TOP + fmod(start, 360), CLAMP(sweep, -360, 360));
	if (closure == ARC_PIE && !is_whole) {
		path_line(path, matrix_apply(ellipse, (struct point){ 0, 0 }));
	}
	if (closure != ARC_OPEN || is_whole) {
		path_close(path);
	}
}

void path_add_points(struct path *path, const struct point *points, size_t count, bool closed) {
	if (count == 0) {
		return;
	}
	path_move(path, points[0]);
	for (size_t i = 1; i < count; i++) {
		path_line(path, points[i]);
	}
	if (closed) {
		path_close(path);
	}
}

void path_add_regular_polygon(struct path *path, struct bounds box, int sides) {
	struct matrix ellipse = inscribe(box);
	path_move(path, point_on(ellipse, TOP));
	for (int i = 1; i < sides; i++) {
		path_line(path, point_on(ellipse, TOP + 360.0 * i / sides));
	}
	path_close(path);
}
