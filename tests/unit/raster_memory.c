// A steady frame allocates nothing, and any allocation may fail.
#include <errno.h>
#include <string.h>

#include "base/pool.h"
#include "support/figures.h"
#include "support/medley.h"
#include "support/paints.h"
#include "support/shapes.h"

static atomic_long allocations;
static long doomed = -1;

// Starts counting again. The allocation with this number will fail.
static void doom_allocation(long number) {
	allocations = 0;
	doomed = number;
}

// Whether the doomed allocation was reached. Later ones succeed.
static bool doom_came(void) {
	bool came = allocations > doomed;
	doomed = -1;
	return came;
}

static bool allocation_is_doomed(void) {
	return atomic_fetch_add(&allocations, 1) == doomed;
}

// The Makefile has the linker send each allocator's calls to its wrapper.
#define WRAP(name, parameters, arguments) \
	void *__real_##name parameters; \
	void *__wrap_##name parameters { \
		if (allocation_is_doomed()) { \
			errno = ENOMEM; \
			return NULL; \
		} \
		return __real_##name arguments; \
	}

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

int __real_posix_memalign(void **memory, size_t alignment, size_t size);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
	return allocation_is_doomed() ? ENOMEM : __real_posix_memalign(memory, alignment, size);
}

static struct raster_job job_of(const struct medley *medley, struct picture picture) {
	return (struct raster_job){ medley->items, LENGTH(medley->items), .surface = picture_surface(picture) };
}

static struct raster_job page_job(int seed, size_t size, struct picture picture) {
	struct raster_job job = figure_jumble(seed, size, 0);
	job.surface = picture_surface(picture);
	struct raster_group blurred = { .opacity = 1, .blur = 4, .shadow.color[3] = 1 };
	return seed % 2 ? job_in_group(job, blurred) : job;
}

static void a_steady_frame_allocates_nothing(void **state) {
	for (int seed = 0; seed < 10; seed++) {
		struct medley medley = medley_create(seed, 0);
		struct picture picture = picture_create(WIDTH, HEIGHT, BLACK);
		struct raster_job job = seed < 8 ? job_of(&medley, picture) : page_job(seed, 200, picture);
		doom_allocation(-1);
		struct raster *raster = rig_raster(seed < 4 ? 1 : 3, rig_isa());
		for (int frame = 0; frame < 3; frame++) {
			assert_int_equal(raster_render(raster, &job), 0);
		}
		assert_true(allocations > 0);
		doom_allocation(-1);
		for (int frame = 0; frame < 10; frame++) {
			assert_int_equal(raster_render(raster, &job), 0);
		}
		assert_int_equal(allocations, 0);
	}
}

static void check_without_memory(struct raster_job job, struct picture picture) {
	struct picture expected = render_job(NULL, job);
	bool failed = true;
	for (long number = 0; failed; number += 1 + number / 16) {
		struct raster *raster = rig_raster(1, rig_isa());
		memset(picture.pixels, 0x55, sizeof(uint32_t[HEIGHT][WIDTH]));
		doom_allocation(number);
		int result = raster_render(raster, &job);
		failed = doom_came();
		// A frame is whole without the room that it only makes for the next.
		if (result != 0) {
			assert_true(failed);
			assert_int_equal(result, -ENOMEM);
			assert_int_equal(raster_render(raster, &job), 0);
		}
		rig_describe("after allocation %ld failed", number);
		assert_picture(picture, expected, 0);
	}
}

static void a_frame_without_memory_fails_and_the_next_is_whole(void **state) {
	struct medley medley = medley_create(1, 0);
	struct picture picture = picture_create(WIDTH, HEIGHT, BLACK);
	check_without_memory(job_of(&medley, picture), picture);
	check_without_memory(page_job(1, 20, picture), picture);
	check_without_memory(page_job(2, 20, picture), picture);
}

static void a_mask_without_memory_is_null(void **state) {
	const struct path *path = figure_polygon((struct point[]){ { 0, 0 }, { 90, 9 }, { 9, 90 } }, 3);
	struct raster_mask *mask = NULL;
	for (long number = 0; !mask; number++) {
		doom_allocation(number);
		mask = raster_mask_create(path, &MATRIX_IDENTITY, (struct raster_rect){ 0, 0, 90, 90 });
		assert_int_equal(mask == NULL, doom_came());
	}
	raster_mask_destroy(mask);
}

static void a_mesh_without_memory_is_null_or_whole(void **state) {
	struct shape ball = shape_transform(shape_ball(20, 0.1f), affine_move(IDENTITY, 0, 0, -2));
	shape_paint(ball);
	struct raster_mesh_data data = shape_data(ball, UVS | COLORS);
	struct picture expected = render_mesh(rig_mesh(&data), rig_material(WHITE, 1), 1);
	bool failed = true;
	for (long number = 0; failed; number++) {
		doom_allocation(number);
		struct raster_mesh *mesh = raster_mesh_create(&data, NULL);
		failed = doom_came();
		assert_true(mesh || failed);
		if (mesh) {
			assert_picture(render_mesh(mesh, rig_material(WHITE, 1), 1), expected, 0);
			raster_mesh_destroy(mesh);
		}
	}
}

static void a_texture_without_memory_is_null(void **state) {
	struct raster_texture_data data = { .width = 33, .height = 20, .rgba = rig_allocate((size_t)33 * 20, 4) };
	for (long number = 0;; number++) {
		doom_allocation(number);
		struct raster_texture *texture = raster_texture_create(&data);
		assert_int_equal(texture == NULL, doom_came());
		if (texture) {
			raster_texture_destroy(texture);
			return;
		}
	}
}

static void paints_without_memory_are_null_or_unchanged(void **state) {
	const void *pixels = rig_allocate((size_t)33 * 20, 4);
	doom_allocation(0);
	assert_null(raster_ramp_create(&(struct raster_stop){ 0 }, 1));
	doom_allocation(0);
	assert_null(raster_image_create(33, 20, pixels));
	struct raster_image *small = raster_image_create(1, 1, pixels), *image = small;
	doom_allocation(0);
	assert_false(raster_image_refill(&image, 33, 20, pixels, 33 * sizeof(uint32_t)));
	assert_true(doom_came());
	assert_ptr_equal(image, small);
	raster_image_destroy(small);
}

static void a_rasterizer_without_memory_is_null(void **state) {
	struct pool *pool = pool_create(3);
	struct raster *raster = NULL;
	for (long number = 0; !raster; number++) {
		doom_allocation(number);
		raster = raster_create(pool, rig_isa());
		assert_int_equal(!raster && errno == ENOMEM, doom_came());
	}
	raster_destroy(raster);
	pool_destroy(pool);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(a_steady_frame_allocates_nothing),
		RIG_TEST(a_frame_without_memory_fails_and_the_next_is_whole),
		RIG_TEST(a_mask_without_memory_is_null),
		RIG_TEST(a_mesh_without_memory_is_null_or_whole),
		RIG_TEST(a_texture_without_memory_is_null),
		RIG_TEST(paints_without_memory_are_null_or_unchanged),
		RIG_TEST(a_rasterizer_without_memory_is_null),
	};
	return RIG_RUN(tests);
}
