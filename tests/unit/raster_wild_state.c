// Any float is safe in cameras, clip planes, line styles, offsets and shadows, and no thread changes the
// picture.
#include "support/shapes.h"

enum { DRAWS = 5, VERTICES = 36 };

static struct raster_draw random_draw(void) {
	struct shape shape = shape_create(random_int(RASTER_POINTS, RASTER_TRIANGLES), VERTICES);
	for (int i = 0; i < VERTICES; i++) {
		struct vertex vertex = vertex_at(0, 0, 0);
		random_floats(vertex.position, 3, -2, 2);
		random_floats(vertex.color, 3, 0, 1);
		shape_add(&shape, i % 2 == 0 && i % 6 ? shape.vertices[i - 1] : vertex);
	}
	struct raster_mesh_data data = shape_data(shape, COLORS);
	data.is_strip = true;
	struct raster_material *material = rig_material(WHITE, random_one_in(3) ? 0.6f : 1);
	material->lighting = RASTER_LIGHTING_PIXEL;
	struct raster_state *state = &material->state;
	state->depth_test =
		random_one_in(2) ? RASTER_DEPTH_LESS : random_int(RASTER_DEPTH_LESS, RASTER_DEPTH_NEVER);
	state->has_factors = random_one_in(5);
	state->source_factor = random_int(RASTER_FACTOR_ZERO, RASTER_FACTOR_SRC_ALPHA_SATURATE);
	state->offset_factor = random_float(-2, 2);
	state->offset_units = random_float(-2, 2);
	state->line_width = random_float(0, 6);
	state->has_smooth_lines = random_one_in(2);
	state->stipple = (uint16_t)random_int(0, UINT16_MAX);
	state->stipple_factor = (uint16_t)random_int(0, 2);
	const struct raster_mesh *mesh = rig_mesh(&data);
	struct raster_draw draw = draw_of(random_one_in(2) ? mesh : rig_refit(mesh, &data, NULL), material);
	draw.to_world.rows[2][3] = random_float(-5, -1);
	return draw;
}

static void randomize_view(struct raster_view *view, struct raster_light *light) {
	view->camera.is_parallel = random_one_in(2);
	float size = view->camera.is_parallel ? 3 : 0.1f;
	view->camera.window.left = view->camera.window.bottom = random_float(-size, -size / 2);
	view->camera.window.right = view->camera.window.top = random_float(size / 2, size);
	random_floats(view->camera.shear, 2, -0.5f, 0.5f);
	view->clip_plane_count = random_int(0, RASTER_MAX_CLIP_PLANES);
	for (int i = 0; i < view->clip_plane_count; i++) {
		random_floats(view->clip_planes[i], 2, -1, 1);
		view->clip_planes[i][3] = random_float(0.5f, 2);
	}
	light->kind = random_one_in(2) ? RASTER_LIGHT_SPOT : RASTER_LIGHT_DIRECTIONAL;
	light->cone = random_float(0, 90);
	random_floats(light->vector, 3, -1, 0);
	random_floats(light->direction, 3, -1, 0);
	view->lights = light;
	view->light_count = 1;
	view->ambient[1] = 0.5f;
}

static void wild_state_gives_one_picture_on_any_number_of_threads(void **state) {
	struct raster *single = rig_raster(1, rig_isa());
	size_t lit = 0;
	for (int seed = 0; seed < 24; seed++) {
		random_seed(seed);
		random_set_wildness((float)(seed % 4) * 0.06f);
		struct raster_draw draws[DRAWS];
		for (int i = 0; i < DRAWS; i++) {
			draws[i] = random_draw();
		}
		struct raster_view view = view_of(draws, DRAWS, 1 << seed / 4 % 4);
		struct raster_light light = {
			.color = { 1, 1, 1 }, .attenuation = { 1 }, .casts_shadows = true, .shadow_size = 1
		};
		view.resolve = seed % 11 == 1 ? RASTER_RESOLVE_TENT : RASTER_RESOLVE_BOX;
		randomize_view(&view, &light);
		struct raster_item item = { .rect = { 3, 2, WIDTH, HEIGHT }, .view = &view };
		struct picture picture = render_items(single, &item, 1, WIDTH, HEIGHT);
		rig_describe("seed %d", seed);
		assert_picture(render_items(NULL, &item, 1, WIDTH, HEIGHT), picture, 0);
		lit += count_lit_pixels(picture);
	}
	assert_true(lit > (size_t)WIDTH * HEIGHT);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(wild_state_gives_one_picture_on_any_number_of_threads),
	};
	return RIG_RUN(tests);
}
