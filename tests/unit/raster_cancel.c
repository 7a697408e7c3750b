// Work stops when it is cancelled, and the next frame is whole.
#include <errno.h>
#include <string.h>

#include "support/figures.h"
#include "support/medley.h"
#include "support/shapes.h"

static void a_cancelled_frame_does_not_harm_the_next(void **state) {
	struct medley medley = medley_create(1, 0);
	struct raster *raster = rig_raster(3, rig_isa());
	struct picture picture = picture_create(WIDTH, HEIGHT, BLACK);
	atomic_bool cancel = true;
	struct raster_job job = { medley.items, LENGTH(medley.items), picture_surface(picture),
		.cancel = &cancel };
	assert_int_equal(raster_render(raster, &job), -ECANCELED);
	cancel = false;
	assert_int_equal(raster_render(raster, &job), 0);
	assert_picture(picture, medley_render(NULL, &medley), 0);
}

// The flag is the blue byte of a pixel, so drawing that pixel cancels the frame, with no race to lose.
static void a_frame_stops_part_way(void **state) {
	enum { SIDE = 16 * TILE };
	struct medley medley = medley_create(1, 0);
	medley.items[0] = (struct raster_item){ .rect = { 0, 0, SIDE, SIDE }, .color = { 1, 1, 1 / 255.0f, 1 } };
	struct raster *raster = rig_raster(1, rig_isa());
	struct picture picture = picture_create(SIDE, SIDE, BLACK);
	struct raster_job job = { medley.items, LENGTH(medley.items), picture_surface(picture),
		.cancel = (atomic_bool *)picture_at(picture, SIDE / 2, SIDE / 2) };
	assert_int_equal(raster_render(raster, &job), -ECANCELED);
	assert_in_range(count_lit_pixels(picture), 1, SIDE * SIDE - 1);
	assert_picture(medley_render(raster, &medley), medley_render(NULL, &medley), 0);
}

static void a_page_stops_part_way(void **state) {
	struct raster *raster = rig_raster(1, rig_isa());
	struct picture picture = picture_create(WIDTH, HEIGHT, BLACK);
	struct raster_job job = figure_jumble(1, 40, 0), cancelled = job;
	struct raster_item *items = rig_allocate(job.item_count + 1, sizeof(*items));
	memcpy(items, job.items, job.item_count * sizeof(*items));
	items[cancelled.item_count++] = figure_box((struct bounds){ 0, 0, 9, 9 }, 0, 0x000001, 1);
	cancelled.items = items;
	cancelled.surface = picture_surface(picture);
	cancelled.cancel = (atomic_bool *)picture.pixels;
	assert_int_equal(raster_render(raster, &cancelled), -ECANCELED);
	assert_int_equal(*picture_at(picture, WIDTH - 1, HEIGHT - 1), 0);
	assert_picture(render_job(raster, job), render_job(NULL, job), 0);
}

static void preparing_a_mesh_can_be_cancelled(void **state) {
	struct raster_mesh_data data = shape_data(shape_ball(40, 0), NORMALS);
	atomic_bool cancel = true;
	assert_null(raster_mesh_create(&data, &cancel));
	cancel = false;
	struct raster_mesh *mesh = raster_mesh_create(&data, &cancel);
	assert_non_null(mesh);
	struct raster_box bounds = raster_mesh_bounds(mesh);
	raster_mesh_destroy(mesh);
	for (int axis = 0; axis < 3; axis++) {
		assert_float_equal(bounds.min[axis], -1, 1e-5);
		assert_float_equal(bounds.max[axis], 1, 1e-5);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(a_cancelled_frame_does_not_harm_the_next),
		RIG_TEST(a_frame_stops_part_way),
		RIG_TEST(a_page_stops_part_way),
		RIG_TEST(preparing_a_mesh_can_be_cancelled),
	};
	return RIG_RUN(tests);
}
