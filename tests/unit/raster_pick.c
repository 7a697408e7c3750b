// A pick finds what a brute-force ray caster finds, and what the picture shows.
#include "geometry/vec3.h"
#include "raster/view/pick.h"
#include "support/shapes.h"

enum { DRAWS = 5 };

static const struct raster_rect whole = { 0, 0, WIDTH, HEIGHT };

struct ray {
	struct vec3 origin, direction; // a step along it is a unit of depth
};

// For a camera at the origin, with view_of()'s right angle or a window from -3 to 3.
static struct ray ray_through(const struct raster_camera *camera, double x, double y) {
	if (camera->is_parallel) {
		return (struct ray){ { 6 * x / WIDTH - 3, 3 - 6 * y / HEIGHT, 0 },
			{ -camera->shear[0], -camera->shear[1], -1 } };
	}
	return (struct ray){ .direction = { (2 * x - WIDTH) / HEIGHT, 1 - 2 * y / HEIGHT, -1 } };
}

// Returns the depth, or infinity, and the weights of the second and third corners as the uv.
static double intersect(struct ray ray, const struct vertex *corners, struct raster_hit *hit) {
	struct vec3 a = vec3_load(corners[0].position);
	struct vec3 ab = vec3_subtract(vec3_load(corners[1].position), a);
	struct vec3 ac = vec3_subtract(vec3_load(corners[2].position), a);
	struct vec3 normal = vec3_cross(ab, ac);
	double depth = vec3_dot(normal, vec3_subtract(a, ray.origin)) / vec3_dot(normal, ray.direction);
	struct vec3 position = vec3_add(ray.origin, vec3_scale(ray.direction, depth));
	double u = vec3_dot(vec3_cross(vec3_subtract(position, a), ac), normal) / vec3_dot(normal, normal);
	double v = vec3_dot(vec3_cross(ab, vec3_subtract(position, a)), normal) / vec3_dot(normal, normal);
	*hit = (struct raster_hit){ .uv = { (float)u, (float)v } };
	vec3_store(hit->position, position);
	vec3_store(hit->normal, vec3_unit(normal));
	return u >= 0 && v >= 0 && u + v <= 1 ? depth : INFINITY;
}

static bool cast(
	const struct raster_view *view, const struct shape *placed, struct ray ray, struct raster_hit *best) {
	double nearest = view->camera.far;
	for (size_t draw = 0; draw < view->draw_count; draw++) {
		enum raster_cull cull = view->draws[draw].material->cull;
		for (size_t i = 0; i < placed[draw].count; i += 3) {
			struct raster_hit hit;
			double depth = intersect(ray, placed[draw].vertices + i, &hit);
			// The first draw is mirrored, and its outside stays outside.
			vec3_store(hit.normal, vec3_scale(vec3_load(hit.normal), draw == 0 ? -1 : 1));
			bool faces_away = vec3_dot(vec3_load(hit.normal), ray.direction) > 0;
			bool is_culled = cull == (faces_away ? RASTER_CULL_BACK : RASTER_CULL_FRONT);
			if (depth > view->camera.near && depth < nearest && !is_culled && hit.position[1] < 1) {
				nearest = depth;
				*best = hit;
				best->draw = draw;
				best->primitive = (uint32_t)(i / 3);
			}
		}
	}
	return nearest < view->camera.far;
}

static void assert_near(const float *actual, const float *expected, int count) {
	for (int i = 0; i < count; i++) {
		assert_float_equal(actual[i], expected[i], 2e-3);
	}
}

static void picks_agree_with_a_ray_caster(void **state) {
	struct shape ball = shape_ball(24, 0.2f), placed[DRAWS];
	for (size_t i = 0; i < ball.count; i++) {
		ball.vertices[i].uv[0] = i % 3 == 1;
		ball.vertices[i].uv[1] = i % 3 == 2;
	}
	const struct raster_mesh *mesh = shape_mesh(ball, UVS);
	int hits = 0;
	for (int round = 0; round < 6; round++) {
		struct raster_draw draws[DRAWS];
		for (int i = 0; i < DRAWS; i++) {
			struct raster_material *material = rig_material(WHITE, 1);
			material->cull = random_int(0, 2);
			float place[3];
			random_floats(place, 3, -1.5f, 1.5f);
			draws[i] = draw_of(mesh, material);
			draws[i].to_world =
				affine_multiply(affine_random_rotation(), affine_scale(i ? 1.5f : -1, 1, 1.2f));
			draws[i].to_world = affine_move(draws[i].to_world, place[0], place[1], place[2] - 2.5f);
			placed[i] = shape_transform(ball, draws[i].to_world);
		}
		struct raster_view view = view_of(draws, DRAWS, 1);
		view.camera.near = 1;
		view.camera.far = 4;
		if (round % 2) {
			view.camera = (struct raster_camera){ IDENTITY, .near = 1, .far = 4, .window = { -3, 3, -3, 3 },
				.is_parallel = true, .shear = { 0.1f * (float)round, -0.2f } };
		}
		view.clip_plane_count = 1;
		view.clip_planes[0][1] = -1;
		view.clip_planes[0][3] = 1;
		for (int i = 0; i < 40; i++) {
			float x = random_float(0, WIDTH), y = random_float(0, HEIGHT);
			struct raster_hit actual, expected;
			bool is_hit = cast(&view, placed, ray_through(&view.camera, x, y), &expected);
			assert_int_equal(raster_pick(&view, whole, x, y, &actual), is_hit);
			if (is_hit) {
				hits++;
				assert_int_equal(actual.draw, expected.draw);
				assert_int_equal(actual.primitive, expected.primitive);
				assert_near(actual.position, expected.position, 3);
				assert_near(actual.normal, expected.normal, 3);
				assert_near(actual.uv, expected.uv, 2);
			}
		}
	}
	assert_in_range(hits, 60, 220);
}

static bool picks(struct raster_draw draw, float x, float y) {
	struct raster_view view = view_of(&draw, 1, 1);
	struct raster_hit hit;
	return raster_pick(&view, whole, x, y, &hit) == 1;
}

static void a_pick_passes_through_what_is_cut_out(void **state) {
	static const uint8_t rgba[] = { 255, 255, 255, 0, 255, 255, 255, 255 };
	struct raster_material *fence = rig_material(WHITE, 1);
	fence->texture =
		rig_texture(&(struct raster_texture_data){ 2, 1, rgba, .filter = RASTER_FILTER_NEAREST });
	struct raster_draw draw = draw_of(shape_mesh(shape_rectangle(0, 0, 100, 100, 2), UVS), fence);
	assert_true(picks(draw, 25, 50));
	fence->alpha_cutoff = 0.5f;
	assert_false(picks(draw, 25, 50));
	assert_true(picks(draw, 75, 50));
}

static void lines_and_points_are_hit_within_their_width(void **state) {
	struct raster_material *pen = rig_material(WHITE, 1);
	pen->point_size = pen->state.line_width = 6;
	for (enum raster_primitive primitive = RASTER_POINTS; primitive <= RASTER_LINES; primitive++) {
		struct shape shape = shape_create(primitive, 2);
		shape_add(&shape, vertex_at_pixel(20, 50, 1));
		shape_add(&shape, vertex_at_pixel(120, 50, 9));
		struct raster_draw draw = draw_of(shape_mesh(shape, 0), pen);
		assert_true(picks(draw, 120, 53.5f));
		assert_false(picks(draw, 120, 54.5f));
		assert_false(picks(draw, 125, 50));
		assert_int_equal(picks(draw, 70, 46.5f), primitive == RASTER_LINES);
	}
}

static void a_pick_follows_a_mesh_that_deforms(void **state) {
	struct shape ball = shape_transform(shape_ball(24, 0), affine_move(IDENTITY, 0, 0, -4));
	struct raster_mesh_data data = shape_data(ball, 0);
	struct raster_mesh *mesh = raster_mesh_refit(rig_mesh(&data), &data);
	struct raster_draw draw = draw_of(mesh, rig_material(WHITE, 1));
	assert_true(picks(draw, WIDTH / 2.0f, HEIGHT / 2.0f));
	data = shape_data(shape_transform(ball, affine_move(IDENTITY, 0, 3, 0)), 0);
	for (size_t part = 0; part < raster_mesh_part_count(mesh); part++) {
		raster_mesh_deform_part(mesh, &data, part);
	}
	raster_mesh_finish_deforming(mesh);
	assert_false(picks(draw, WIDTH / 2.0f, HEIGHT / 2.0f));
	assert_true(picks(draw, WIDTH / 2.0f, HEIGHT / 8.0f));
	raster_mesh_destroy(mesh);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(picks_agree_with_a_ray_caster),
		RIG_TEST(a_pick_passes_through_what_is_cut_out),
		RIG_TEST(lines_and_points_are_hit_within_their_width),
		RIG_TEST(a_pick_follows_a_mesh_that_deforms),
	};
	return RIG_RUN(tests);
}
