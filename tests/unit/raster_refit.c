// A refitted or deformed mesh looks like one that is made anew.
#include <math.h>

#include "support/shapes.h"

static struct picture render_lit(const struct raster_mesh *mesh) {
	struct raster_material *material = rig_material(WHITE, 1);
	material->lighting = RASTER_LIGHTING_VERTEX;
	material->cull = RASTER_CULL_BACK;
	struct raster_draw draw = draw_of(mesh, material);
	draw.to_world = affine_move(IDENTITY, 0, 0, -3);
	struct raster_view view = view_of(&draw, 1, 4);
	view.lights = &(struct raster_light){ .vector = { 1, -1, -1 }, .color = { 1, 1, 1 } };
	view.light_count = 1;
	view.ambient[0] = 0.3f;
	return render_view(&view);
}

// Vertices that were equal come apart, and some may go nowhere.
static struct raster_mesh_data shake(struct shape shape, bool loses_some) {
	struct shape shaken = shape_transform(shape, affine_random_stretch(0.7f, 1.5f));
	for (size_t i = 0; i < shaken.count; i++) {
		shaken.vertices[i].position[i % 3] += loses_some && random_one_in(200) ? NAN : random_float(0, 0.05f);
		shaken.vertices[i].normal[i % 3] += random_float(0, 0.5f);
	}
	return shape_data(shaken, NORMALS | COLORS);
}

static void refitting_follows_every_attribute(void **state) {
	struct shape ball = shape_ball(20, 0);
	const struct raster_mesh *mesh = shape_mesh(ball, NORMALS | COLORS);
	for (int i = 0; i < 6; i++) {
		shape_paint(ball);
		struct raster_mesh_data data = shake(ball, i % 2);
		struct picture before = render_lit(mesh);
		const struct raster_mesh *refitted = rig_refit(mesh, &data, NULL), *fresh = rig_mesh(&data);
		assert_picture(render_lit(refitted), render_lit(fresh), 1);
		assert_picture(render_lit(mesh), before, 0);
		mesh = i == 3 ? fresh : refitted;
	}
}

static void patching_follows_the_vertices_that_changed(void **state) {
	struct shape ball = shape_ball(20, 0);
	const struct raster_mesh *mesh = shape_mesh(ball, NORMALS | COLORS);
	for (size_t i = 0; i < 6; i++) {
		bool *changed = rig_allocate(ball.count, sizeof(*changed));
		size_t index = i < 5 ? i * ball.count / 5 : ball.count / 5;
		changed[index] = true;
		ball.vertices[index].position[1] += 0.6f;
		ball.vertices[index].color[3] = i == 1 ? 0.5f : 1; // from then until the last, the mesh is blended
		struct raster_mesh_data data = shape_data(ball, NORMALS | COLORS);
		const struct raster_mesh *whole = rig_refit(mesh, &data, NULL);
		mesh = rig_refit(mesh, &data, changed);
		assert_picture(render_lit(mesh), render_lit(whole), 0);
	}
}

static void deforming_follows_positions_and_normals(void **state) {
	struct shape ball = shape_ball(48, 0);
	shape_paint(ball);
	struct raster_mesh_data data = shape_data(ball, NORMALS | COLORS);
	struct raster_mesh *mesh = rig_refit(rig_mesh(&data), &data, NULL);
	assert_true(raster_mesh_part_count(mesh) > 1);
	for (int i = 0; i < 3; i++) {
		data = shake(ball, i == 1);
		for (size_t part = 0; part < raster_mesh_part_count(mesh); part++) {
			raster_mesh_deform_part(mesh, &data, part);
		}
		raster_mesh_finish_deforming(mesh);
		const struct raster_mesh *fresh = rig_mesh(&data);
		assert_picture(render_lit(mesh), render_lit(fresh), 1);
		assert_float_equal(
			raster_mesh_bounds(mesh).max[0], raster_mesh_bounds(fresh).max[0], i == 1 ? 0.1 : 0);
	}
}

static void a_mesh_that_began_as_zeros_gets_tight_clusters(void **state) {
	struct shape ball = shape_ball(48, 0);
	random_shuffle(ball.vertices, ball.count / 3, 3 * sizeof(struct vertex));
	struct raster_mesh_data data = shape_data(ball, 0);
	const struct raster_mesh *empty = shape_mesh(shape_transform(ball, affine_scale(0, 0, 0)), 0);
	struct raster_draw draw = draw_of(rig_refit(empty, &data, NULL), rig_material(WHITE, 1));
	draw.to_world = affine_move(IDENTITY, 0, 0, -1.5f);
	struct raster_view view = view_of(&draw, 1, 1);
	uint64_t visits = render_counting(&view, RASTER_CLUSTER_VISITS);
	draw.mesh = rig_mesh(&data);
	assert_int_equal(visits, render_counting(&view, RASTER_CLUSTER_VISITS));
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(refitting_follows_every_attribute),
		RIG_TEST(patching_follows_the_vertices_that_changed),
		RIG_TEST(deforming_follows_positions_and_normals),
		RIG_TEST(a_mesh_that_began_as_zeros_gets_tight_clusters),
	};
	return RIG_RUN(tests);
}
