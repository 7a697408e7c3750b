// Faces become the right triangles, outlines and normals, and the built-in shapes are closed.
#include <stdlib.h>

#include "base/util.h"
#include "geometry/geometry.h"
#include "geometry/vec3.h"
#include "support/check.h"
#include "support/random.h"

static struct primitives split(struct faces faces) {
	struct primitives primitives;
	assert_true(faces_split(&faces, &primitives));
	assert_int_equal(primitives.count, faces_count(&faces).primitives);
	return primitives;
}

static struct vec3 corner_of(const struct primitives *triangles, const float *positions, size_t corner) {
	return vec3_load(positions + 3 * triangles->indices[corner]);
}

static struct vec3 normal_of(const struct primitives *triangles, const float *positions, size_t index) {
	return vec3_normal(corner_of(triangles, positions, 3 * index),
		corner_of(triangles, positions, 3 * index + 1), corner_of(triangles, positions, 3 * index + 2));
}

static void each_topology_takes_vertices_as_opengl_does(void **state) {
	static const float ring[] = { 2, 0, 0, 1, 2, 0, -1, 2, 0, -2, 0, 0, -1, -2, 0, 1, -2, 0 };
	static const float ladder[] = { 0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 2, 1, 0, 2, 0, 0 };
	static const struct {
		enum topology topology;
		size_t count;
		const char *corners, *faces;
	} cases[] = {
		{ TOPOLOGY_POINTS, 2, "01", "01" },
		{ TOPOLOGY_LINES, 4, "0123", "01" },
		{ TOPOLOGY_LINE_STRIP, 3, "0112", "01" },
		{ TOPOLOGY_LINE_LOOP, 3, "011220", "012" },
		{ TOPOLOGY_TRIANGLES, 6, "012345", "01" },
		{ TOPOLOGY_TRIANGLE_STRIP, 5, "012213234", "012" },
		{ TOPOLOGY_TRIANGLE_FAN, 5, "012023034", "012" },
		{ TOPOLOGY_QUADS, 4, "013123", "00" },
		{ TOPOLOGY_QUAD_STRIP, 6, "203013425235", "0011" },
		{ TOPOLOGY_POLYGON, 5, "120230340", "000" },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		const float *positions = cases[i].topology == TOPOLOGY_QUAD_STRIP ? ladder : ring;
		struct primitives made =
			split((struct faces){ cases[i].topology, positions, .count = cases[i].count });
		char corners[16] = "", faces[16] = "";
		for (size_t k = 0; k < made.count * made.corners; k++) {
			corners[k] = (char)('0' + made.indices[k]);
			faces[k / made.corners] = (char)('0' + made.origins[k / made.corners].face);
		}
		assert_string_equal(corners, cases[i].corners);
		assert_string_equal(faces, cases[i].faces);
		assert_int_equal(made.origins[0].provoker, made.indices[made.corners - 1]);
		assert_true(topology_fits(cases[i].topology, cases[i].count));
		primitives_finish(&made);
	}
	assert_false(topology_fits(TOPOLOGY_QUAD_STRIP, 5));
	assert_false(topology_fits(TOPOLOGY_POLYGON, 2));
}

// Triangles that all face one way and add up to the polygon's area cover it exactly.
static void assert_covered(const float *positions, size_t count) {
	struct primitives made = split((struct faces){ TOPOLOGY_POLYGON, positions, .count = count });
	double area = 0, covered = 0;
	int borders = 0;
	for (size_t i = 0; i < count; i++) {
		area += vec3_cross(vec3_load(positions + 3 * i), vec3_load(positions + 3 * ((i + 1) % count))).y;
	}
	for (size_t i = 0; i < made.count; i++) {
		covered += fabs(normal_of(&made, positions, i).y);
		borders += __builtin_popcount(made.origins[i].borders);
	}
	assert_true(fabs(covered - fabs(area)) < 1e-9 * covered);
	assert_int_equal(borders, count);
	primitives_finish(&made);
}

static void concave_polygons_are_covered_exactly(void **state) {
	random_seed(1);
	for (int round = 0; round < 300; round++) {
		size_t count = round == 0 ? 20000 : (size_t)random_int(2, 40) * 2;
		float(*points)[3] = calloc(count, sizeof(*points));
		double way = random_one_in(2) ? 1 : -1;
		for (size_t i = 0; i < count; i++) {
			// Stars; skylines on a grid, with many points in line; and spirals.
			bool is_out = i < count / 2;
			double step = (double)(is_out ? i : count - 1 - i), angle = 2 * M_PI * (double)i / (double)count;
			double radius = round % 3 ? 1 + step / 20 + 0.3 * is_out : random_float(0.2F, 1);
			angle = round % 3 ? step / 2 : angle;
			bool is_skyline = round % 3 == 1;
			points[i][0] = (float)(way * (is_skyline ? step : radius * cos(angle)));
			points[i][2] = (float)(is_skyline ? random_int(0, 2) + 3 * is_out : radius * sin(angle));
		}
		assert_covered(points[0], count);
		free(points);
	}
}

static void a_hole_may_be_joined_by_a_bridge(void **state) {
	static const float frame[][3] = { { 0, 0, 0 }, { 4, 0, 0 }, { 4, 0, 4 }, { 0, 0, 4 }, { 0, 0, 0 },
		{ 1, 0, 1 }, { 1, 0, 3 }, { 3, 0, 3 }, { 3, 0, 1 }, { 1, 0, 1 } };
	assert_covered(frame[0], LENGTH(frame));
}

static void any_float_is_safe(void **state) {
	random_seed(2);
	for (int round = 0; round < 500; round++) {
		float positions[3 * 24], normals[9 * 22];
		random_set_wildness(round % 2 ? 0.2F : 0);
		random_floats(positions, LENGTH(positions), -1, 1);
		struct primitives lines, made = split((struct faces){ TOPOLOGY_POLYGON, positions, .count = 24 });
		assert_true(primitives_find_normals(&made, positions, 60, normals));
		assert_true(primitives_outline(&made, positions, &lines));
		assert_in_range(lines.count, 20, 24);
		primitives_finish(&lines);
		primitives_finish(&made);
	}
}

static void solids_are_closed_and_face_outwards(void **state) {
	static const struct {
		struct solid_shape shape;
		double volume;
		int corners; // distinct ones
	} cases[] = {
		{ { SOLID_BOX, { 1, 2, 3 }, { 1, 1 } }, 6, 8 },
		{ { SOLID_SPHERE, { 2, 4, 2 }, { 64, 32 } }, 8 * M_PI / 3, 64 * 31 + 2 },
		{ { SOLID_CYLINDER, { 2, 3, 2 }, { 64, 2 } }, 3 * M_PI, 64 * 3 + 2 },
		{ { SOLID_CONE, { 2, 3, 2 }, { 64, 8 } }, M_PI, 64 * 8 + 2 },
		{ { SOLID_TORUS, { 8, 2, 8 }, { 64, 48 } }, 6 * M_PI * M_PI, 64 * 48 },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct solid solid;
		assert_true(solid_create(&cases[i].shape, &solid));
		struct primitives lines, made = split(solid.faces);
		float(*smooth)[3] = calloc(3 * made.count, sizeof(*smooth));
		assert_true(primitives_find_normals(&made, solid.positions, 30, smooth[0]));
		double volume = 0;
		for (size_t corner = 0; corner < 3 * made.count; corner++) {
			struct vec3 face = normal_of(&made, solid.positions, corner / 3);
			volume += vec3_dot(face, corner_of(&made, solid.positions, corner)) / 18;
			assert_true(vec3_dot(vec3_unit(face), corner_of(&made, solid.normals, corner)) > 0.98);
			assert_true(vec3_dot(vec3_load(smooth[corner]), corner_of(&made, solid.normals, corner)) > 0.99);
		}
		assert_true(fabs(volume / cases[i].volume - 1) < 0.01);
		// Euler's formula holds only if the seams close, and each edge is listed once.
		assert_true(primitives_outline(&made, solid.positions, &lines));
		assert_int_equal(cases[i].corners + solid.faces.run_count - lines.count,
			cases[i].shape.kind == SOLID_TORUS ? 0 : 2);
		free(smooth);
		primitives_finish(&lines);
		primitives_finish(&made);
		solid_finish(&solid);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_topology_takes_vertices_as_opengl_does),
		cmocka_unit_test(concave_polygons_are_covered_exactly),
		cmocka_unit_test(a_hole_may_be_joined_by_a_bridge),
		cmocka_unit_test(any_float_is_safe),
		cmocka_unit_test(solids_are_closed_and_face_outwards),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
