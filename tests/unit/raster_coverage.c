// Which samples a triangle covers: positions snap to 1/256 pixel, and top and left edges are inside.
#include "support/decals.h"

static void assert_drawn_exactly(const struct decal *decals, size_t count, struct shape shape) {
	const struct raster_mesh *mesh = shape_mesh(shape, COLORS);
	EACH_SAMPLE_COUNT(samples) {
		struct picture expected = decals[0].color[3] < 1 ? decals_paint(decals, count, samples)
														 : decals_paint_backwards(decals, count, samples);
		assert_picture(render_mesh(mesh, rig_material(WHITE, 1), samples), expected, 2);
	}
}

static void square_between_pixel_centres_owns_its_top_and_left(void **state) {
	const struct raster_mesh *mesh = shape_mesh(shape_rectangle(62.5, 62.5, 65.5, 64.5, 1), 0);
	struct picture picture = render_mesh(mesh, rig_material(WHITE, 1), 1);
	assert_int_equal(count_lit_pixels(picture), 3 * 2);
	assert_pixel(picture, 62, 62, WHITE, 0);
	assert_pixel(picture, 64, 63, WHITE, 0);
}

static void samples_are_at_the_standard_positions(void **state) {
	for (int i = 0; i < 16; i++) {
		int column = i % 4, row = i / 4;
		double x = 10 + column / 4.0, y = 10 + row / 4.0;
		const struct raster_mesh *mesh = shape_mesh(shape_rectangle(x, y, x + 0.25, y + 0.25, 1), 0);
		bool has_sample = column == (int[]){ 1, 3, 0, 2 }[row];
		rig_describe("column %d, row %d", column, row);
		assert_pixel(render_mesh(mesh, rig_material(WHITE, 1), 4), 10, 10, has_sample ? 0x404040 : BLACK, 1);
	}
}

static void triangles_of_every_size(void **state) {
	for (int reach = 1; reach <= 512; reach *= 2) {
		size_t count = 3 + 4000 / (reach * reach);
		for (int blended = 0; blended < 2; blended++) {
			struct decal *decals = decals_random(count, MIDDLE, 80, reach, blended ? 0.75f : 1);
			rig_describe("reach %d, blended %d", reach, blended);
			assert_drawn_exactly(decals, count, decals_shape(decals, count));
		}
	}
}

static void slivers(void **state) {
	enum { COUNT = 150 };
	struct decal *decals = decals_random(COUNT, MIDDLE, 10, 90, 1);
	for (int i = 0; i < COUNT; i++) {
		struct spot *corners = decals[i].corners;
		corners[2].x = corners[1].x + random_int(-100, 100);
		corners[2].y = corners[1].y + random_int(-100, 100);
	}
	assert_drawn_exactly(decals, COUNT, decals_shape(decals, COUNT));
}

static void positions_snap_to_the_nearest_subpixel(void **state) {
	enum { COUNT = 1000 };
	struct decal *decals = decals_random(COUNT, MIDDLE, 80, 4, 1);
	struct shape shape = decals_shape(decals, COUNT);
	float subpixel = 2.0f / HEIGHT / SUBPIXELS;
	for (size_t i = 0; i < 2 * shape.count; i++) {
		shape.vertices[i / 2].position[i % 2] += random_float(-0.45f, 0.45f) * subpixel;
	}
	assert_drawn_exactly(decals, COUNT, shape);
}

static void a_crowd_in_one_tile(void **state) {
	enum { COUNT = 120000 };
	struct spot centre = { 96 * SUBPIXELS, 96 * SUBPIXELS };
	for (int blended = 0; blended < 2; blended++) {
		struct decal *decals = decals_random(COUNT, centre, 29, 1, blended ? 0.75f : 1);
		rig_describe("blended %d", blended);
		assert_drawn_exactly(decals, COUNT, decals_shape(decals, COUNT));
	}
}

static void indices_pick_the_vertices(void **state) {
	enum { COUNT = 300, USED = 200 };
	struct decal *decals = decals_random(COUNT, MIDDLE, 70, 12, 1);
	struct decal used[USED];
	uint32_t indices[3 * USED];
	for (int i = 0; i < USED; i++) {
		int chosen = random_int(0, COUNT - 1);
		used[i] = decals[chosen];
		for (int corner = 0; corner < 3; corner++) {
			indices[3 * i + corner] = 3 * chosen + corner;
		}
	}
	struct raster_mesh_data data = shape_data(decals_shape(decals, COUNT), COLORS);
	data.indices = indices;
	data.index_count = LENGTH(indices);
	assert_picture(
		render_mesh(rig_mesh(&data), rig_material(WHITE, 1), 4), decals_paint_backwards(used, USED, 4), 2);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(square_between_pixel_centres_owns_its_top_and_left),
		RIG_TEST(samples_are_at_the_standard_positions),
		RIG_TEST(triangles_of_every_size),
		RIG_TEST(slivers),
		RIG_TEST(positions_snap_to_the_nearest_subpixel),
		RIG_TEST(a_crowd_in_one_tile),
		RIG_TEST(indices_pick_the_vertices),
	};
	return RIG_RUN(tests);
}
