// Lines are one pixel wide, and points are squares.
#include <math.h>
#include <string.h>

#include "support/decals.h"

static struct picture render_line(struct vertex from, struct vertex to, int samples) {
	struct shape shape = shape_create(RASTER_LINES, 1);
	shape_add(&shape, from);
	shape_add(&shape, to);
	struct raster_material *material = rig_material(WHITE, 1);
	material->cull = random_int(RASTER_CULL_BACK, RASTER_CULL_NONE);
	return render_mesh(shape_mesh(shape, COLORS), material, samples);
}

static void level_and_upright_lines_fill_one_row_or_column(void **state) {
	EACH_SAMPLE_COUNT(samples) {
		struct picture level =
			render_line(vertex_at_pixel(10, 63.5, 1), vertex_at_pixel(130, 63.5, 3), samples);
		struct picture upright =
			render_line(vertex_at_pixel(64.5, 130, 1), vertex_at_pixel(64.5, 10, 3), samples);
		for (int i = 11; i < 129; i++) {
			assert_pixel(level, i, 63, WHITE, 0);
			assert_pixel(upright, 64, i, WHITE, 0);
		}
		assert_in_range(count_lit_pixels(level), 119, 122);
		assert_in_range(count_lit_pixels(upright), 119, 122);
	}
}

// The line is across = offset + slope * along, where `along` is x, or y if it is steep.
static void assert_unbroken(struct picture picture, bool steep, double offset, double slope) {
	for (int along = 0; along < HEIGHT; along++) {
		double ink = 0;
		for (int across = 0; across < HEIGHT; across++) {
			int x = steep ? across : along, y = steep ? along : across;
			if (fabs(across + 0.5 - offset - slope * (along + 0.5)) > 1.5) {
				assert_pixel(picture, x, y, BLACK, 0);
			}
			ink += color_channel(*picture_at(picture, x, y), 0);
		}
		assert_in_range(lrint(4 * ink), 4, 8);
	}
}

static void lines_of_any_slope_and_length_have_no_gaps(void **state) {
	for (int i = 0; i < 48; i++) {
		bool steep = i % 2;
		double slope = random_float(-0.9f, 0.9f), offset = HEIGHT / 2.0 * (1 - slope) + random_float(-2, 2);
		struct vertex ends[2];
		for (int k = 0; k < 2; k++) {
			double along = (k == i / 2 % 2 ? 1 : -1) * ldexp(200, i / 4), across = offset + slope * along;
			ends[k] = vertex_at_pixel(steep ? across : along, steep ? along : across, 1);
		}
		rig_describe("line %d", i);
		EACH_SAMPLE_COUNT(samples) {
			assert_unbroken(render_line(ends[0], ends[1], samples), steep, offset, slope);
		}
	}
}

static void a_line_from_behind_the_camera_is_clipped_and_coloured_in_perspective(void **state) {
	// It runs along the floor, in the plane of the pixel centres just right of the middle.
	struct vertex behind = vertex_at(-2.0 / HEIGHT, -1, 2), ahead = vertex_at(8.0 / HEIGHT, -1, -8);
	behind.color[0] = 0;
	EACH_SAMPLE_COUNT(samples) {
		struct picture picture = render_line(behind, ahead, samples);
		for (int y = 77; y < HEIGHT; y++) {
			double depth = HEIGHT / 2.0 / (y + 0.5 - HEIGHT / 2.0);
			assert_pixel(picture, WIDTH / 2, y, color_pack((double[]){ (depth + 2) / 10, 1, 1 }), 2);
		}
		assert_in_range(count_lit_pixels(picture), HEIGHT - 77, HEIGHT - 74);
	}
}

static void add_square(struct decal pair[2], struct spot centre, int half, const float color[4]) {
	int left = centre.x - half, right = centre.x + half, top = centre.y - half, bottom = centre.y + half;
	pair[0] = (struct decal){ .corners = { { left, top }, { right, top }, { left, bottom } } };
	pair[1] = (struct decal){ .corners = { { right, bottom }, { right, top }, { left, bottom } } };
	for (int i = 0; i < 2; i++) {
		memcpy(pair[i].color, color, sizeof(pair[i].color));
	}
}

static void points_are_squares_in_order(void **state) {
	static const float sizes[] = { 1, 2, 2.5f, 7, 70, RASTER_MAX_POINT_SIZE };
	for (size_t i = 0; i < 2 * LENGTH(sizes); i++) {
		bool blended = i % 2;
		struct raster_material *material = rig_material(WHITE, 1);
		material->point_size = sizes[i / 2];
		material->cull = random_int(RASTER_CULL_BACK, RASTER_CULL_NONE);
		size_t count = 2 + (size_t)(3000 / (sizes[i / 2] * sizes[i / 2]));
		struct shape shape = shape_create(RASTER_POINTS, count);
		struct decal *squares = rig_allocate(2 * count, sizeof(*squares));
		for (size_t k = 0; k < count; k++) {
			struct spot centre = spot_anywhere();
			struct vertex vertex = spot_vertex(centre, 1);
			random_floats(vertex.color, 3, 0.1f, 1);
			vertex.color[3] = blended ? 0.75f : 1;
			shape_add(&shape, vertex);
			add_square(&squares[2 * k], centre, (int)(sizes[i / 2] * SUBPIXELS / 2), vertex.color);
		}
		rig_describe("size %g, blended %d", sizes[i / 2], blended);
		EACH_SAMPLE_COUNT(samples) {
			struct picture expected =
				(blended ? decals_paint : decals_paint_backwards)(squares, 2 * count, samples);
			assert_picture(render_mesh(shape_mesh(shape, COLORS), material, samples), expected, 2);
		}
	}
}

static void points_outside_the_depth_range_are_left_out(void **state) {
	static const double depths[] = { -1, 0, 0.05, 101 };
	struct shape shape = shape_create(RASTER_POINTS, LENGTH(depths));
	for (size_t i = 0; i < LENGTH(depths); i++) {
		shape_add(&shape, vertex_at_pixel(20.5, 20.5, depths[i]));
	}
	assert_filled(render_mesh(shape_mesh(shape, 0), rig_material(WHITE, 1), 4), BLACK, 0);
}

static void triangles_hide_lines_and_points(void **state) {
	struct shape line = shape_create(RASTER_LINES, 1), points = shape_create(RASTER_POINTS, 2);
	shape_add(&line, vertex_at_pixel(0, 20.5, 1));
	shape_add(&line, vertex_at_pixel(150, 20.5, 4)); // its depth is 2 at x = 100
	shape_add(&points, vertex_at_pixel(30.5, 40.5, 1.9));
	shape_add(&points, vertex_at_pixel(40.5, 40.5, 2.1));
	struct raster_draw draws[] = {
		draw_of(shape_mesh(line, 0), rig_material(RED, 1)),
		draw_of(shape_mesh(shape_rectangle(0, 0, WIDTH, HEIGHT, 2), 0), rig_material(BLUE, 1)),
		draw_of(shape_mesh(points, 0), rig_material(GREEN, 1)),
	};
	EACH_SAMPLE_COUNT(samples) {
		struct picture picture = render_draws(draws, LENGTH(draws), samples);
		assert_pixel(picture, 99, 20, RED, 0);
		assert_pixel(picture, 100, 20, BLUE, 0);
		assert_pixel(picture, 30, 40, GREEN, 0);
		assert_pixel(picture, 40, 40, BLUE, 0);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(level_and_upright_lines_fill_one_row_or_column),
		RIG_TEST(lines_of_any_slope_and_length_have_no_gaps),
		RIG_TEST(a_line_from_behind_the_camera_is_clipped_and_coloured_in_perspective),
		RIG_TEST(points_are_squares_in_order),
		RIG_TEST(points_outside_the_depth_range_are_left_out),
		RIG_TEST(triangles_hide_lines_and_points),
	};
	return RIG_RUN(tests);
}
