// Random strokes under random matrices, beside their definitions worked out by brute force.
#include "support/random.h"
#include "vector_fixture.h"

enum { ROUNDS = 400, SAMPLES = 100, CURVE_STEPS = 100, MAX_SEGMENTS = 6 };

// One subpath as short lines, and how it is drawn.
static struct {
	vec points[MAX_SEGMENTS * CURVE_STEPS + 2];
	size_t count;
	bool is_closed;
	struct stroke stroke;
	float dashes[2];
	struct matrix matrix;
} line;

// On a coarse grid, points coincide and line up, and curves have cusps.
static struct point random_point(float spread, bool is_on_grid) {
	float xy[2];
	for (int i = 0; i < 2; i++) {
		xy[i] = spread * (is_on_grid ? (float)random_int(-1, 1) : random_float(-1, 1));
	}
	return (struct point){ xy[0], xy[1] };
}

static void follow_curve(const struct point controls[3]) {
	vec start = line.points[line.count - 1];
	for (int step = 1; step <= CURVE_STEPS; step++) {
		vec p[] = { start, vec_from_point(controls[0]), vec_from_point(controls[1]),
			vec_from_point(controls[2]) };
		for (int level = 3; level > 0; level--) {
			for (int i = 0; i < level; i++) {
				p[i] = vec_mix(p[i], p[i + 1], (double)step / CURVE_STEPS);
			}
		}
		line.points[line.count++] = p[0];
	}
}

static void follow_line(vec to) {
	if (vec_length(to - line.points[line.count - 1]) > 0) {
		line.points[line.count++] = to;
	}
}

static void make_random_line(int seed, bool has_curves) {
	random_seed(seed);
	float spread = random_one_in(3) ? 6 : 60;
	bool is_on_grid = random_one_in(3);
	path_clear(&path);
	line.points[0] = (vec){ 1, 0 } * spread;
	line.count = 1;
	path_move(&path, vec_to_point(line.points[0]));
	for (int left = random_int(1, MAX_SEGMENTS); left > 0; left--) {
		struct point p[3];
		for (int i = 0; i < 3; i++) {
			p[i] = random_point(spread, is_on_grid);
		}
		if (has_curves && !random_one_in(3)) {
			path_cubic(&path, p[0], p[1], p[2]);
			follow_curve(p);
		} else {
			path_line(&path, p[0]);
			follow_line(vec_from_point(p[0]));
		}
	}
	line.is_closed = random_one_in(2);
	if (line.is_closed) {
		path_close(&path);
		follow_line(line.points[0]);
	}
	line.stroke = (struct stroke){ random_float(3, 30), .cap = CAP_ROUND, .join = JOIN_ROUND };
	float v[4];
	random_floats(v, LENGTH(v), -0.45f, 0.45f); // which keeps the matrix from collapsing
	line.matrix = (struct matrix){ seed % 2 ? 1 + v[0] : v[0] - 1, v[1], v[2], 1 + v[3], 50, 50 };
}

// `outside` gives about how far a point is outside the stroke, which is negative inside it.
static void check_stroke(int seed, double (*outside)(vec point), double margin_pixels) {
	assert_true(outline_stroke(&outline, &path, &line.stroke, &line.matrix, VIEW));
	double margin = margin_pixels / matrix_largest_scale(line.matrix);
	for (int i = 0; i < SAMPLES; i++) {
		size_t index = random_int(0, (int)line.count - 1), next = MIN(index + 1, line.count - 1);
		vec point = vec_mix(line.points[index], line.points[next], i % 2 ? random_float(0, 1) : 0);
		point += vec_from_point(random_point(0.7f * line.stroke.width, false));
		vec pixel = vec_transform(&line.matrix, point);
		if (!extent_holds(&(struct extent){ { 0, 0 }, { SIZE, SIZE } }, pixel)) {
			continue;
		}
		double distance = outside(point);
		if (fabs(distance) > margin && is_covered(pixel) != (distance < 0)) {
			fail_msg("seed %d: (%g, %g) is %g outside the stroke", seed, pixel[0], pixel[1], distance);
		}
	}
}

static double distance_to_segment(vec point, vec from, vec to) {
	vec direction = vec_unit(to - from);
	double along = CLAMP(vec_dot(point - from, direction), 0, vec_length(to - from));
	return vec_length(point - from - direction * along);
}

static double outside_round_stroke(vec point) {
	double nearest = vec_length(point - line.points[0]);
	for (size_t i = 1; i < line.count; i++) {
		nearest = fmin(nearest, distance_to_segment(point, line.points[i - 1], line.points[i]));
	}
	return nearest - line.stroke.width / 2;
}

static double outside_round_dashes(vec point) {
	double nearest = INFINITY, period = line.dashes[0] + line.dashes[1], start = line.stroke.dash_offset;
	for (size_t i = 1; i < line.count; i++) {
		vec from = line.points[i - 1], direction = vec_unit(line.points[i] - from);
		double length = vec_length(line.points[i] - from);
		for (int dash = (int)floor(start / period); dash * period < start + length; dash++) {
			double on = dash * period - start, off = on + line.dashes[0];
			if (off >= 0) {
				vec ends[] = { from + direction * fmax(on, 0), from + direction * fmin(off, length) };
				nearest = fmin(nearest, distance_to_segment(point, ends[0], ends[1]));
			}
		}
		start += length;
	}
	return nearest - line.stroke.width / 2;
}

static double outside_rectangle(vec point, vec from, vec direction, double length) {
	double along = vec_dot(point - from, direction);
	return fmax(
		fabs(vec_cross(point - from, direction)) - line.stroke.width / 2, fmax(-along, along - length));
}

// `point` is from the corner.
static double outside_join(vec point, vec in, vec out) {
	double radius = line.stroke.width / 2, half_turn = acos(CLAMP(vec_dot(in, out), -1, 1)) / 2;
	double outwards = vec_cross(in, out) > 0 ? 1 : -1;
	double wedge = fmax(-vec_dot(point, in), vec_dot(point, out));
	double edges =
		fmax(vec_dot(point, vec_left(in)) * outwards, vec_dot(point, vec_left(out)) * outwards) - radius;
	bool is_mitered = line.stroke.join == JOIN_MITER && line.stroke.miter_limit * cos(half_turn) >= 1;
	double bevel = vec_dot(point, vec_unit(in - out)) - radius * cos(half_turn);
	return half_turn < 1e-6 ? INFINITY : fmax(fmax(wedge, edges), is_mitered ? -INFINITY : bevel);
}

static vec direction_to(size_t index) {
	return vec_unit(line.points[index] - line.points[index - 1]);
}

static double outside_angular_stroke(vec point) {
	double nearest = INFINITY;
	double cap = line.stroke.cap == CAP_SQUARE && !line.is_closed ? line.stroke.width / 2 : 0;
	for (size_t i = 1, last = line.count - 1; i <= last; i++) {
		vec direction = direction_to(i);
		vec from = line.points[i - 1] - direction * (i == 1 ? cap : 0),
			to = line.points[i] + direction * (i == last ? cap : 0);
		nearest = fmin(nearest, outside_rectangle(point, from, direction, vec_length(to - from)));
		if (i < last || line.is_closed) {
			nearest = fmin(nearest, outside_join(point - to, direction, direction_to(i % last + 1)));
		}
	}
	return nearest;
}

static void a_round_stroke_is_all_that_is_near_its_path(void **state) {
	for (int seed = 0; seed < ROUNDS; seed++) {
		make_random_line(seed, true);
		check_stroke(seed, outside_round_stroke, 1.5 * OUTLINE_TOLERANCE);
	}
}

static void dashes_are_measured_along_the_path(void **state) {
	for (int seed = 0; seed < ROUNDS; seed++) {
		make_random_line(seed, true);
		random_floats(line.dashes, 2, 1, 40);
		line.stroke.dashes = line.dashes;
		line.stroke.dash_count = 2;
		line.stroke.dash_offset = random_float(-100, 100);
		if (line.count > 1) {
			check_stroke(seed, outside_round_dashes, 3 * OUTLINE_TOLERANCE);
		}
	}
}

static void an_angular_stroke_is_its_rectangles_and_joins(void **state) {
	for (int seed = 0; seed < 4 * ROUNDS; seed++) {
		make_random_line(seed, false);
		line.stroke.cap = random_one_in(2) ? CAP_BUTT : CAP_SQUARE;
		line.stroke.join = random_one_in(3) ? JOIN_BEVEL : JOIN_MITER;
		line.stroke.miter_limit = random_float(1, 8);
		if (line.count > 1) {
			check_stroke(seed, outside_angular_stroke, OUTLINE_TOLERANCE);
		}
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_round_stroke_is_all_that_is_near_its_path),
		cmocka_unit_test(dashes_are_measured_along_the_path),
		cmocka_unit_test(an_angular_stroke_is_its_rectangles_and_joins),
	};
	return cmocka_run_group_tests(tests, NULL, finish_fixture);
}
