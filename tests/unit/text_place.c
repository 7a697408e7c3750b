#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "support/random.h"
#include "text/cache.h"
#include "text/pango.h"
#include "text_fixture.h"

enum { SIDE = 256 };
static const struct raster_rect VIEW = { 0, 0, SIDE, SIDE };
static const char SAMPLE[] = "Hamburg 0123 مرحبا नमस्ते 日本";

struct picture {
	uint32_t pixels[SIDE][SIDE];
};

static struct raster *raster;
static struct glyph_cache *cache;
static struct text_placement placement;

static void place(const struct text_layout *layout, struct matrix matrix) {
	assert_true(text_place(&placement, cache, layout, &matrix, VIEW));
}

static const struct raster_item *item_at(size_t index) {
	return &((struct text_mark *)placement.marks.items)[index].item;
}

static void draw_items(struct picture *picture, const struct raster_item *items, size_t count) {
	struct raster_job job = {
		.items = items,
		.item_count = count,
		.surface = { .pixels = picture, .width = SIDE, .height = SIDE, .pitch = sizeof(picture->pixels[0]) },
	};
	assert_int_equal(raster_render(raster, &job), 0);
}

static void draw(struct picture *picture, const struct text_layout *layout, struct matrix matrix) {
	place(layout, matrix);
	struct raster_item *items = calloc(placement.marks.count + 1, sizeof(*items));
	for (size_t i = 0; i < placement.marks.count; i++) {
		items[i] = *item_at(i);
	}
	draw_items(picture, items, placement.marks.count);
	free(items);
}

static void draw_outlines(struct picture *picture, const struct text_layout *layout, struct matrix matrix) {
	struct path path = { 0 };
	text_layout_trace(layout, &path);
	struct raster_item item = { .kind = RASTER_ITEM_PATH,
		.rect = VIEW,
		.color = { 1, 1, 1, 1 },
		.path = { .path = &path, .matrix = matrix } };
	draw_items(picture, &item, 1);
	path_finish(&path);
}

static int level(const struct picture *picture, int x, int y) {
	return picture->pixels[y][x] & 0xff;
}

static struct text_layout *lay_out_page(void) {
	char text[10 * sizeof(SAMPLE)], *end = text;
	for (int i = 0; i < 10; i++) {
		end = stpcpy(end, SAMPLE);
	}
	return lay_out(text, (struct text_request){ .width = 500, .wraps = true });
}

static struct matrix pose(double degrees, double scale, double x, double y) {
	struct matrix turned = matrix_multiply(matrix_rotation(degrees), matrix_scaling(scale, scale));
	return matrix_multiply(matrix_translation(x, y), turned);
}

// An edge may be 1/8 pixel off for its position, and as much for its glyph's size, in each direction.
static void text_is_as_sharp_as_its_outlines_at_any_scale_and_angle(void **state) {
	static struct picture actual, expected;
	struct text_layout *layouts[] = { lay_out(SAMPLE, (struct text_request){ 0 }), lay_out_page() };
	random_seed(1);
	placement.is_stroked = true;
	for (int i = 0; i < 60; i++) {
		double degrees = i % 3 ? 90 * random_int(0, 3) : random_float(0, 360);
		struct matrix matrix = pose(degrees, exp2f(random_float(-1, 3.5F)), 128.3, 128.6);
		matrix = matrix_multiply(matrix, matrix_translation(-20, -15));
		draw(&actual, layouts[i % 2], matrix);
		draw_outlines(&expected, layouts[i % 2], matrix);
		int ink = 0, difference = 0, far_off = 0;
		for (int at = 0; at < SIDE * SIDE; at++) {
			int wanted = level(&expected, at % SIDE, at / SIDE);
			int off = abs(level(&actual, at % SIDE, at / SIDE) - wanted);
			ink += wanted;
			difference += off;
			far_off += off > 128;
		}
		assert_in_range(difference, 0, ink / 5);
		assert_in_range(far_off, 0, 2);
		assert_true(ink > 255 * 100);
	}
	placement.is_stroked = false;
	text_layout_destroy(layouts[0]);
	text_layout_destroy(layouts[1]);
}

static void baselines_keep_to_whole_pixels_and_letters_do_not(void **state) {
	static struct picture first, moved;
	struct text_layout *layout = lay_out("HIL\nTEL\nFIT", (struct text_request){ 0 });
	draw(&first, layout, matrix_translation(10, 10));
	draw(&moved, layout, matrix_translation(10, 9.3));
	assert_memory_equal(&first, &moved, sizeof(first));
	draw(&moved, layout, matrix_translation(10, 10.3));
	assert_memory_equal(first.pixels[0], moved.pixels[1], sizeof(first) - sizeof(first.pixels[0]));
	assert_int_equal(level(&first, 12, 30), 255);
	assert_int_equal(level(&first, 12, 31), 0);
	draw(&moved, layout, matrix_translation(10.25, 10));
	assert_in_range(level(&first, 12, 30) - level(&moved, 12, 30), 40, 56); // the stem was 0.06 pixel wider
	text_layout_destroy(layout);
}

static void small_upright_text_is_masks_and_the_rest_is_paths(void **state) {
	struct text_layout *label = lay_out("Gate", (struct text_request){ 0 });
	for (int degrees = 0; degrees < 360; degrees += 45) {
		place(label, pose(degrees, 127.0 / 20, 128, 128));
		assert_int_equal(item_at(0)->kind, degrees % 90 == 0 ? RASTER_ITEM_GLYPHS : RASTER_ITEM_PATH);
		place(label, pose(degrees, 129.0 / 20, 128, 128));
		assert_int_equal(item_at(0)->kind, RASTER_ITEM_PATH);
	}
	text_layout_destroy(label);
}

static void what_the_cache_holds_never_changes_a_picture(void **state) {
	static struct picture first, again;
	struct text_layout *layout = lay_out_page();
	struct matrix matrix = pose(0, 0.83, 3.1, 2.7);
	draw(&first, layout, matrix);
	struct text_placement kept = { 0 };
	struct matrix larger = pose(0, 2, 0, 0);
	assert_true(text_place(&kept, cache, layout, &larger, VIEW));
	struct raster_item item = ((struct text_mark *)kept.marks.items)->item;
	static struct picture kept_first;
	draw_items(&kept_first, &item, 1);

	size_t before = mallinfo2().uordblks;
	for (int i = 0; i < 1000; i++) {
		place(layout, pose(0, 3 + i / 300.0, -i % 97 * 3.3, -i % 89));
	}
	assert_true(mallinfo2().uordblks <= before + 2 * MASK_CACHE_BUDGET);

	draw_items(&again, &item, 1);
	assert_memory_equal(&kept_first, &again, sizeof(again));
	place(layout, pose(0, 0.831, 3.15, 2.7));
	draw(&again, layout, matrix);
	assert_memory_equal(&first, &again, sizeof(again));
	text_placement_finish(&kept);
	text_layout_destroy(layout);
}

static void a_marquee_places_what_is_in_view_from_masks_that_it_has(void **state) {
	static char text[TEXT_MAX_LENGTH];
	memset(text, '8', sizeof(text) - 1);
	struct text_layout *layout = lay_out(text, (struct text_request){ 0 });
	place(layout, matrix_translation(-1000, 0));
	size_t before = mallinfo2().uordblks;
	for (int frame = 0; frame < 100; frame++) {
		place(layout, matrix_translation(-1000 - 7001.3 * frame, 0));
		assert_in_range(placement.marks.count, 1, 2);
	}
	assert_true(mallinfo2().uordblks <= before);
	text_layout_destroy(layout);
}

static void write_random_text(char *text, int length) {
	static const char *const pieces[] = { "a", "fi", " ", "\n", "\r", "\t", "\x01", "1", "(", ")", "\u00ad",
		"\u0301", "א", "لا", "ب", "क्", "षि", "ภา", "น้ำ", "語", "。", "한", "😀", "👩‍", "🇩", "\ufe0f",
		"\u200d", "\xe2\x80\xae", "\xe2\x80\xac", "\xe2\x81\xa7", "\xe2\x81\xa9", "\u2028", "\ufffe",
		"\U0010ffff", "\U000e0067" };
	*text = '\0';
	for (int i = 0; i < length; i++) {
		text = stpcpy(text, pieces[random_int(0, LENGTH(pieces) - 1)]);
	}
}

static struct text_layout *lay_out_at_random(void) {
	char texts[3][128];
	struct text_span spans[3];
	for (int i = 0; i < 3; i++) {
		write_random_text(texts[i], random_int(0, 12));
		spans[i] = (struct text_span){ .text = texts[i], .style.font = random_one_in(4) ? ",'\"" : NULL };
		spans[i].style.size = random_float(1, 60);
		spans[i].style.weight = random_float(400, 401);
		spans[i].style.letter_spacing = random_one_in(2) ? 0 : random_float(-9, 9);
		spans[i].style.is_underlined = random_one_in(2);
		spans[i].rotation = random_one_in(2) ? 0 : random_float(-90, 90);
		random_floats(spans[i].offset, 2, -5, 5);
	}
	struct text_request request = { .wraps = random_one_in(2) };
	request.width = random_one_in(3) ? 0 : random_float(0, 200);
	request.height = random_one_in(3) ? 0 : random_float(0, 200);
	request.line_height = random_one_in(2) ? 0 : random_float(0, 2);
	request.max_lines = random_int(0, 3);
	request.align = random_int(TEXT_START, TEXT_JUSTIFY);
	request.vertical_align = random_int(TEXT_TOP, TEXT_BASELINE);
	request.overflow = random_int(TEXT_VISIBLE, TEXT_SHRINK);
	return lay_out_spans(NULL, spans, 3, request);
}

static void any_text_and_any_float_is_safe(void **state) {
	static struct picture picture;
	for (int seed = 0; seed < 500; seed++) {
		random_seed(seed);
		bool is_wild = seed % 2;
		random_set_wildness(is_wild ? 0.1F : 0);
		struct text_layout *layout = lay_out_at_random();
		float m[6];
		random_floats(m, 6, -2, 2);
		struct matrix matrix = { m[0], seed % 3 ? 0 : m[1], seed % 3 ? 0 : m[2], m[3], 128 + m[4],
			128 + m[5] };
		draw(&picture, layout, matrix);
		struct bounds ink = bounds_grow(matrix_apply_bounds(matrix, text_layout_ink(layout)), 2);
		for (size_t i = 0; !is_wild && i < placement.marks.count; i++) {
			struct raster_rect rect = item_at(i)->rect;
			assert_true(rect.x >= floorf(ink.left) && rect.x + rect.width <= ceilf(ink.right));
			assert_true(rect.y >= floorf(ink.top) && rect.y + rect.height <= ceilf(ink.bottom));
		}
		text_layout_destroy(layout);
	}
}

int main(void) {
	g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
	struct pool *pool = pool_create(2);
	raster = raster_create(pool, NULL);
	cache = glyph_cache_create();
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_is_as_sharp_as_its_outlines_at_any_scale_and_angle),
		cmocka_unit_test(baselines_keep_to_whole_pixels_and_letters_do_not),
		cmocka_unit_test(small_upright_text_is_masks_and_the_rest_is_paths),
		cmocka_unit_test(what_the_cache_holds_never_changes_a_picture),
		cmocka_unit_test(a_marquee_places_what_is_in_view_from_masks_that_it_has),
		cmocka_unit_test(any_text_and_any_float_is_safe),
	};
	int failures = cmocka_run_group_tests(tests, NULL, NULL);
	text_placement_finish(&placement);
	glyph_cache_destroy(cache);
	raster_destroy(raster);
	pool_destroy(pool);
	return failures;
}
