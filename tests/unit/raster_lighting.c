// OpenGL 1.1's lighting equation and fog, against the specification's formulas in double precision.
#include <math.h>

#include "support/shapes.h"

enum { LIGHTS = 3, TRIALS = 24 };

// A wall that fills the picture, with one normal all over.
struct stage {
	struct raster_material *material;
	struct raster_light lights[LIGHTS];
	struct raster_draw draw;
	struct raster_view view;
	double normal[3];
};

static const double WALL_DEPTH = 3, WALL_SLOPE = 0.2; // z = -WALL_DEPTH + WALL_SLOPE * x

static double dot(const double a[3], const double b[3]) {
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double normalize(double vector[3]) {
	double length = sqrt(dot(vector, vector));
	for (int i = 0; i < 3; i++) {
		vector[i] /= length;
	}
	return length;
}

static struct stage *stage_create(bool shows_back) {
	struct stage *stage = rig_allocate(1, sizeof(*stage));
	struct vertex corners[3];
	float lean[2];
	random_floats(lean, 2, -0.5f, 0.5f);
	for (int i = 0; i < 3; i++) {
		double x = i == 0 ? -12 : i == 1 ? 12 : 0;
		struct vertex *corner = &corners[shows_back ? 2 - i : i];
		*corner = vertex_at(x, i < 2 ? -10 : 30, WALL_SLOPE * x - WALL_DEPTH);
		for (int axis = 0; axis < 3; axis++) {
			stage->normal[axis] = axis < 2 ? lean[axis] : 1;
			corner->normal[axis] = (float)(stage->normal[axis] * (shows_back ? -2 : 2));
		}
	}
	normalize(stage->normal);
	struct shape wall = shape_create(RASTER_TRIANGLES, 1);
	shape_add_triangle(&wall, corners[0], corners[1], corners[2]);
	struct raster_material *material = stage->material = rig_material(WHITE, 1);
	material->lighting = RASTER_LIGHTING_PIXEL;
	stage->draw = draw_of(shape_mesh(wall, NORMALS), material);
	stage->view = view_of(&stage->draw, 1, 1);
	stage->view.lights = stage->lights;
	return stage;
}

static struct raster_light random_light(void) {
	struct raster_light light = { .kind = random_int(RASTER_LIGHT_DIRECTIONAL, RASTER_LIGHT_SPOT) };
	random_floats(light.vector, 2, -1.5f, 1.5f);
	light.vector[2] = -1;
	random_floats(light.color, 3, 0, 0.6f);
	random_floats(light.ambient, 3, 0, 0.2f);
	light.has_specular = random_one_in(2);
	random_floats(light.specular, 3, 0, 0.6f);
	light.attenuation[0] = 1;
	random_floats(light.attenuation + 1, 2, 0, 0.1f);
	random_floats(light.direction, 2, -1, 1);
	light.direction[2] = -2;
	light.cone = random_float(15, 70);
	light.exponent = random_one_in(2) ? random_float(0, 12) : floorf(random_float(0, 4) * random_float(0, 3));
	return light;
}

static void light_at_random(struct stage *stage) {
	struct raster_material *material = stage->material;
	random_floats(material->diffuse, 3, 0, 1);
	random_floats(material->ambient, 3, 0, 1);
	random_floats(material->specular, 3, 0, 1);
	random_floats(material->emission, 3, 0, 0.2f);
	material->shininess = random_float(2, 100);
	material->highlight = random_int(RASTER_HIGHLIGHT_HALF_VECTOR, RASTER_HIGHLIGHT_REFLECTION);
	stage->view.light_count = random_int(1, LIGHTS);
	for (int i = 0; i < LIGHTS; i++) {
		stage->lights[i] = random_light();
	}
	random_floats(stage->view.ambient, 3, 0, 0.3f);
	struct raster_environment *environment = &stage->view.environment;
	environment->has_infinite_viewer = random_one_in(3);
	environment->fog =
		(struct raster_fog){ .start = 2, .end = 6, .density = 0.2f, .color = { 0.2f, 0.5f, 1 } };
	environment->fog.kind = random_int(RASTER_FOG_NONE, RASTER_FOG_EXP2);
}

static void find_position(const struct raster_camera *camera, int x, int y, double position[3]) {
	struct raster_window window = camera->window;
	if (window.left == window.right) {
		float side = camera->near * WIDTH / HEIGHT;
		window = (struct raster_window){ -side, side, -camera->near, camera->near };
	}
	double place[2] = { window.left + (window.right - window.left) * (x + 0.5) / WIDTH,
		window.top + (window.bottom - window.top) * (y + 0.5) / HEIGHT };
	double origin[2], step[2];
	for (int i = 0; i < 2; i++) {
		origin[i] = camera->is_parallel ? place[i] : 0;
		step[i] = camera->is_parallel ? -camera->shear[i] : place[i] / camera->near;
	}
	double depth = (WALL_DEPTH - WALL_SLOPE * origin[0]) / (1 + WALL_SLOPE * step[0]);
	position[0] = origin[0] + depth * step[0];
	position[1] = origin[1] + depth * step[1];
	position[2] = -depth;
}

// Returns NaN on the edge of a cone.
static double find_strength(const struct raster_light *light, const double position[3], double to_light[3]) {
	bool is_local = light->kind != RASTER_LIGHT_DIRECTIONAL;
	double axis[3];
	for (int i = 0; i < 3; i++) {
		to_light[i] = is_local ? light->vector[i] - position[i] : -light->vector[i];
		axis[i] = -light->direction[i];
	}
	double distance = normalize(to_light);
	const float *terms = light->attenuation;
	double strength = is_local ? 1 / (terms[0] + distance * (terms[1] + distance * terms[2])) : 1;
	if (light->kind != RASTER_LIGHT_SPOT) {
		return strength;
	}
	normalize(axis);
	double past_edge = acos(dot(axis, to_light)) * 180 / M_PI - light->cone;
	return fabs(past_edge) < 0.05 ? NAN
		: past_edge > 0           ? 0
								  : strength * pow(dot(axis, to_light), light->exponent);
}

static double find_highlight(const struct stage *stage, const double position[3], const double to_light[3]) {
	double to_viewer[3], half[3], reflection[3], cosine = dot(stage->normal, to_light);
	for (int i = 0; i < 3; i++) {
		to_viewer[i] = stage->view.environment.has_infinite_viewer ? i == 2 : -position[i];
	}
	normalize(to_viewer);
	for (int i = 0; i < 3; i++) {
		half[i] = to_viewer[i] + to_light[i];
		reflection[i] = 2 * cosine * stage->normal[i] - to_light[i];
	}
	normalize(half);
	double base = stage->material->highlight ? dot(reflection, to_viewer) : dot(half, stage->normal);
	return fabs(cosine) < 1e-4 ? NAN : cosine > 0 && base > 0 ? pow(base, stage->material->shininess) : 0;
}

static double find_visibility(const struct raster_fog *fog, double distance) {
	double shares[] = { 1, (fog->end - distance) / (fog->end - fog->start), exp(-fog->density * distance),
		exp(-pow(fog->density * distance, 2)) };
	return CLAMP(shares[fog->kind], 0, 1);
}

static uint32_t find_color(const struct stage *stage, const double position[3]) {
	const struct raster_material *material = stage->material;
	double rgb[3] = { 0 }, to_light[3];
	for (const struct raster_light *light = stage->lights; light < stage->lights + stage->view.light_count;
		 light++) {
		double strength = find_strength(light, position, to_light),
			   highlight = find_highlight(stage, position, to_light);
		for (int c = 0; c < 3; c++) {
			rgb[c] += strength *
				(light->ambient[c] * material->ambient[c] +
					MAX(dot(stage->normal, to_light), 0) * light->color[c] * material->diffuse[c] +
					highlight * (light->has_specular ? light->specular : light->color)[c] *
						material->specular[c]);
		}
	}
	if (isnan(rgb[0])) {
		return UNKNOWN;
	}
	const struct raster_fog *fog = &stage->view.environment.fog;
	double visibility = find_visibility(fog, -position[2]);
	for (int c = 0; c < 3; c++) {
		rgb[c] = MIN(rgb[c] + material->emission[c] + material->ambient[c] * stage->view.ambient[c], 1);
		rgb[c] = visibility * rgb[c] + (1 - visibility) * fog->color[c];
	}
	return color_pack(rgb);
}

static struct picture expected_picture(const struct stage *stage) {
	struct picture picture = picture_create(WIDTH, HEIGHT, UNKNOWN);
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		double position[3];
		find_position(&stage->view.camera, i % WIDTH, i / WIDTH, position);
		picture.pixels[i] = i % 3 ? find_color(stage, position) : UNKNOWN;
	}
	return picture;
}

static void choose_camera(struct raster_camera *camera, int kind) {
	camera->is_parallel = kind >= 2;
	if (kind > 0) {
		float scale = camera->is_parallel ? 2 : camera->near;
		camera->window = (struct raster_window){ -scale, scale / 2, -scale / 3, scale };
	}
	random_floats(camera->shear, kind == 3 ? 2 : 0, -0.5f, 0.5f);
}

static void every_term_under_every_camera(void **state) {
	for (int trial = 0; trial < TRIALS; trial++) {
		bool shows_back = trial / 4 % 2;
		struct stage *stage = stage_create(shows_back);
		light_at_random(stage);
		choose_camera(&stage->view.camera, trial % 4);
		stage->material->is_two_sided = shows_back || random_one_in(2);
		rig_describe("trial %d", trial);
		assert_picture(render_view(&stage->view), expected_picture(stage), 2);
	}
}

static void vertices_are_lit_as_pixels_are(void **state) {
	for (int trial = 0; trial < TRIALS; trial++) {
		struct stage *stage = stage_create(false);
		light_at_random(stage);
		struct shape dots = shape_create(RASTER_POINTS, 20);
		while (dots.count < dots.capacity) {
			double position[3];
			find_position(&stage->view.camera, 7 * (int)dots.count, 5 * (int)dots.count, position);
			struct vertex dot = vertex_at(position[0], position[1], position[2]);
			for (int i = 0; i < 3; i++) {
				dot.normal[i] = (float)stage->normal[i];
			}
			shape_add(&dots, dot);
		}
		struct picture wall = render_view(&stage->view);
		stage->draw.mesh = shape_mesh(dots, NORMALS);
		stage->material->lighting = RASTER_LIGHTING_VERTEX;
		struct picture picture = render_view(&stage->view);
		for (int i = 0; i < 20; i++) {
			assert_pixel(picture, 7 * i, 5 * i, *picture_at(wall, 7 * i, 5 * i), 2);
		}
	}
}

static void a_back_is_dark_unless_two_sided_and_may_have_its_own_colours(void **state) {
	// Strips that face forwards and backwards at random, with no normals.
	struct shape strips = shape_create(RASTER_TRIANGLES, WIDTH);
	bool is_back[WIDTH];
	for (int x = 0; x < WIDTH; x++) {
		is_back[x] = random_one_in(x < WIDTH / 2 ? 2 : 20);
		shape_add_triangle(&strips, vertex_at_pixel(x + is_back[x], 20, 2),
			vertex_at_pixel(x + !is_back[x], 20, 2), vertex_at_pixel(x + 0.5, 0, 2));
	}
	struct stage *stage = stage_create(false);
	stage->draw.mesh = shape_mesh(strips, 0);
	stage->lights[0] = (struct raster_light){ .vector = { 0, 0, -1 }, .color = { 1, 1, 1 } };
	stage->view.light_count = 1;
	stage->material->back = (struct raster_back){ .diffuse = { 1, 0, 0, 1 }, .emission = { 0, 0, 1 } };
	for (int i = 0; i < 6; i++) {
		stage->material->lighting = i / 3;
		stage->material->is_two_sided = i % 3 == 1;
		stage->material->has_back = i % 3 == 2;
		struct picture picture = render_view(&stage->view);
		for (int x = 0; x < WIDTH; x++) {
			assert_pixel(
				picture, x, 18, is_back[x] ? (uint32_t[]){ BLACK, WHITE, RED | BLUE }[i % 3] : WHITE, 0);
		}
	}
}

static void a_flat_primitive_has_the_lit_colour_of_its_last_vertex(void **state) {
	for (enum raster_primitive primitive = RASTER_LINES; primitive <= RASTER_TRIANGLES; primitive++) {
		struct shape shape = shape_create(primitive, 1);
		shape_add(&shape, vertex_at_pixel(0, 50.5, 2));
		if (primitive == RASTER_TRIANGLES) {
			shape_add(&shape, vertex_at_pixel(100, 100, 2));
		}
		struct vertex last = vertex_at_pixel(100, 50.5, 2);
		last.color[0] = last.color[2] = 0;
		last.normal[0] = sqrtf(3);
		shape_add(&shape, last);
		struct stage *stage = stage_create(false);
		stage->draw.mesh = shape_mesh(shape, NORMALS | COLORS);
		stage->lights[0] = (struct raster_light){ .vector = { 0, 0, -1 }, .color = { 1, 1, 1 } };
		stage->view.light_count = 1;
		stage->material->is_flat = true;
		assert_pixel(render_view(&stage->view), 10, 50, 0x008000, 1);
		stage->material->lighting = RASTER_LIGHTING_NONE;
		assert_pixel(render_view(&stage->view), 10, 50, GREEN, 0);
	}
}

static void fog_covers_unlit_and_textured_surfaces_unless_they_ignore_it(void **state) {
	struct raster_material *material = rig_material(RED, 0.5f);
	struct raster_draw draw = draw_of(shape_mesh(shape_rectangle(0, 0, WIDTH, HEIGHT, 3), UVS), material);
	struct raster_view view = view_of(&draw, 1, 4);
	view.environment.fog = (struct raster_fog){ RASTER_FOG_LINEAR, { 0, 0, 1 }, .start = 2, .end = 6 };
	assert_filled(render_view(&view), 0x600020, 1);
	material->texture =
		rig_texture(&(struct raster_texture_data){ 1, 1, .rgba = (uint8_t[]){ 128, 0, 0, 255 } });
	assert_filled(render_view(&view), 0x300020, 1);
	material->ignores_fog = true;
	assert_filled(render_view(&view), 0x400000, 1);
}

// A strip just outside the picture shades the left of the wall from a slanting light.
static void shadows_have_soft_edges_on_every_lit_material(void **state) {
	struct stage *stage = stage_create(false);
	stage->lights[0] = (struct raster_light){
		.vector = { 1, 0, -1 }, .color = { 1, 1, 1 }, .casts_shadows = true, .shadow_size = 64
	};
	stage->view.light_count = 1;
	stage->view.draws = (struct raster_draw[]){
		draw_of(shape_mesh(shape_rectangle(0, 0, WIDTH, HEIGHT, 4), 0), stage->material),
		draw_of(
			shape_mesh(shape_rectangle(-3 * WIDTH, -2 * HEIGHT, -WIDTH, 3 * HEIGHT, 1), 0), stage->material),
	};
	stage->view.draw_count = 2;
	enum raster_lighting kinds[] = { RASTER_LIGHTING_PIXEL, RASTER_LIGHTING_VERTEX, RASTER_LIGHTING_PBR };
	for (size_t i = 0; i < LENGTH(kinds); i++) {
		stage->material->lighting = kinds[i];
		stage->material->ignores_shadows = true;
		uint32_t lit = *picture_at(render_view(&stage->view), WIDTH - 20, HEIGHT / 2);
		assert_pixel(render_view(&stage->view), 20, HEIGHT / 2, lit, 1);
		stage->material->ignores_shadows = false;
		struct picture picture = render_view(&stage->view);
		assert_pixel(picture, 20, HEIGHT / 2, BLACK, 0);
		assert_pixel(picture, WIDTH - 20, HEIGHT / 2, lit, 1);
		int rises = 0;
		for (const uint32_t *row = picture_at(picture, 0, HEIGHT / 2), *at = row + 20; at < row + WIDTH - 20;
			 at++) {
			assert_true(at[1] >= at[0]);
			rises += at[1] > at[0];
		}
		assert_in_range(rises, 3, 8);
	}
}

static void a_penumbra_fades_as_the_square_of_the_way_in(void **state) {
	struct stage *stage = stage_create(false);
	stage->draw.mesh = shape_mesh(shape_rectangle(0, 0, WIDTH, HEIGHT, 2), 0);
	stage->lights[0] = (struct raster_light){ RASTER_LIGHT_SPOT, .color = { 1, 1, 1 }, .attenuation = { 1 },
		.direction = { 0, 0, -1 }, .cone = 45, .penumbra = 15 };
	stage->view.light_count = 1;
	struct picture picture = render_view(&stage->view);
	for (int x = 0; x < WIDTH; x++) {
		double cosine = HEIGHT / 2.0 / hypot(HEIGHT / 2.0, x + 0.5 - WIDTH / 2.0);
		double share = CLAMP((cosine - M_SQRT1_2) / (sqrt(0.75) - M_SQRT1_2), 0, 1),
			   level = share * share * cosine;
		assert_pixel(picture, x, HEIGHT / 2, color_pack((double[]){ level, level, level }), 1);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(every_term_under_every_camera),
		RIG_TEST(vertices_are_lit_as_pixels_are),
		RIG_TEST(a_back_is_dark_unless_two_sided_and_may_have_its_own_colours),
		RIG_TEST(a_flat_primitive_has_the_lit_colour_of_its_last_vertex),
		RIG_TEST(fog_covers_unlit_and_textured_surfaces_unless_they_ignore_it),
		RIG_TEST(shadows_have_soft_edges_on_every_lit_material),
		RIG_TEST(a_penumbra_fades_as_the_square_of_the_way_in),
	};
	return RIG_RUN(tests);
}
