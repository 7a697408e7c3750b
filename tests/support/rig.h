// Runs the rasterizer's tests: renders, compares pictures, and frees what each test made.
#pragma once

#include "base/util.h"
#include "raster/raster.h"
#include "support/check.h"
#include "support/random.h"

// The usual picture has whole and partial tiles in both directions.
enum { WIDTH = 150, HEIGHT = 134, TILE = 64 };
// Colours are 0xRRGGBB. A reference leaves a pixel UNKNOWN where rounding could go either way.
enum { BLACK = 0, GREY = 0x808080, WHITE = 0xffffff, RED = 0xff0000, GREEN = 0xff00, BLUE = 0xff };
enum { UNKNOWN = 1 << 24 };

struct picture {
	int width, height;
	uint32_t *pixels;
};

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)
#define RIG_RUN(tests) rig_run(tests, LENGTH(tests))
#define EACH_SAMPLE_COUNT(samples) for (int samples = 1; samples <= 4; samples += 3)

int rig_setup(void **state);
int rig_teardown(void **state);
// Runs the tests once for each instruction set, and returns the program's exit status.
int rig_run(const struct CMUnitTest *tests, size_t count);
const char *rig_isa(void);
// Says what is being tried, for the message if a comparison fails.
__attribute__((format(printf, 1, 2))) void rig_describe(const char *format, ...);

// What these return lasts until the test ends. Memory is zeroed.
void *rig_allocate(size_t count, size_t item_size);
void *rig_copy(const void *data, size_t size);
struct raster *rig_raster(int threads, const char *isa);
const struct raster_mesh *rig_mesh(const struct raster_mesh_data *data);
// With `changed`, patches it.
struct raster_mesh *rig_refit(
	const struct raster_mesh *mesh, const struct raster_mesh_data *data, const bool *changed);
const struct raster_image *rig_image(int width, int height, const uint8_t *rgba);
const struct raster_ramp *rig_ramp(const struct raster_stop *stops, size_t count);
const struct raster_texture *rig_texture(const struct raster_texture_data *data);
struct path *rig_path(void);
const struct raster_mask *rig_mask(const struct path *path, struct raster_rect rect);
// Unlit, two-sided and blended if it is translucent.
struct raster_material *rig_material(uint32_t color, float alpha);

extern const struct raster_affine IDENTITY;
// The standard one, in 1/16 from a pixel's top left.
const int *sample_position(int samples, int index);

struct raster_draw draw_of(const struct raster_mesh *mesh, const struct raster_material *material);
// The camera is at the origin with a right angle of view, and sees depths from 0.1 to 100.
struct raster_view view_of(const struct raster_draw *draws, size_t count, int samples);

struct picture picture_create(int width, int height, uint32_t color);
struct raster_surface picture_surface(struct picture picture);
uint32_t *picture_at(struct picture picture, int x, int y);
uint32_t color_pack(const double rgb[3]);
double color_channel(uint32_t color, int channel);

// A NULL `raster` is the test's own, which has two threads.
struct picture render_items(
	struct raster *raster, const struct raster_item *items, size_t count, int width, int height);
// Gives the job a new picture of the usual size, all GREY, whose pixels keep their top byte.
struct picture render_job(struct raster *raster, struct raster_job job);
struct picture render_view(const struct raster_view *view);
// What drawing the view added to a counter.
uint64_t render_counting(const struct raster_view *view, enum raster_counter counter);
struct picture render_draws(const struct raster_draw *draws, size_t count, int samples);
struct picture render_mesh(
	const struct raster_mesh *mesh, const struct raster_material *material, int samples);

// These allow each channel to be `levels` off. At least half of a reference must be known.
void assert_pixel(struct picture actual, int x, int y, uint32_t expected, int levels);
void assert_picture(struct picture actual, struct picture expected, int levels);
void assert_filled(struct picture actual, uint32_t expected, int levels);
size_t count_lit_pixels(struct picture picture);
