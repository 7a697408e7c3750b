// Surfaces of any shape, and items anywhere on or off them.
#include "support/decals.h"
#include "support/medley.h"

static void no_items_leave_black(void **state) {
	assert_filled(render_items(NULL, NULL, 0, WIDTH, HEIGHT), BLACK, 0);
}

static void any_size_and_pitch_shows_the_same_and_spares_the_padding(void **state) {
	enum { UNTOUCHED = 0x5a123456, MARGIN = 32 };
	static const int sizes[][2] = { { 1, 1 }, { 3, 130 }, { 149, 1 }, { 15, 17 }, { 63, 65 }, { 64, 64 },
		{ 65, 63 }, { 128, 128 }, { 129, 67 } };
	struct raster *raster = rig_raster(2, rig_isa());
	for (size_t i = 0; i < 2 * LENGTH(sizes); i++) {
		struct medley medley = medley_create((int)i, 0);
		struct picture whole = medley_render(raster, &medley);
		int width = sizes[i / 2][0], height = sizes[i / 2][1];
		int stride = i % 2 ? width + random_int(1, 9) : roundup(width + 1, 16);
		int length = stride * height + 2 * MARGIN;
		uint32_t *memory = picture_create(length, 1, UNTOUCHED).pixels;
		int start = (int)(-(uintptr_t)memory % 64 / 4) + (i % 2 ? random_int(1, 15) : 16);
		struct raster_job job = {
			.items = medley.items,
			.item_count = LENGTH(medley.items),
			.surface = { &memory[start], width, height, stride * sizeof(uint32_t), .has_alpha = false },
		};
		assert_int_equal(raster_render(raster, &job), 0);
		rig_describe("%dx%d, stride %d", width, height, stride);
		for (int k = 0; k < length; k++) {
			int x = (k - start) % stride, y = (k - start) / stride;
			if (k < start || x >= width || y >= height) {
				assert_int_equal(memory[k], UNTOUCHED);
			} else {
				assert_int_equal(memory[k] >> 24, 0xff);
				assert_pixel(whole, x, y, memory[k], 1);
			}
		}
	}
}

static bool rect_holds(struct raster_rect rect, int x, int y) {
	return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static void colours_are_painted_in_order(void **state) {
	struct raster_item items[40] = { { .rect = { -(1 << 24), -(1 << 24), 1 << 25, 1 << 25 },
		.color = { 1, 0, 1, 1 } } };
	for (size_t i = 1; i < LENGTH(items); i++) {
		items[i].rect = (struct raster_rect){ random_int(-60, WIDTH + 9), random_int(-60, HEIGHT + 9),
			i % 9 ? random_int(1, 100) : 0, random_int(0, 100) };
		random_floats(items[i].color, 3, 0, 1);
		items[i].color[3] = (float[]){ 0, 0.5f, 0.75f, 1 }[i % 4];
	}
	struct picture expected = picture_create(WIDTH, HEIGHT, BLACK);
	for (int k = 0; k < WIDTH * HEIGHT; k++) {
		double rgb[3] = { 0 };
		for (const struct raster_item *item = items; item < items + LENGTH(items); item++) {
			for (int c = 0; c < 3 && rect_holds(item->rect, k % WIDTH, k / WIDTH); c++) {
				rgb[c] += (item->color[c] - rgb[c]) * item->color[3];
			}
		}
		expected.pixels[k] = color_pack(rgb);
	}
	assert_picture(render_items(NULL, items, LENGTH(items), WIDTH, HEIGHT), expected, 2);
}

static void a_view_moves_with_its_rectangle_and_stays_inside(void **state) {
	static const int places[][2] = { { 7, 9 }, { -33, -70 }, { 101, 64 }, { -149, 3 }, { 200, 0 },
		{ 5, -134 } };
	enum { COUNT = 300, SIDE = 200 };
	struct decal *decals = decals_random(COUNT, MIDDLE, 100, 25, 1);
	struct raster_draw draw =
		draw_of(shape_mesh(decals_shape(decals, COUNT), COLORS), rig_material(WHITE, 1));
	EACH_SAMPLE_COUNT(samples) {
		struct raster_view view = view_of(&draw, 1, samples);
		struct picture unmoved = decals_paint_backwards(decals, COUNT, samples);
		for (size_t i = 0; i < LENGTH(places); i++) {
			struct raster_item item = { .rect = { places[i][0], places[i][1], WIDTH, HEIGHT },
				.view = &view };
			struct picture expected = picture_create(SIDE, SIDE, BLACK);
			for (int k = 0; k < SIDE * SIDE; k++) {
				if (rect_holds(item.rect, k % SIDE, k / SIDE)) {
					expected.pixels[k] = *picture_at(unmoved, k % SIDE - item.rect.x, k / SIDE - item.rect.y);
				}
			}
			rig_describe("at (%d, %d), %d samples", item.rect.x, item.rect.y, samples);
			assert_picture(render_items(NULL, &item, 1, SIDE, SIDE), expected, 2);
		}
	}
}

static void the_largest_surfaces_and_rectangles_are_filled(void **state) {
	enum { MOST = RASTER_MAX_SURFACE_SIZE, FAR = 1 << 24 };
	static const struct {
		int width, height;
		struct raster_rect rect;
	} cases[] = {
		{ MOST, 3, { 0, -MOST / 2, MOST, MOST } },
		{ 3, MOST, { 0, 0, 3, MOST } },
		{ WIDTH, HEIGHT, { -FAR, -FAR, 2 * FAR, 2 * FAR } },
		{ WIDTH, HEIGHT, { -FAR, 0, FAR + WIDTH, FAR } },
		{ 1, 1, { 0, 0, 1, 1 } },
	};
	struct shape wall = shape_rectangle(-WIDTH, -HEIGHT, 2 * WIDTH, 2 * HEIGHT, 1);
	struct raster_draw draw = draw_of(shape_mesh(wall, 0), rig_material(WHITE, 0.5f));
	for (size_t i = 0; i < 2 * LENGTH(cases); i++) {
		struct raster_view view = view_of(&draw, 1, i % 2 ? 4 : 1);
		struct raster_item item = { .rect = cases[i / 2].rect, .view = &view };
		rig_describe("case %zu, %d samples", i / 2, view.samples);
		assert_filled(render_items(NULL, &item, 1, cases[i / 2].width, cases[i / 2].height), GREY, 1);
	}
}

static struct raster_draw band(double left, double right, double depth, uint32_t color, float alpha) {
	return draw_of(shape_mesh(shape_rectangle(left, 0, right, HEIGHT, depth), 0), rig_material(color, alpha));
}

static void each_view_has_its_own_depth_and_samples(void **state) {
	struct raster_draw near = band(0, 100.5, 1, RED, 1), far = band(50, 120, 9, GREEN, 1);
	struct raster_view views[] = { view_of(&near, 1, 4), view_of(&far, 1, 1), view_of(NULL, 0, 4) };
	struct raster_item items[] = {
		{ .rect = { 0, 0, WIDTH, HEIGHT }, .color = { 0, 0, 1, 1 }, .view = &views[0] },
		{ .rect = { 0, 70, WIDTH, HEIGHT }, .view = &views[1] },
		{ .rect = { 0, 0, WIDTH, HEIGHT }, .view = &views[2] },
	};
	struct picture picture = render_items(NULL, items, LENGTH(items), WIDTH, HEIGHT);
	assert_pixel(picture, 70, 69, RED, 0);
	assert_pixel(picture, 70, 70, GREEN, 0);
	assert_pixel(picture, 49, 70, RED, 0);
	assert_pixel(picture, 100, 69, 0x800080, 1);
	assert_pixel(picture, 100, 70, GREEN, 0);
	assert_pixel(picture, 120, 70, BLUE, 0);
}

static void opacity_fades_the_finished_view(void **state) {
	struct raster_draw draws[] = { band(0, 40, 1, RED, 1), band(20, 80, 3, GREEN, 1),
		band(60, 100, 2, RED, 0.5f) };
	EACH_SAMPLE_COUNT(samples) {
		struct raster_view view = view_of(draws, LENGTH(draws), samples);
		struct raster_item item = { .rect = { 0, 0, WIDTH, HEIGHT }, .color = { 0, 0, 1, 1 }, .view = &view };
		view.opacity = 0.5f;
		struct picture picture = render_items(NULL, &item, 1, WIDTH, HEIGHT);
		assert_pixel(picture, 30, 9, 0x800080, 1);
		assert_pixel(picture, 50, 9, 0x008080, 1);
		assert_pixel(picture, 70, 9, 0x404080, 1);
		assert_pixel(picture, 90, 9, 0x4000bf, 1);
		assert_pixel(picture, 110, 9, BLUE, 0);
		view.opacity = 0;
		assert_filled(render_items(NULL, &item, 1, WIDTH, HEIGHT), BLUE, 0);
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(no_items_leave_black),
		RIG_TEST(any_size_and_pitch_shows_the_same_and_spares_the_padding),
		RIG_TEST(colours_are_painted_in_order),
		RIG_TEST(a_view_moves_with_its_rectangle_and_stays_inside),
		RIG_TEST(the_largest_surfaces_and_rectangles_are_filled),
		RIG_TEST(each_view_has_its_own_depth_and_samples),
		RIG_TEST(opacity_fades_the_finished_view),
	};
	return RIG_RUN(tests);
}
