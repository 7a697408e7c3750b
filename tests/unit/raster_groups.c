// Groups, masks, alpha and backdrops, and that how a picture is shared out does not change it.
#include "support/figures.h"

enum { COLUMNS = howmany(WIDTH, TILE), ROWS = howmany(HEIGHT, TILE), JUMBLES = 10 };

static const struct bounds LEFT = { 0, 0, 100, HEIGHT }, RIGHT = { 50, 0, WIDTH, HEIGHT };

static void a_group_fades_as_one_picture(void **state) {
	struct picture picture = RENDER(figure_coat(BLUE, 1), figure_group(0.6f), figure_box(LEFT, 9, RED, 1),
		figure_box(RIGHT, 9, GREEN, 1), END_GROUP);
	assert_pixel(picture, 20, 70, 0x990066, 0);
	assert_pixel(picture, 70, 70, 0x009966, 0);
	assert_pixel(picture, 0, 0, BLUE, 0);
}

static void grey_keeps_luminance(void **state) {
	struct raster_item group = figure_group(1);
	group.group.grayscale = 1;
	struct picture picture = RENDER(group, figure_coat(RED, 1), figure_box(RIGHT, 0, GREEN, 1), END_GROUP);
	assert_pixel(picture, 20, 70, 0x363636, 0);
	assert_pixel(picture, 70, 70, 0xb6b6b6, 0);
	group.group.grayscale = 0.5f;
	assert_filled(RENDER(group, figure_coat(BLUE, 1), END_GROUP), 0x090989, 1);
}

static void a_mask_shows_by_alpha_or_luminance(void **state) {
	struct raster_item mask = BEGIN_MASK, half = figure_box(LEFT, 0, GREEN, 0.5f);
	for (int i = 0; i < 2; i++) {
		mask.masks_by_luminance = i;
		struct picture picture = RENDER(figure_group(1), figure_coat(RED, 1), mask, half, END_GROUP);
		assert_pixel(picture, 20, 70, i ? 0x5b0000 : 0x800000, 1);
		assert_pixel(picture, 99, 70, i ? 0x5b0000 : 0x800000, 1);
		assert_pixel(picture, 100, 70, BLACK, 0);
	}
	assert_filled(RENDER(figure_group(1), figure_coat(RED, 1), mask, END_GROUP), BLACK, 0);
}

static void a_clip_has_the_edge_of_its_path(void **state) {
	struct path *path = rig_path();
	path_add_ellipse(path, (struct bounds){ -30, -30, WIDTH, HEIGHT + 20 });
	struct raster_item shape = figure_fill(path, WHITE, 1), group = figure_group(1);
	struct raster_item clip = shape;
	group.rect.x = shape.rect.x = 5;
	clip.rect.height = shape.rect.height = 50;
	assert_picture(RENDER(group, figure_coat(WHITE, 1), BEGIN_MASK, clip, END_GROUP), RENDER(shape), 0);
}

static void groups_nest_to_their_limit(void **state) {
	struct raster_item *items = rig_allocate(2 * RASTER_MAX_GROUP_DEPTH + 1, sizeof(*items)), *item = items;
	for (int i = 0; i < RASTER_MAX_GROUP_DEPTH; i++) {
		*item++ = figure_group(0.9999f);
	}
	*item++ = figure_coat(RED, 1);
	for (int i = 0; i < RASTER_MAX_GROUP_DEPTH; i++) {
		*item++ = END_GROUP;
	}
	assert_filled(render_items(NULL, items, item - items, WIDTH, HEIGHT), RED, 0);
}

static void a_view_leaves_its_alpha(void **state) {
	EACH_SAMPLE_COUNT(samples) {
		for (int blends = 0; blends < 2; blends++) {
			struct raster_item view = figure_coat(BLACK, 0), white = figure_coat(WHITE, 1);
			view.view = figure_view(blends ? 0.4f : 1, samples);
			struct picture clear =
				render_job(NULL, (struct raster_job){ &view, 1, .surface.has_alpha = true });
			assert_int_equal(clear.pixels[0], 0);
			// The ball's blue is full, and both its sides are drawn.
			assert_pixel(clear, WIDTH / 2, HEIGHT / 2, blends ? 0x297ba3 : 0x40c0ff, 1);
			for (int i = 0; i < WIDTH * HEIGHT; i++) {
				assert_int_equal(clear.pixels[i] >> 24, clear.pixels[i] & 0xff);
			}
			struct raster_item apart = figure_group(0.9999f);
			assert_picture(RENDER(white, apart, view, END_GROUP), RENDER(white, view), 2);
		}
	}
}

static void assert_same(struct picture actual, struct picture expected) {
	assert_picture(actual, expected, 0);
	assert_memory_equal(actual.pixels, expected.pixels, sizeof(uint32_t[WIDTH * HEIGHT]));
}

static struct raster_job jumble(int seed) {
	struct raster_job job = figure_jumble(seed, seed == 0 ? 300 : 40, seed % 3 == 2 ? 0.1f : 0);
	job.surface.has_alpha = seed & 2;
	rig_describe("jumble %d", seed);
	return job;
}

static void a_backdrop_is_as_good_as_its_items(void **state) {
	for (int seed = 0; seed < JUMBLES / 2; seed++) {
		struct raster_job first = jumble(seed + 4), second = jumble(seed), both = second;
		struct raster_item *items = rig_allocate(first.item_count + second.item_count, sizeof(*items));
		for (size_t i = 0; i < first.item_count + second.item_count; i++) {
			items[i] = i < first.item_count ? first.items[i] : second.items[i - first.item_count];
		}
		both.items = items;
		both.item_count += first.item_count;
		struct raster_surface backdrop = picture_surface(render_job(NULL, first));
		backdrop.has_alpha = first.surface.has_alpha;
		second.backdrop = &backdrop;
		assert_same(render_job(NULL, second), render_job(NULL, both));
	}
}

static void marked_tiles_are_those_of_the_whole(void **state) {
	for (int seed = 0; seed < JUMBLES; seed++) {
		struct raster_job job = jumble(seed);
		struct picture expected = render_job(NULL, job);
		uint8_t marks[ROWS * COLUMNS];
		for (size_t i = 0; i < LENGTH(marks); i++) {
			marks[i] = random_one_in(3);
		}
		for (int i = 0; i < WIDTH * HEIGHT; i++) {
			expected.pixels[i] =
				marks[i / WIDTH / TILE * COLUMNS + i % WIDTH / TILE] ? expected.pixels[i] : GREY;
		}
		job.tiles = marks;
		assert_same(render_job(NULL, job), expected);
	}
}

static void a_view_in_no_marked_tile_is_not_binned(void **state) {
	struct raster_item view = figure_coat(BLACK, 0);
	view.rect.width = TILE;
	view.view = figure_view(1, 1);
	for (int column = 0; column < 2; column++) {
		uint8_t marks[ROWS * COLUMNS] = { 0 };
		marks[column] = true;
		struct raster_stats stats = { 0 };
		render_job(NULL, (struct raster_job){ &view, 1, .tiles = marks, .stats = &stats });
		assert_int_equal(stats.counters[RASTER_CLUSTERS] > 0, column == 0);
	}
}

static void threads_and_instruction_sets_agree(void **state) {
	struct raster *one = rig_raster(1, rig_isa()), *five = rig_raster(5, rig_isa()),
				  *best = rig_raster(1, NULL);
	for (int seed = 0; seed < JUMBLES; seed++) {
		struct raster_job job = jumble(seed);
		struct picture picture = render_job(one, job);
		assert_same(render_job(five, job), picture);
		assert_picture(render_job(best, job), picture, 2);
		for (int i = 0; i < WIDTH * HEIGHT; i++) {
			uint32_t pixel = picture.pixels[i],
					 most = MAX(pixel & 0xff, MAX(pixel >> 8 & 0xff, pixel >> 16 & 0xff));
			assert_in_range(pixel >> 24, job.surface.has_alpha ? most : 0xff, 0xff);
		}
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		RIG_TEST(a_group_fades_as_one_picture),
		RIG_TEST(grey_keeps_luminance),
		RIG_TEST(a_mask_shows_by_alpha_or_luminance),
		RIG_TEST(a_clip_has_the_edge_of_its_path),
		RIG_TEST(groups_nest_to_their_limit),
		RIG_TEST(a_view_leaves_its_alpha),
		RIG_TEST(a_backdrop_is_as_good_as_its_items),
		RIG_TEST(marked_tiles_are_those_of_the_whole),
		RIG_TEST(a_view_in_no_marked_tile_is_not_binned),
		RIG_TEST(threads_and_instruction_sets_agree),
	};
	return RIG_RUN(tests);
}
