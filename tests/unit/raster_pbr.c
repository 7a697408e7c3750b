// Metallic-roughness materials, against values worked out from glTF's formulas.
#include <math.h>
#include <string.h>

#include "support/shapes.h"

// A matte wall that reflects nothing, seen and lit head on, with the studio off.
struct stage {
	struct raster_material *material;
	struct raster_light light;
	struct raster_draw draw;
	struct raster_view view;
};

static struct shape wall(void) {
	return shape_rectangle(0, 0, WIDTH, HEIGHT, 2);
}

static struct stage *stage_create(uint32_t color) {
	struct stage *stage = rig_allocate(1, sizeof(*stage));
	struct raster_material *material = stage->material = rig_material(color, 1);
	material->lighting = RASTER_LIGHTING_PBR;
	material->pbr = (struct raster_pbr)RASTER_PBR_DEFAULTS;
	material->pbr.metallic = material->pbr.specular = 0;
	stage->light = (struct raster_light){ .vector = { 0, 0, -1 }, .color = { 1, 1, 1 } };
	stage->draw = draw_of(shape_mesh(wall(), NORMALS | UVS), material);
	stage->view = view_of(&stage->draw, 1, 1);
	memset(stage->view.ambient, 0, sizeof(stage->view.ambient));
	stage->view.lights = &stage->light;
	stage->view.light_count = 1;
	stage->view.environment.has_infinite_viewer = true;
	return stage;
}

static const struct raster_texture *texel(uint32_t color) {
	return rig_texture(
		&(struct raster_texture_data){ 1, 1, .rgba = (uint8_t[]){ color >> 16, color >> 8, color, 255 } });
}

static double decode(double value) {
	return value < 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

// Through the Khronos PBR Neutral curve with half its offset, and sRGB's.
static uint32_t shown(double red, double green, double blue) {
	double rgb[3] = { red, green, blue }, least = MIN(MIN(red, green), blue);
	double offset = (least < 0.08 ? least - 6.25 * least * least : 0.04) / 2,
		   peak = MAX(MAX(red, green), blue) - offset;
	double new_peak = peak < 0.76 ? peak : 1 - 0.24 * 0.24 / (peak - 0.52),
		   kept = 1 / (0.15 * (peak - new_peak) + 1);
	for (int c = 0; c < 3; c++) {
		double linear = (rgb[c] - offset) * new_peak / peak * kept + new_peak * (1 - kept);
		rgb[c] = linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
	}
	return color_pack(rgb);
}

static void assert_grey(const struct stage *stage, double linear) {
	assert_filled(render_view(&stage->view), shown(linear, linear, linear), 1);
}

static void light_is_linear_and_rolls_off_towards_white(void **state) {
	for (int level = 5; level < 256; level += 25) {
		struct stage *stage = stage_create(level << 16 | 0x4000);
		for (int stops = 0; stops < 4; stops += 3) {
			stage->view.environment.exposure = (float)stops;
			assert_filled(render_view(&stage->view),
				shown(ldexp(decode(level / 255.0), stops), ldexp(decode(0x40 / 255.0), stops), 0), 1);
		}
	}
	struct stage *stage = stage_create(GREY);
	stage->light = (struct raster_light){ .vector = { sqrtf(3), 0, -1 }, .color = { 3, 3, 3 } };
	assert_grey(stage, 1.5 * decode(128 / 255.0));
}

static void colours_multiply_in_linear_light(void **state) {
	struct stage *stage = stage_create(0xcccccc);
	struct shape shape = wall();
	for (size_t i = 0; i < 3 * shape.count; i++) {
		shape.vertices[i / 3].color[i % 3] = 0.5f;
	}
	stage->draw.mesh = shape_mesh(shape, COLORS);
	stage->material->texture = texel(0x999999);
	double base = decode(0.8) * decode(0.6) * 0.5;
	assert_grey(stage, base);
	memcpy(stage->material->emission, (float[]){ 0.6f, 0.6f, 0.6f }, sizeof(float[3]));
	stage->material->pbr.emission_strength = 2;
	stage->material->pbr.maps[RASTER_MAP_EMISSION].texture = texel(0xcccccc);
	assert_grey(stage, base + 2 * decode(0.6) * decode(0.8));
}

// Head on, GGX reflects F0 / (4 pi alpha^2).
static void highlights_have_the_height_of_their_lobes(void **state) {
	struct stage *stage = stage_create(BLACK);
	struct raster_pbr *pbr = &stage->material->pbr;
	pbr->clearcoat = 0.5f;
	pbr->clearcoat_roughness = 0.4f;
	assert_grey(stage, 0.5 * 0.04 / (4 * pow(0.4, 4)));
	pbr->clearcoat = 0;
	pbr->specular = 0.5f;
	pbr->roughness = 0.5f;
	pbr->ior = 2;
	assert_grey(stage, 0.5 / 9 / (4 * pow(0.5, 4)));

	stage = stage_create(GREY);
	stage->material->pbr.metallic = 1;
	stage->material->pbr.maps[RASTER_MAP_METALLIC_ROUGHNESS].texture = texel(0x0099ff);
	assert_grey(stage, decode(128 / 255.0) / (4 * pow(0.6, 4)));
}

static void sheen_shows_in_grazing_light(void **state) {
	struct stage *stage = stage_create(BLACK);
	memcpy(stage->material->pbr.sheen_color, (float[]){ 1, 1, 1 }, sizeof(float[3]));
	stage->material->pbr.sheen_roughness = 1;
	assert_filled(render_view(&stage->view), BLACK, 0);
	// At 60 degrees, pi D is 3 / 2 * sin(30), V is 1 / 4, and the cosine is 1 / 2.
	stage->light.vector[0] = sqrtf(3);
	assert_grey(stage, 0.75 / 4 / 2);
}

static void occlusion_dims_the_surroundings_and_not_the_lamps(void **state) {
	struct stage *stage = stage_create(GREY);
	memcpy(stage->view.ambient, (float[]){ 1, 1, 1 }, sizeof(float[3]));
	stage->material->pbr.maps[RASTER_MAP_OCCLUSION].texture = texel(0x33ffff);
	stage->material->pbr.occlusion_strength = 0.5f;
	assert_grey(stage, decode(128 / 255.0) * (1 + 0.6));
}

// The map leans 30 degrees towards growing u, or towards the top of the image. So does the light.
static void normal_maps_follow_mirrored_uvs_and_back_faces(void **state) {
	for (int i = 0; i < 16; i++) {
		int axis = i % 2;
		float flips[2] = { i / 2 % 2 ? -1 : 1, i / 4 % 2 ? -1 : 1 };
		struct stage *stage = stage_create(0xcccccc);
		stage->material->pbr.maps[RASTER_MAP_NORMAL] = (struct raster_map){ texel(axis ? 0x80bfee : 0xbf80ee),
			{ .has_matrix = true, .matrix = { { flips[0] }, { 0, flips[1] }, { 0 }, { 0, 0, 0, 1 } } } };
		stage->light.vector[axis] = -flips[axis] / sqrtf(3);
		if (i >= 8) {
			// Turned about y, and seen from behind, a bump is a dent.
			stage->draw.to_world = affine_move(affine_scale(-1, 1, -1), 0, 0, -4);
			stage->light.vector[1] *= -1;
		}
		rig_describe("case %d", i);
		assert_grey(stage, decode(0.8));
	}
}

static void a_white_metal_loses_no_light(void **state) {
	struct stage *stage = stage_create(WHITE);
	stage->view.light_count = 0;
	memcpy(stage->view.ambient, (float[]){ 0.6f, 0.6f, 0.6f }, sizeof(float[3]));
	stage->view.environment.has_infinite_viewer = false;
	stage->material->pbr.metallic = 1;
	for (int i = 0; i <= 4; i++) {
		stage->material->pbr.roughness = (float)i / 4;
		assert_grey(stage, decode(0.6));
	}
}

static void the_studio_shows_a_colour_as_itself_from_the_front_and_lights_from_above(void **state) {
	struct stage *stage = stage_create(0xb06030);
	stage->material->pbr.specular = 1;
	stage->view.light_count = 0;
	stage->view.environment.studio = 1;
	assert_filled(render_view(&stage->view), 0xb06030, 8);
	stage->draw.mesh = shape_mesh(shape_ball(24, 0), NORMALS);
	stage->draw.to_world = affine_move(IDENTITY, 0, 0, -2);
	struct picture ball = render_view(&stage->view);
	assert_true(color_channel(*picture_at(ball, WIDTH / 2, HEIGHT / 2 - 35), 0) >
		color_channel(*picture_at(ball, WIDTH / 2, HEIGHT / 2 + 35), 0) + 0.1);
}

static void the_studio_tells_the_sides_of_a_box_apart(void **state) {
	struct stage *stage = stage_create(GREY);
	stage->view.light_count = 0;
	stage->view.environment.studio = 1;
	double levels[2];
	for (int side = 0; side < 2; side++) {
		struct shape shape = wall();
		for (size_t i = 0; i < shape.count; i++) {
			shape.vertices[i].normal[0] = side ? sqrtf(3) : -1 / sqrtf(3);
		}
		stage->draw.mesh = shape_mesh(shape, NORMALS);
		levels[side] = decode(color_channel(*picture_at(render_view(&stage->view), 0, 0), 0));
	}
	assert_true(levels[0] > 1.7 * levels[1]);
}

static void glass_shows_what_is_behind_it(void **state) {
	struct stage *stage = stage_create(WHITE);
	stage->material->blend = RASTER_BLEND_NONE;
	stage->material->pbr.transmission = 1;
	stage->material->pbr.roughness = 0;
	stage->view.draws = (struct raster_draw[]){ stage->draw,
		draw_of(shape_mesh(shape_rectangle(0, 0, WIDTH, HEIGHT, 3), 0), rig_material(GREEN, 1)) };
	stage->view.draw_count = 2;
	assert_filled(render_view(&stage->view), GREEN, 2);
	stage->material->pbr.metallic = 1;
	stage->view.light_count = 0;
	assert_filled(render_view(&stage->view), BLACK, 0);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(light_is_linear_and_rolls_off_towards_white),
		RIG_TEST(colours_multiply_in_linear_light),
		RIG_TEST(highlights_have_the_height_of_their_lobes),
		RIG_TEST(sheen_shows_in_grazing_light),
		RIG_TEST(occlusion_dims_the_surroundings_and_not_the_lamps),
		RIG_TEST(normal_maps_follow_mirrored_uvs_and_back_faces),
		RIG_TEST(a_white_metal_loses_no_light),
		RIG_TEST(the_studio_shows_a_colour_as_itself_from_the_front_and_lights_from_above),
		RIG_TEST(the_studio_tells_the_sides_of_a_box_apart),
		RIG_TEST(glass_shows_what_is_behind_it),
	};
	return RIG_RUN(tests);
}
