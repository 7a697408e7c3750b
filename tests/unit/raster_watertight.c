// Triangles that share edges cover each sample exactly once.
#include <math.h>

#include "support/decals.h"
#include "support/raycast.h"

// Drawn half transparent, a sample that is missed darkens its pixel, and one hit twice lightens it.
static void assert_watertight(struct shape shape) {
	const struct raster_mesh *mesh = shape_mesh(shape, 0);
	EACH_SAMPLE_COUNT(samples) {
		assert_filled(render_mesh(mesh, rig_material(WHITE, 0.5f), samples), GREY, 1);
		assert_filled(render_mesh(mesh, rig_material(WHITE, 1), samples), WHITE, 0);
	}
}

static bool decal_holds(const struct decal *decal, struct spot spot) {
	const struct spot *c = decal->corners;
	return spots_area(c[0], c[1], c[2]) > 0 && spots_area(c[0], c[1], spot) >= 0 &&
		spots_area(c[1], c[2], spot) >= 0 && spots_area(c[2], c[0], spot) >= 0;
}

// Splits one triangle around the picture again and again, which leaves many slivers.
static struct shape random_triangulation(int splits) {
	struct decal *decals = rig_allocate(1 + 2 * splits, sizeof(*decals));
	int out = 20 * SUBPIXELS;
	decals[0] = (struct decal){ .corners = { { -out, -out }, { 20 * out, -out }, { -out, 20 * out } } };
	size_t count = 1;
	for (int i = 0; i < splits; i++) {
		struct spot spot = spot_anywhere();
		struct decal *holder = decals;
		while (!decal_holds(holder, spot)) {
			holder++;
		}
		for (int corner = 1; corner < 3; corner++) {
			decals[count] = *holder;
			decals[count++].corners[corner] = spot;
		}
		holder->corners[0] = spot;
	}
	return decals_shape(decals, count);
}

static void random_triangulations(void **state) {
	for (int splits = 1; splits < 3000; splits *= 3) {
		rig_describe("%d splits", splits);
		assert_watertight(random_triangulation(splits));
	}
}

static void grids_through_sample_positions(void **state) {
	static const int steps[] = { 2, 5, TILE };
	for (size_t i = 0; i < LENGTH(steps) * 5; i++) {
		int step = steps[i / 5], side = WIDTH / step + 3, sample = (int)(i % 5);
		const int *offset = sample < 4 ? sample_position(4, sample) : sample_position(1, 0);
		struct vertex *vertices = rig_allocate((size_t)side * side, sizeof(*vertices));
		for (int k = 0; k < side * side; k++) {
			int x = (k % side - 1) * step, y = (k / side - 1) * step;
			vertices[k] = vertex_at_pixel(x + offset[0] / 16.0, y + offset[1] / 16.0, random_float(1, 3));
		}
		rig_describe("step %d, sample %d", step, sample);
		assert_watertight(shape_grid(vertices, side, side));
	}
}

static struct shape random_fan(int blades, double radius) {
	struct vertex hub = spot_vertex(spot_anywhere(), 1);
	struct vertex *rim = rig_allocate(blades, sizeof(*rim));
	for (int i = 0; i < blades; i++) {
		double angle = ((double)i + random_float(0, 0.5f)) * 2 * M_PI / blades;
		double length = radius * random_float(1, 2);
		rim[i] = vertex_at_pixel(WIDTH / 2.0 + length * cos(angle), HEIGHT / 2.0 + length * sin(angle), 1);
	}
	struct shape shape = shape_create(RASTER_TRIANGLES, blades);
	for (int i = 0; i < blades; i++) {
		shape_add_triangle(&shape, hub, rim[i], rim[(i + 1) % blades]);
	}
	return shape;
}

// The radii cross any guard band, so some blades are clipped and their neighbours are not.
static void fans_that_reach_far_outside(void **state) {
	for (int power = 10; power < 34; power += power < 18 ? 1 : 5) {
		rig_describe("radius 2^%d", power);
		assert_watertight(random_fan(random_int(6, 40), ldexp(1, power)));
	}
}

static void long_edges_with_both_ends_far_outside(void **state) {
	for (int power = 8; power < 26; power += 2) {
		double far = ldexp(1, power);
		struct vertex vertices[2 * 6];
		for (size_t row = 0; row < 6; row++) {
			double y = 60.0 * (double)row - 100 + random_float(0, 30);
			vertices[2 * row] = vertex_at_pixel(-far, y - far / 3, 1);
			vertices[2 * row + 1] = vertex_at_pixel(far, y + far / 3, 1);
		}
		rig_describe("ends at 2^%d", power);
		assert_watertight(shape_grid(vertices, 2, 6));
	}
}

static void rooms_around_the_camera(void **state) {
	for (int segments = 3; segments < 40; segments += 1 + segments / 4) {
		rig_describe("%d segments", segments);
		assert_watertight(shape_transform(shape_ball(segments, 0), affine_random_stretch(1, 5)));
	}
}

static struct shape random_slope(int side, struct raster_affine placement) {
	struct vertex *vertices = rig_allocate((size_t)side * side, sizeof(*vertices));
	for (int i = 0; i < side * side; i++) {
		float jitter[2];
		random_floats(jitter, 2, -0.2f, 0.2f);
		int column = i % side, row = i / side;
		double x = ((double)column + jitter[0]) / (side - 1), y = ((double)row + jitter[1]) / (side - 1);
		vertices[i] = vertex_at(40 * x - 20, 40 * y - 20, 0);
	}
	return shape_transform(shape_grid(vertices, side, side), placement);
}

static void slopes_through_the_near_and_far_planes(void **state) {
	for (int side = 2; side < 80; side *= 2) {
		struct raster_affine placement = affine_move(IDENTITY, 0, 0, -1);
		random_floats(placement.rows[2], 2, 0.2f, 0.4f);
		struct shape whole = shape_create(RASTER_TRIANGLES, 1);
		shape_add_triangle(&whole, vertex_at(-40, -20, 0), vertex_at(40, -20, 0), vertex_at(0, 40, 0));
		for (int i = 0; i < 3 * 3; i++) {
			whole.vertices[i / 3].color[i % 3] = 0.5f;
		}
		struct raster_draw draw =
			draw_of(shape_mesh(random_slope(side, placement), 0), rig_material(WHITE, 0.5f));
		EACH_SAMPLE_COUNT(samples) {
			struct raster_view view = view_of(&draw, 1, samples);
			view.camera.near = 0.9f;
			view.camera.far = 1.5f;
			rig_describe("side %d, %d samples", side, samples);
			assert_picture(render_view(&view), raycast(shape_transform(whole, placement), &view), 1);
		}
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(random_triangulations),
		RIG_TEST(grids_through_sample_positions),
		RIG_TEST(fans_that_reach_far_outside),
		RIG_TEST(long_edges_with_both_ends_far_outside),
		RIG_TEST(rooms_around_the_camera),
		RIG_TEST(slopes_through_the_near_and_far_planes),
	};
	return RIG_RUN(tests);
}
