// The picture depends on the scene alone.
#include <errno.h>

#include "base/pool.h"
#include "support/medley.h"

static void any_number_of_threads_draws_the_same(void **state) {
	struct raster *rasters[] = { rig_raster(1, rig_isa()), rig_raster(2, rig_isa()), rig_raster(3, rig_isa()),
		rig_raster(8, rig_isa()) };
	for (int seed = 100; seed < 112; seed++) {
		struct medley medley = medley_create(seed, 0);
		struct picture expected = medley_render(rasters[0], &medley);
		for (size_t i = 1; i < LENGTH(rasters); i++) {
			rig_describe("seed %d, raster %zu", seed, i);
			assert_picture(medley_render(rasters[i], &medley), expected, 0);
		}
	}
}

static void earlier_frames_leave_no_trace(void **state) {
	for (int seed = 200; seed < 208; seed++) {
		struct medley wild = medley_create(seed + 1, 0.02f), medley = medley_create(seed, 0);
		medley_render(NULL, &wild);
		rig_describe("seed %d", seed);
		assert_picture(medley_render(NULL, &medley), medley_render(rig_raster(1, rig_isa()), &medley), 0);
	}
}

static void every_better_instruction_set_is_within_two_levels(void **state) {
	for (size_t i = 0; raster_isa_name(i) != rig_isa(); i++) {
		struct raster *other = rig_raster(2, raster_isa_name(i));
		assert_string_equal(raster_isa(other), raster_isa_name(i));
		for (int seed = 300; seed < 324; seed++) {
			struct medley medley = medley_create(seed, 0);
			rig_describe("seed %d, against %s", seed, raster_isa_name(i));
			assert_picture(medley_render(NULL, &medley), medley_render(other, &medley), 2);
		}
	}
}

static void the_best_instruction_set_is_the_default_and_unknown_ones_are_refused(void **state) {
	assert_string_equal(raster_isa(rig_raster(1, NULL)), raster_isa_name(0));
	struct pool *pool = pool_create(1);
	assert_null(raster_create(pool, "mmx"));
	assert_int_equal(errno, ENOTSUP);
	pool_destroy(pool);
}

static void counting_changes_nothing_and_adds_up(void **state) {
	struct medley medley = medley_create(1, 0);
	struct raster *raster = rig_raster(2, rig_isa());
	struct picture picture = picture_create(WIDTH, HEIGHT, BLACK);
	struct raster_stats stats = { 0 };
	struct raster_job job = { medley.items, LENGTH(medley.items), picture_surface(picture), .stats = &stats };
	assert_int_equal(raster_render(raster, &job), 0);
	assert_picture(picture, medley_render(raster, &medley), 0);
	uint64_t fragments = stats.counters[RASTER_FRAGMENTS_SHADED];
	assert_in_range(fragments, 1, stats.counters[RASTER_LANES_SHADED]);
	assert_int_equal(raster_render(raster, &job), 0);
	assert_int_equal(stats.counters[RASTER_FRAGMENTS_SHADED], 2 * fragments);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(any_number_of_threads_draws_the_same),
		RIG_TEST(earlier_frames_leave_no_trace),
		RIG_TEST(every_better_instruction_set_is_within_two_levels),
		RIG_TEST(the_best_instruction_set_is_the_default_and_unknown_ones_are_refused),
		RIG_TEST(counting_changes_nothing_and_adds_up),
	};
	return RIG_RUN(tests);
}
