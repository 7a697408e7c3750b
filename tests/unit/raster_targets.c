// Displays' buffers: turned, in either format, several at once, and scaled.
#include <stdlib.h>
#include <string.h>

#include "raster/target.h"
#include "support/medley.h"

enum { UNTOUCHED = 0x5a, MARGIN = 128, COLUMNS = howmany(WIDTH, TILE), ROWS = howmany(HEIGHT, TILE) };

static const struct raster_rect WHOLE = { 0, 0, WIDTH, HEIGHT };

// The size is upright. A padding of 0 gives whole cache lines; any other is in pixels, and shifts the start
// too.
static struct raster_target target_create(struct raster_target target, int width, int height, int padding) {
	const bool swaps = raster_rotation_swaps_axes(target.rotation);
	const size_t bytes = raster_format_bytes(target.format);
	struct raster_surface *surface = &target.surface;
	surface->width = swaps ? height : width;
	surface->height = swaps ? width : height;
	surface->pitch = padding ? (surface->width + padding) * bytes : roundup(surface->width * bytes, 64);
	const size_t size = surface->pitch * surface->height + 3 * (size_t)MARGIN;
	char *memory = memset(rig_allocate(size, 1), UNTOUCHED, size);
	surface->pixels = memory + MARGIN + -(uintptr_t)memory % 64 + padding * bytes;
	target.copy = rig_allocate(raster_target_copy_size(&target) + 1, 1);
	return target;
}

static struct raster_target random_target(struct raster_rect rect, int width, int height, int kind) {
	return target_create((struct raster_target){ .rotation = kind % 4, .format = kind / 4 % 2, .rect = rect },
		width, height, kind / 8 % 2 ? random_int(1, 9) : 0);
}

static void assert_padding_untouched(const struct raster_target *target) {
	const struct raster_surface *surface = &target->surface;
	const ptrdiff_t pitch = (ptrdiff_t)surface->pitch, size = pitch * surface->height;
	const ptrdiff_t used = surface->width * (ptrdiff_t)raster_format_bytes(target->format);
	for (ptrdiff_t i = -MARGIN; i < size + MARGIN; i++) {
		if (i < 0 || i >= size || i % pitch >= used) {
			assert_int_equal(((const uint8_t *)surface->pixels)[i], UNTOUCHED);
		}
	}
}

static uint32_t widen(uint32_t pixel) {
	const uint32_t red = pixel >> 11, green = pixel >> 5 & 63, blue = pixel & 31;
	return (red << 3 | red >> 2) << 16 | (green << 2 | green >> 4) << 8 | blue << 3 | blue >> 2;
}

static uint32_t stored_pixel(const struct raster_target *target, int x, int y) {
	const void *row = (const char *)target->surface.pixels + y * target->surface.pitch;
	if (target->format == RASTER_RGB565) {
		return widen(((const uint16_t *)row)[x]);
	}
	assert_int_equal(((const uint32_t *)row)[x] >> 24, 0xff);
	return ((const uint32_t *)row)[x] & WHITE;
}

// What somebody sees who has turned the display back.
static struct picture look_at(const struct raster_target *target) {
	const struct raster_rect room = raster_target_upright(target);
	struct picture seen = picture_create(room.width, room.height, BLACK);
	for (int k = 0; k < room.width * room.height; k++) {
		const int x = k % room.width, y = k / room.width, right = room.width - 1 - x,
				  below = room.height - 1 - y;
		const int places[][2] = { { x, y }, { below, x }, { right, below }, { y, right } };
		seen.pixels[k] = stored_pixel(target, places[target->rotation][0], places[target->rotation][1]);
	}
	assert_padding_untouched(target);
	return seen;
}

static void draw(void **state, struct raster_job job, const struct raster_target *targets, size_t count) {
	job.surface = (struct raster_surface){ .width = job.surface.width ?: WIDTH,
		.height = job.surface.height ?: HEIGHT };
	job.targets = targets;
	job.target_count = count;
	*state = *state ?: rig_raster(2, rig_isa());
	assert_int_equal(raster_render(*state, &job), 0);
}

static struct raster_job job_over(struct picture picture) {
	const struct raster_surface surface = picture_surface(picture);
	return (struct raster_job){ .surface = surface, .backdrop = rig_copy(&surface, sizeof(surface)) };
}

static struct picture noise(int width, int height) {
	struct picture picture = picture_create(width, height, BLACK);
	for (int k = 0; k < width * height; k++) {
		picture.pixels[k] = random_int(0, WHITE);
	}
	return picture;
}

static struct picture crop(struct picture whole, struct raster_rect rect) {
	struct picture part = picture_create(rect.width, rect.height, BLACK);
	for (int k = 0; k < rect.width * rect.height; k++) {
		part.pixels[k] = *picture_at(whole, rect.x + k % rect.width, rect.y + k / rect.width) & WHITE;
	}
	return part;
}

static struct raster_rect random_rect(void) {
	const int x = random_int(0, WIDTH - 1), y = random_int(0, HEIGHT - 1);
	return (struct raster_rect){ x, y, random_int(1, WIDTH - x), random_int(1, HEIGHT - y) };
}

static void row_09_each_target_shows_its_rectangle_at_any_pitch(void **state) {
	enum { KINDS = 16 };
	const struct raster_rect rects[] = { WHOLE, { 0, 0, 128, 128 }, { 64, 64, 86, 70 }, { 3, 5, 147, 129 },
		{ 63, 0, 1, 134 }, random_rect() };
	for (size_t i = 0; i < LENGTH(rects); i++) {
		struct medley medley = medley_create((int)i, 0);
		const struct raster_item flat = { .rect = WHOLE, .color = { 0.2f, 0.4f, 0.6f, 1 } };
		const struct raster_job jobs[] = { { .items = medley.items, .item_count = LENGTH(medley.items) },
			job_over(noise(WIDTH, HEIGHT)), { .items = &flat, .item_count = 1 } };
		const struct raster_job job = jobs[(i + i / 3) % LENGTH(jobs)];
		struct raster_target targets[KINDS];
		for (int kind = 0; kind < KINDS; kind++) {
			targets[kind] = random_target(rects[i], rects[i].width, rects[i].height, kind);
		}
		draw(state, job, targets, KINDS);
		const struct picture expected = crop(render_job(NULL, job), rects[i]);
		for (int kind = 0; kind < KINDS; kind++) {
			rig_describe("rectangle %zu, kind %d", i, kind);
			assert_picture(look_at(&targets[kind]), expected, targets[kind].format == RASTER_RGB565 ? 8 : 0);
		}
	}
}

static void colours_that_rgb565_has_are_not_dithered(void **state) {
	struct picture picture = picture_create(256, 4, BLACK);
	for (int k = 0; k < 256 * 4; k++) {
		const uint32_t level = k % 256 / 4;
		picture.pixels[k] = widen(level % 32 << 11 | level << 5 | (63 - level) / 2);
	}
	const struct raster_target target = random_target((struct raster_rect){ 0, 0, 256, 4 }, 256, 4, 4);
	draw(state, job_over(picture), &target, 1);
	assert_picture(look_at(&target), picture, 0);
}

static void dithering_keeps_the_mean_of_every_grey(void **state) {
	struct picture picture = picture_create(1024, 4, BLACK);
	for (int k = 0; k < 1024 * 4; k++) {
		picture.pixels[k] = k % 1024 / 4 * 0x010101;
	}
	const struct raster_target target = random_target((struct raster_rect){ 0, 0, 1024, 4 }, 1024, 4, 5);
	draw(state, job_over(picture), &target, 1);
	const struct picture seen = look_at(&target);
	for (int grey = 0; grey < 256; grey++) {
		for (int shift = 0; shift < 24; shift += 8) {
			int sum = 0;
			for (int k = 0; k < 16; k++) {
				sum += (int)(*picture_at(seen, 4 * grey + k % 4, k / 4) >> shift & 255);
			}
			assert_true(abs(sum - 16 * grey) <= 16);
		}
	}
}

// Neither the tiles nor the way that they were drawn may show in the pattern.
static void the_pattern_repeats_across_the_whole_buffer(void **state) {
	const struct raster_item items[] = { { .rect = WHOLE, .color = { 0.31f, 0.52f, 0.73f, 1 } },
		{ .rect = { 70, 70, 3, 3 }, .color = { 0.31f, 0.52f, 0.73f, 1 } } };
	for (int kind = 4; kind < 8; kind++) {
		const struct raster_target target =
			random_target((struct raster_rect){ 1, 2, 147, 131 }, 147, 131, kind);
		draw(state, (struct raster_job){ .items = items, .item_count = LENGTH(items) }, &target, 1);
		assert_int_not_equal(stored_pixel(&target, 0, 0), stored_pixel(&target, 1, 0));
		for (int k = 0; k < 147 * 131; k++) {
			const int x = k % target.surface.width, y = k / target.surface.width;
			assert_int_equal(stored_pixel(&target, x, y), stored_pixel(&target, x % 4, y % 4));
		}
	}
}

static void assert_same_outside(
	const struct raster_target *a, const struct raster_target *b, struct raster_rect rect) {
	for (int k = 0; k < a->surface.width * a->surface.height; k++) {
		const int x = k % a->surface.width, y = k / a->surface.width;
		if (!area_contains(rect_area(rect), (struct area){ x, y, x + 1, y + 1 })) {
			assert_int_equal(stored_pixel(a, x, y), stored_pixel(b, x, y));
		}
	}
}

static void redrawing_a_tile_gives_the_whole_picture_and_stays_within_the_damage(void **state) {
	for (int kind = 0; kind < 32; kind++) {
		const struct raster_rect rect = kind % 3 ? WHOLE : random_rect();
		const int width = kind < 8 ? rect.width : random_int(1, 260),
				  height = kind < 8 ? rect.height : random_int(1, 260);
		const struct raster_target old = random_target(rect, width, height, kind),
								   patched = random_target(rect, width, height, kind),
								   fresh = random_target(rect, width, height, kind);
		struct picture picture = noise(WIDTH, HEIGHT);
		struct raster_job job = job_over(picture);
		draw(state, job, (struct raster_target[]){ old, patched }, 2);

		const int tile = random_int(0, COLUMNS * ROWS - 1);
		const struct area changed =
			area_intersect(tile_area(tile % COLUMNS, tile / COLUMNS), rect_area(WHOLE));
		for (int y = changed.top; y < changed.bottom; y++) {
			memset(picture_at(picture, changed.left, y), 0xff,
				(changed.right - changed.left) * sizeof(uint32_t));
		}
		draw(state, job, &fresh, 1);
		uint8_t tiles[COLUMNS * ROWS] = { 0 };
		tiles[tile] = 1;
		job.tiles = tiles;
		draw(state, job, &patched, 1);
		assert_same_outside(&patched, &fresh, (struct raster_rect){ 0 });
		assert_same_outside(&patched, &old, raster_target_damage(&patched, area_rect(changed)));
	}
}

static void damage_turns_with_the_picture(void **state) {
	static const struct raster_rect turned[] = { { 1, 2, 3, 4 }, { 44, 1, 4, 3 }, { 96, 44, 3, 4 },
		{ 2, 96, 4, 3 } };
	for (int kind = 0; kind < 4; kind++) {
		const struct raster_target target =
			random_target((struct raster_rect){ 10, 20, 100, 50 }, 100, 50, kind);
		const struct raster_rect damage = raster_target_damage(&target, (struct raster_rect){ 11, 22, 3, 4 });
		assert_memory_equal(&damage, &turned[kind], sizeof(damage));
		assert_int_equal(raster_target_damage(&target, (struct raster_rect){ 0, 0, 10, 99 }).width, 0);
	}
}

// The picture is two ramps, so a pixel's colour says where it was taken from.
static void a_mirror_of_another_size_is_fitted_between_bars(void **state) {
	static const struct {
		int width, height;
		struct raster_rect fitted;
	} cases[] = { { 300, 100, { 50, 0, 200, 100 } }, { 64, 200, { 0, 84, 64, 32 } },
		{ 320, 160, { 0, 0, 320, 160 } } };
	struct picture picture = picture_create(256, 128, BLACK);
	for (int k = 0; k < 256 * 128; k++) {
		picture.pixels[k] = k % 256 << 16 | k / 256 << 8 | BLUE;
	}
	for (int i = 0; i < 4 * (int)LENGTH(cases); i++) {
		const int width = cases[i / 4].width, height = cases[i / 4].height;
		const struct raster_rect fitted = cases[i / 4].fitted;
		const struct raster_target target =
			random_target((struct raster_rect){ 0, 0, 256, 128 }, width, height, i % 4);
		struct picture expected = picture_create(width, height, BLACK);
		for (int k = 0; k < fitted.width * fitted.height; k++) {
			const int x = k % fitted.width, y = k / fitted.width;
			*picture_at(expected, fitted.x + x, fitted.y + y) = (int)((x + 0.5) * 256 / fitted.width) << 16 |
				(int)((y + 0.5) * 128 / fitted.height) << 8 | BLUE;
		}
		draw(state, job_over(picture), &target, 1);
		rig_describe("case %d", i);
		assert_picture(look_at(&target), expected, 1);
	}
}

static void the_widest_picture_shrinks_to_the_smallest_display(void **state) {
	const struct raster_rect rect = { 0, 0, RASTER_MAX_SURFACE_SIZE, 40 };
	const struct raster_target targets[] = { random_target(rect, 200, 1, 0), random_target(rect, 1, 1, 0) };
	draw(state, job_over(picture_create(rect.width, rect.height, GREY)), targets, LENGTH(targets));
	assert_filled(look_at(&targets[0]), GREY, 0);
	assert_filled(look_at(&targets[1]), GREY, 0);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(row_09_each_target_shows_its_rectangle_at_any_pitch),
		RIG_TEST(colours_that_rgb565_has_are_not_dithered),
		RIG_TEST(dithering_keeps_the_mean_of_every_grey),
		RIG_TEST(the_pattern_repeats_across_the_whole_buffer),
		RIG_TEST(redrawing_a_tile_gives_the_whole_picture_and_stays_within_the_damage),
		RIG_TEST(damage_turns_with_the_picture),
		RIG_TEST(a_mirror_of_another_size_is_fitted_between_bars),
		RIG_TEST(the_widest_picture_shrinks_to_the_smallest_display),
	};
	return RIG_RUN(tests);
}
