// World matrices, lights and cameras, as the rasterizer gets them.
#include "frame/world/framing.h"
#include "scene/world/transform.h"
#include "scene_fixture.h"

// The formatter would take JSON for C.
// clang-format off

static void sines_are_as_good_as_a_float(void **state) {
	for (int i = -20000; i <= 20000; i++) {
		const float degrees[3] = { i * 0.037F, i * 411.3F, i % 7 ? i * 0.9F : i * 1e30F };
		float4 sine;
		float4 cosine;
		sincos_degrees(degrees, &sine, &cosine);
		for (int j = 0; j < 3; j++) {
			double radians = fmod((double)degrees[j], 360) * M_PI / 180;
			assert_near(sine[j], sin(radians), 2e-7);
			assert_near(cosine[j], cos(radians), 2e-7);
		}
	}
}

static void move_point(double point[3], const float position[3], const float rotation[3],
	const float scale[3]) {
	for (int i = 0; i < 3; i++) {
		point[i] *= scale[i];
	}
	for (int axis = 0; axis < 3; axis++) {
		double angle = rotation[axis] * M_PI / 180;
		double u = point[(axis + 1) % 3];
		double v = point[(axis + 2) % 3];
		point[(axis + 1) % 3] = u * cos(angle) - v * sin(angle);
		point[(axis + 2) % 3] = u * sin(angle) + v * cos(angle);
	}
	for (int i = 0; i < 3; i++) {
		point[i] += position[i];
	}
}

static void transform(const struct raster_affine *affine, double point[3]) {
	const double old[3] = { point[0], point[1], point[2] };
	for (int i = 0; i < 3; i++) {
		const float *row = affine->rows[i];
		point[i] = row[0] * old[0] + row[1] * old[1] + row[2] * old[2] + row[3];
	}
}

static void a_point_is_scaled_turned_about_x_y_z_and_moved(void **state) {
	send(0, SCENE_SET, VIEW_OF(
		{"type": "group", "position": [1, 2, 3], "rotation": [20, -130, 75], "scale": [2, -1, 0.5],
			"children": [
			{"type": "camera", "position": [-4, 5, 6], "rotation": [200, 33, -300], "scale": [1, 3, 2]}]}));
	double expected[3] = { 0.3, -0.7, 1.1 };
	move_point(expected, (float[]){ -4, 5, 6 }, (float[]){ 200, 33, -300 }, (float[]){ 1, 3, 2 });
	move_point(expected, (float[]){ 1, 2, 3 }, (float[]){ 20, -130, 75 }, (float[]){ 2, -1, 0.5F });
	const struct raster_view *view = view_at(0);
	double point[3] = { 0.3, -0.7, 1.1 };
	transform(&view->draws[1].to_world, point);
	transform(&view->camera.to_eye, expected);
	transform(&view->camera.to_eye, point);
	for (int i = 0; i < 3; i++) {
		assert_near(expected[i], ((double[]){ 0.3, -0.7, 1.1 })[i], 1e-5);
		assert_near(point[i], expected[i], 1e-5);
	}
}

static void opacity_and_visibility_multiply_down(void **state) {
	send(0, SCENE_SET, VIEW_OF({"type": "camera"},
		{"type": "group", "id": "g", "opacity": 0.5, "position": [1, 2, 3], "rotation": [0, 90, 0],
			"children": [
			{"type": "mesh", "mesh": "tri", "opacity": 0.5}, {"type": "light"},
				{"type": "light", "kind": "point"}]}));
	send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"view": {"opacity": 0.75}}}));
	const struct raster_view *view = view_at(0);
	assert_exact(view->opacity, 0.75);
	assert_exact(view->draws[2].opacity, 0.25);
	assert_null(view->draws[1].mesh);
	assert_non_null(view->draws[2].mesh);
	assert_int_equal(view->light_count, 2);
	for (int i = 0; i < 3; i++) {
		assert_exact(view->lights[0].vector[i], i == 0 ? -1 : 0);
		assert_exact(view->lights[1].vector[i], i + 1);
	}
	send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"g": {"visible": false}}}));
	assert_null(view_at(0)->draws[2].mesh);
	assert_int_equal(view_at(0)->light_count, 0);
}

static void a_view_uses_its_first_camera_unless_it_names_one(void **state) {
	send(0, SCENE_SET, VIEW_OF({"type": "group", "children": [{"type": "camera", "fov": 10}]},
		{"type": "camera", "id": "b", "fov": 20}));
	assert_exact(view_at(0)->camera.fov, 10);
	send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"view": {"camera": "b"}}}));
	assert_exact(view_at(0)->camera.fov, 20);
	send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"view": {"camera": null}}}));
	assert_exact(view_at(0)->camera.fov, 10);
}

static void many_nodes_keep_document_order(void **state) {
	enum { GROUPS = 3000 };
	json_t *params = parse(VIEW_OF({"type": "camera"}));
	json_t *children;
	assert_int_equal(json_unpack(params, "{s{s[{so}]}}", "scene", "children", "children", &children), 0);
	for (int i = 0; i < GROUPS; i++) {
		json_array_append_new(children,
			json_pack("{ss s[iii] s[{ss s[iii]}]}", "type", "group", "position", i, 0, 0,
			"children", "type", "group", "position", i, 0, 0));
	}
	assert_true(scene_set(fixture.scene, json_object_get(params, "scene"), NULL, &fixture.error));
	const struct raster_view *view = view_at(0);
	assert_int_equal(view->draw_count, 1 + 2 * GROUPS);
	for (int i = 0; i < GROUPS; i++) {
		assert_exact(view->draws[1 + 2 * i].to_world.rows[0][3], i);
		assert_exact(view->draws[2 + 2 * i].to_world.rows[0][3], 2 * i);
	}
}

// How far the corners of the last node's triangle reach towards the edges of the view, from 0 to 1.
static double reach(const struct raster_item *item) {
	const struct raster_camera *camera = &item->view->camera;
	double farthest = 0;
	double corners[3][3] = { { -1, -1, 0 }, { 1, -1, 0 }, { 0, 1, 0 } };
	for (int i = 0; i < 3; i++) {
		double *point = corners[i];
		transform(&item->view->draws[item->view->draw_count - 1].to_world, point);
		transform(&camera->to_eye, point);
		assert_true(-point[2] > camera->near && -point[2] < camera->far);
		double half_height = -point[2] * tan(camera->fov * M_PI / 360);
		farthest = fmax(farthest,
			fmax(fabs(point[1]), fabs(point[0]) * item->rect.height / item->rect.width) / half_height);
	}
	return farthest;
}

static void content_is_framed_at_any_scale_and_aspect(void **state) {
	for (int power = -18; power <= 18; power += 6) {
		double scale = pow(10, power);
		char params[512];
		snprintf(params, sizeof(params),
			VIEW_OF({"type": "mesh", "mesh": "tri", "scale": %g, "position": [%g, 0, %g]}), scale, 70 * scale,
			30 * scale);
		send(0, SCENE_SET, params);
		assert_near(reach(paint(0)), 0.9, 0.02);
		send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"view": {"size": [10, 100]}}}));
		assert_near(reach(paint(0)), 0.9, 0.02);
	}
}

static void framing_stands_still_and_holds_the_whole_animation(void **state) {
	static const char *const animations[] = {
		JSON("rotation": {"to": [0, 360, 0], "duration": 1}),
		JSON("rotation": {"to": [360, 720, 100], "duration": 1}),
		JSON("rotation": {"to": [10, 0, 50], "duration": 1}),
		JSON("position": {"to": [9, -4, 1], "duration": 1}, "scale": {"to": 3, "duration": 0.3}),
	};
	for (size_t i = 0; i < LENGTH(animations); i++) {
		char params[512];
		snprintf(params, sizeof(params), VIEW_OF({"type": "group", "animate": {%s}, "children": [
			{"type": "mesh", "mesh": "tri", "position": [1, 1, 0]}]}), animations[i]);
		send(0, SCENE_SET, params);
		struct raster_camera first = view_at(0)->camera;
		double farthest = 0;
		for (int step = 0; step <= 200; step++) {
			const struct raster_item *item = paint(step / 200.0);
			assert_memory_equal(&item->view->camera.to_eye.rows[0][3], &first.to_eye.rows[0][3],
				sizeof(float));
			assert_exact(item->view->camera.to_eye.rows[2][3], first.to_eye.rows[2][3]);
			farthest = fmax(farthest, reach(item));
		}
		assert_near(farthest, 0.75, 0.25);
	}
}

static void framing_follows_new_content_but_not_movement(void **state) {
	send(0, SCENE_SET, VIEW_OF({"type": "mesh", "id": "a", "mesh": "tri"}));
	paint(0);
	send(0, SCENE_NODE_UPDATE, JSON({"nodes": {"a": {"position": [1, 0, 0]}}}));
	assert_exact(view_at(0)->camera.to_eye.rows[0][3], 0);
	send(0, SCENE_RESOURCE_UPDATE, JSON({"meshes": {"tri": {"positions": [9, 0, 0, 11, 0, 0, 10, 1, 0]}}}));
	assert_exact(view_at(0)->camera.to_eye.rows[0][3], -11);
}

static void content_with_no_size_has_a_valid_camera(void **state) {
	const struct volume volumes[] = {
		{ .radius = 0 },
		{ .min = { 0, 0, -1 }, .max = { 0, 0, 1 }, .radius = 1 },
		{ .min = { -INFINITY }, .max = { INFINITY }, .radius = INFINITY },
	};
	for (size_t i = 0; i < LENGTH(volumes); i++) {
		struct raster_camera camera = framing_camera(&volumes[i], 1, 0);
		assert_true(camera.near > 0 && camera.near < camera.far);
		assert_true(-camera.to_eye.rows[2][3] - volumes[i].max[2] > camera.near);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sines_are_as_good_as_a_float),
		FIXTURE_TEST(a_point_is_scaled_turned_about_x_y_z_and_moved),
		FIXTURE_TEST(opacity_and_visibility_multiply_down),
		FIXTURE_TEST(a_view_uses_its_first_camera_unless_it_names_one),
		FIXTURE_TEST(many_nodes_keep_document_order),
		FIXTURE_TEST(content_is_framed_at_any_scale_and_aspect),
		FIXTURE_TEST(framing_stands_still_and_holds_the_whole_animation),
		FIXTURE_TEST(framing_follows_new_content_but_not_movement),
		cmocka_unit_test(content_with_no_size_has_a_valid_camera),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
