// Shadows fall where geometry says, and maps are drawn only when they change.
#include <math.h>
#include <string.h>

#include "raster/mesh/closed.h"
#include "support/shapes.h"

// The camera faces a wall, and a card hangs before it.
enum { WALL_DEPTH = 4, CARD_DEPTH = 3, LIT = 0xffffff, SHADED = 0xff0000 };
static const struct raster_rect card = { 30, 30, 40, 30 };

struct stage {
	struct raster_draw draws[3];
	struct raster_light light;
	struct raster_view view;
};

static struct raster_material *matte(void) {
	struct raster_material *material = rig_material(WHITE, 1);
	material->lighting = RASTER_LIGHTING_PIXEL;
	return material;
}

// The light is so strong that all it reaches is white.
static struct stage *stage_create(enum raster_light_kind kind) {
	struct stage *stage = rig_allocate(1, sizeof(*stage));
	stage->draws[0] = rectangle_draw((struct raster_rect){ -9000, -9000, 18000, 18000 }, WALL_DEPTH, matte());
	stage->draws[1] = rectangle_draw(card, CARD_DEPTH, matte());
	stage->light = (struct raster_light){ kind, { 1.5f, -1, -1 }, { 9, 9, 9 }, { 1 },
		.direction = { 0.3f, -0.3f, -1 }, .cone = 80, .casts_shadows = true };
	if (kind == RASTER_LIGHT_SPOT) {
		memcpy(stage->light.vector, (float[]){ -3, 3, 0 }, sizeof(float[3]));
	}
	stage->view = view_of(stage->draws, LENGTH(stage->draws), 1);
	stage->view.lights = &stage->light;
	stage->view.light_count = 1;
	stage->view.ambient[0] = 1;
	return stage;
}

// In pixels.
static double distance_outside(struct raster_rect rect, double x, double y) {
	return fmax(fabs(x - rect.x - rect.width / 2.0) - rect.width / 2.0,
		fabs(y - rect.y - rect.height / 2.0) - rect.height / 2.0);
}

// `solid` is the part of the card that is there.
static struct picture trace_shadow(const struct raster_light *light, struct raster_rect solid) {
	struct picture picture = picture_create(WIDTH, HEIGHT, LIT);
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		int x = i % WIDTH, y = i / WIDTH;
		struct vertex wall = vertex_at_pixel(x + 0.5, y + 0.5, WALL_DEPTH);
		double ray[3], scale = HEIGHT / 2.0 / CARD_DEPTH;
		for (int k = 0; k < 3; k++) {
			ray[k] =
				light->kind == RASTER_LIGHT_SPOT ? light->vector[k] - wall.position[k] : -light->vector[k];
		}
		double steps = (WALL_DEPTH - CARD_DEPTH) / ray[2];
		double outside = distance_outside(solid, WIDTH / 2.0 + (wall.position[0] + ray[0] * steps) * scale,
			HEIGHT / 2.0 - (wall.position[1] + ray[1] * steps) * scale);
		if (distance_outside(solid, x + 0.5, y + 0.5) > 0 && outside < 1) {
			picture.pixels[i] = outside > -1 ? UNKNOWN : SHADED;
		}
	}
	return picture;
}

static size_t count_shaded(struct picture picture) {
	size_t count = 0;
	for (int i = 0; i < WIDTH * HEIGHT; i++) {
		count += picture.pixels[i] == SHADED;
	}
	return count;
}

static void shadows_fall_where_rays_to_the_light_are_blocked(void **state) {
	for (int i = 0; i < 2; i++) {
		struct stage *stage = stage_create(i ? RASTER_LIGHT_SPOT : RASTER_LIGHT_DIRECTIONAL);
		struct picture expected = trace_shadow(&stage->light, card);
		assert_true(count_shaded(expected) > 300);
		assert_picture(render_view(&stage->view), expected, 0);
	}
}

static void cutoffs_and_clip_planes_cut_shadows_too(void **state) {
	static const uint8_t white_and_clear[] = { 255, 255, 255, 255, 255, 255, 255, 0 };
	struct raster_rect half = { card.x, card.y, card.width / 2, card.height };
	for (int i = 0; i < 3; i++) {
		struct stage *stage = stage_create(RASTER_LIGHT_DIRECTIONAL);
		struct raster_material *material = matte();
		material->texture = rig_texture(
			&(struct raster_texture_data){ 2, 1, white_and_clear, .filter = RASTER_FILTER_NEAREST });
		material->alpha_cutoff = i ? 0.5f : 0;
		stage->draws[1].material = i < 2 ? material : matte();
		// It leans so far that it spares all of the wall that shows.
		float border = vertex_at_pixel(half.x + half.width, 0, CARD_DEPTH).position[0];
		memcpy(stage->view.clip_planes, (float[]){ -1, 0, -64, border - 64 * CARD_DEPTH }, sizeof(float[4]));
		stage->view.clip_plane_count = i == 2;
		rig_describe("case %d", i);
		assert_picture(render_view(&stage->view), trace_shadow(&stage->light, half), 0);
	}
}

static void a_draw_can_cast_none(void **state) {
	struct stage *stage = stage_create(RASTER_LIGHT_DIRECTIONAL);
	stage->draws[1].casts_no_shadow = true;
	assert_filled(render_view(&stage->view), LIT, 0);
}

static void what_is_out_of_sight_still_casts(void **state) {
	struct stage *stage = stage_create(RASTER_LIGHT_DIRECTIONAL);
	stage->draws[2] = stage->draws[1];
	stage->draws[1].casts_no_shadow = true;
	stage->draws[2].to_world = affine_move(IDENTITY, -15, 10, 10);
	struct picture actual = render_view(&stage->view);
	assert_pixel(actual, 80, 65, SHADED, 0);
	assert_pixel(actual, 120, 100, LIT, 0);
}

static void a_ball_does_not_speckle_itself(void **state) {
	for (int i = 0; i < 4; i++) {
		struct stage *stage = stage_create(i % 2 ? RASTER_LIGHT_SPOT : RASTER_LIGHT_DIRECTIONAL);
		memcpy(stage->light.color, (float[]){ 1, 1, 1 }, sizeof(float[3]));
		stage->draws[0].mesh = NULL;
		stage->draws[1] = draw_of(shape_mesh(shape_ball(40, 0), i < 2 ? NORMALS : 0), matte());
		stage->draws[1].to_world = affine_move(IDENTITY, 0, 0, -2);
		struct picture shadowed = render_view(&stage->view);
		stage->light.casts_shadows = false;
		rig_describe("case %d", i);
		assert_picture(shadowed, render_view(&stage->view), 12);
	}
}

// From -1 to 1, less its last faces.
static const struct raster_mesh *octahedron(size_t faces, bool is_inside_out) {
	float positions[8][3][3] = { 0 };
	for (int face = 0; face < 8; face++) {
		bool is_reversed = __builtin_parity(face) != is_inside_out;
		for (int axis = 0; axis < 3; axis++) {
			positions[face][is_reversed ? 2 - axis : axis][axis] = face >> axis & 1 ? -1 : 1;
		}
	}
	return rig_mesh(
		&(struct raster_mesh_data){ RASTER_TRIANGLES, 3 * faces, .positions = &positions[0][0][0] });
}

static void only_a_whole_mesh_that_faces_out_is_closed(void **state) {
	assert_true(mesh_is_closed(octahedron(8, false)));
	assert_false(mesh_is_closed(octahedron(7, false)));
	assert_false(mesh_is_closed(octahedron(8, true)));
}

static void leaving_out_back_faces_changes_no_shadow(void **state) {
	for (int i = 0; i < 8; i++) {
		struct stage *stage = stage_create(i % 2 ? RASTER_LIGHT_SPOT : RASTER_LIGHT_DIRECTIONAL);
		struct raster_material *material = matte();
		material->state.depth_test = RASTER_DEPTH_NEVER; // so that only its shadow shows
		material->cull = RASTER_CULL_BACK;
		stage->draws[1] = draw_of(octahedron(8, false), material);
		// Mirrored, around the spot, or cut open.
		stage->draws[1].to_world =
			i == 5 ? affine_move(IDENTITY, -3, 3, 0) : affine_move(IDENTITY, -1, 1, -2.5f);
		stage->draws[1].to_world.rows[0][0] = i / 2 == 1 ? -1 : 1;
		memcpy(stage->view.clip_planes, (float[]){ 0, 0, -1, -2.5f }, sizeof(float[4]));
		stage->view.clip_plane_count = i >= 6;
		struct picture actual = render_view(&stage->view);
		material->cull = RASTER_CULL_NONE;
		rig_describe("case %d", i);
		assert_true(count_shaded(actual) > 100);
		assert_picture(actual, render_view(&stage->view), 0);
	}
}

static void a_shadow_meets_the_foot_of_its_caster(void **state) {
	struct stage *stage = stage_create(RASTER_LIGHT_DIRECTIONAL);
	// A fin stands on the wall, edge on to the camera.
	struct vertex corners[] = { vertex_at(0, -1, -WALL_DEPTH), vertex_at(0, 1, -WALL_DEPTH),
		vertex_at(0, -1, -3), vertex_at(0, 1, -3) };
	stage->draws[1].mesh = shape_mesh(shape_grid(corners, 2, 2), 0);
	struct picture picture = render_view(&stage->view);
	assert_pixel(picture, WIDTH / 2 - 1, HEIGHT / 2, LIT, 0);
	assert_pixel(picture, WIDTH / 2, HEIGHT / 2, SHADED, 0);
}

static void a_map_is_drawn_again_only_if_it_would_differ(void **state) {
	struct stage *stage = stage_create(RASTER_LIGHT_DIRECTIONAL);
	assert_int_equal(render_counting(&stage->view, RASTER_SHADOW_MAPS_DRAWN), 1);
	stage->view.camera.to_eye = affine_move(IDENTITY, 0.3f, 0, 0);
	assert_int_equal(render_counting(&stage->view, RASTER_SHADOW_MAPS_DRAWN), 0);
	stage->view.camera.to_eye = IDENTITY;
	struct raster_rect moved = { card.x + 20, card.y, card.width / 2, card.height };
	stage->draws[1].mesh = rectangle_draw(moved, CARD_DEPTH, NULL).mesh;
	assert_picture(render_view(&stage->view), trace_shadow(&stage->light, moved), 0);
	stage->light.vector[0] = 1;
	assert_picture(render_view(&stage->view), trace_shadow(&stage->light, moved), 0);
	stage->draws[1].to_world = affine_move(IDENTITY, 0.001f, 0, 0);
	assert_int_equal(render_counting(&stage->view, RASTER_SHADOW_MAPS_DRAWN), 1);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(shadows_fall_where_rays_to_the_light_are_blocked),
		RIG_TEST(cutoffs_and_clip_planes_cut_shadows_too),
		RIG_TEST(a_draw_can_cast_none),
		RIG_TEST(what_is_out_of_sight_still_casts),
		RIG_TEST(a_ball_does_not_speckle_itself),
		RIG_TEST(only_a_whole_mesh_that_faces_out_is_closed),
		RIG_TEST(leaving_out_back_faces_changes_no_shadow),
		RIG_TEST(a_shadow_meets_the_foot_of_its_caster),
		RIG_TEST(a_map_is_drawn_again_only_if_it_would_differ),
	};
	return RIG_RUN(tests);
}
