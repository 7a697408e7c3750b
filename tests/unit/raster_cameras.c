// Projections and clip planes.
#include <math.h>
#include <string.h>

#include "support/shapes.h"

static const struct raster_camera cameras[] = {
	{ .near = 2, .far = 20, .window = { -0.5f, 2, -1.5f, 0.7f } },
	{ .near = -3, .far = 20, .window = { -3, 4, -2, 3 }, .is_parallel = true },
	{ .near = 1, .far = 20, .window = { -1, 6, -5, 1 }, .is_parallel = true, .shear = { 0.5f, -0.4f } },
	{ .near = 1, .far = 20, .window = { -3, 3, 3, -3 }, .is_parallel = true },
};

// The point that the middle of a pixel shows, at a distance.
static void unproject(const struct raster_camera *camera, int x, int y, double distance, double point[3]) {
	const struct raster_window *window = &camera->window;
	point[0] = window->left + (window->right - window->left) * (x + 0.5) / WIDTH;
	point[1] = window->top + (window->bottom - window->top) * (y + 0.5) / HEIGHT;
	point[2] = -distance;
	for (int i = 0; i < 2; i++) {
		point[i] =
			camera->is_parallel ? point[i] - camera->shear[i] * distance : point[i] * distance / camera->near;
	}
}

static struct picture render_with(struct raster_draw draw, struct raster_camera camera) {
	struct raster_view view = view_of(&draw, 1, 1);
	view.camera = camera;
	view.camera.to_eye = IDENTITY;
	return render_view(&view);
}

// Its colour says where each point is: red is x and green is y, from -1 to 1.
static struct raster_draw square_at(double distance) {
	struct vertex corners[4];
	for (int i = 0; i < 4; i++) {
		corners[i] = vertex_at(i % 2 ? 1 : -1, i / 2 ? 1 : -1, -distance);
		corners[i].color[0] = (float)(i % 2);
		corners[i].color[1] = i > 1;
	}
	return draw_of(shape_mesh(shape_grid(corners, 2, 2), COLORS), rig_material(WHITE, 1));
}

static void each_projection_puts_points_where_its_formula_does(void **state) {
	for (size_t i = 0; i < 2 * LENGTH(cameras); i++) {
		double distance = i % 2 ? 3 : 5;
		struct picture expected = picture_create(WIDTH, HEIGHT, BLACK);
		for (int k = 0; k < WIDTH * HEIGHT; k++) {
			double point[3];
			unproject(&cameras[i / 2], k % WIDTH, k / WIDTH, distance, point);
			double outside = fmax(fabs(point[0]), fabs(point[1])) - 1;
			uint32_t color = color_pack((double[]){ (point[0] + 1) / 2, (point[1] + 1) / 2, 1 });
			expected.pixels[k] = fabs(outside) < 1e-3 ? UNKNOWN : outside < 0 ? color : BLACK;
		}
		rig_describe("case %zu", i);
		assert_true(count_lit_pixels(expected) > 500);
		assert_picture(render_with(square_at(distance), cameras[i / 2]), expected, 1);
	}
}

static void a_parallel_camera_sees_from_near_to_far_even_behind_it(void **state) {
	static const double distances[] = { -3.1, -2.9, 0, 19.9, 20.1 };
	for (size_t i = 0; i < LENGTH(distances); i++) {
		size_t lit = count_lit_pixels(render_with(square_at(distances[i]), cameras[1]));
		assert_int_equal(lit > 0, distances[i] > -3 && distances[i] < 20);
	}
}

static void culling_clusters_changes_no_pixel(void **state) {
	struct shape ball = shape_ball(48, 0);
	shape_paint(ball);
	const struct raster_mesh *mesh = shape_mesh(ball, COLORS);
	for (size_t i = 0; i < 3; i++) {
		struct raster_material *culled = rig_material(WHITE, 1);
		culled->cull = RASTER_CULL_BACK;
		struct raster_draw draw = draw_of(mesh, rig_material(WHITE, 1));
		draw.to_world = affine_move(affine_random_stretch(0.8f, 1.5f), 0.5f, 0, -5);
		struct picture expected = render_with(draw, cameras[i]);
		draw.material = culled;
		assert_picture(render_with(draw, cameras[i]), expected, 0);
		struct raster_view view = view_of(&draw, 1, 1);
		view.camera = cameras[i];
		view.camera.to_eye = IDENTITY;
		assert_true(render_counting(&view, RASTER_CLUSTERS_CULLED) > 8);
	}
}

// Below 0 outside any plane.
static double clearance(const struct raster_view *view, struct vertex vertex) {
	double least = INFINITY;
	for (int i = 0; i < view->clip_plane_count; i++) {
		const float *plane = view->clip_planes[i], *point = vertex.position;
		least = fmin(least, plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] + plane[3]);
	}
	return least;
}

// What is drawn is at a depth of 2, in fine cells or coarse ones.
static struct shape sheet_of(enum raster_primitive primitive, int step) {
	int columns = WIDTH / step + 2, rows = HEIGHT / step + 2;
	struct shape shape = shape_create(primitive, (size_t)WIDTH * HEIGHT);
	for (int i = 0; primitive == RASTER_TRIANGLES && i < columns * rows; i++) {
		int column = i % columns, row = i / columns;
		shape_add(&shape, vertex_at_pixel(column * step, row * step, 2));
	}
	for (int y = 0; primitive != RASTER_TRIANGLES && y < HEIGHT; y++) {
		for (int x = 0; x < WIDTH; x += primitive == RASTER_LINES ? step : 1) {
			shape_add(&shape, vertex_at_pixel(primitive == RASTER_LINES ? x : x + 0.5, y + 0.5, 2));
			if (primitive == RASTER_LINES) {
				shape_add(&shape, vertex_at_pixel(x + step, y + 0.5, 2));
			}
		}
	}
	return primitive == RASTER_TRIANGLES ? shape_grid(shape.vertices, columns, rows) : shape;
}

static void clip_planes_keep_what_is_inside_them_all(void **state) {
	for (int i = 0; i < 18; i++) {
		struct shape sheet =
			shape_transform(sheet_of(RASTER_POINTS + i % 3, i % 2 ? 5 : 500), affine_scale(0.5f, 2, 1));
		struct raster_draw draw = draw_of(shape_mesh(sheet, 0), rig_material(WHITE, 1));
		draw.to_world = affine_scale(2, 0.5f, 1);
		struct raster_view view = view_of(&draw, 1, 1);
		view.clip_plane_count = 1 + i / 3;
		for (int k = 0; k < view.clip_plane_count; k++) {
			float angle = (float)k + random_float(0, 1), lean = random_float(-1, 1);
			memcpy(view.clip_planes[k], (float[]){ cosf(angle), sinf(angle), lean, 2 * lean + 1 },
				sizeof(float[4]));
		}
		struct picture expected = picture_create(WIDTH, HEIGHT, BLACK);
		for (int k = 0; k < WIDTH * HEIGHT; k++) {
			int x = k % WIDTH, y = k / WIDTH;
			double inside = clearance(&view, vertex_at_pixel(x + 0.5, y + 0.5, 2));
			expected.pixels[k] = fabs(inside) < 1e-3 ? UNKNOWN : inside > 0 ? WHITE : BLACK;
		}
		rig_describe("case %d", i);
		assert_picture(render_view(&view), expected, 0);
	}
}

static void a_face_in_a_clip_plane_is_kept(void **state) {
	struct raster_draw draw = square_at(3);
	struct raster_view view = view_of(&draw, 1, 4);
	struct picture expected = render_view(&view);
	view.clip_plane_count = 2;
	memcpy(view.clip_planes, (float[][4]){ { 0, 0, 1, 3 }, { 0, 0, -1, -3 } }, sizeof(float[2][4]));
	assert_picture(render_view(&view), expected, 0);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(each_projection_puts_points_where_its_formula_does),
		RIG_TEST(a_parallel_camera_sees_from_near_to_far_even_behind_it),
		RIG_TEST(culling_clusters_changes_no_pixel),
		RIG_TEST(clip_planes_keep_what_is_inside_them_all),
		RIG_TEST(a_face_in_a_clip_plane_is_kept),
	};
	return RIG_RUN(tests);
}
