#include <malloc.h>
#include <pthread.h>
#include <stdio.h>

#include "text/pango.h"
#include "text_fixture.h"

static char *font;
static size_t font_size;

static struct text_fonts *create_fonts(void) {
	struct text_fonts *fonts = text_fonts_create();
	struct error error;
	assert_true(text_fonts_add(fonts, "brand", font, font_size, &error));
	return fonts;
}

static struct text_layout *lay_out_in(struct text_fonts *fonts, const char *text, const char *family) {
	struct text_span span = { .text = text, .style = { .font = family, .size = 20 } };
	return lay_out_spans(fonts, &span, 1, (struct text_request){ 0 });
}

static float width_in(struct text_fonts *fonts, const char *text, const char *family) {
	struct text_layout *layout = lay_out_in(fonts, text, family);
	float width = text_layout_box(layout).right;
	text_layout_destroy(layout);
	return width;
}

static bool is_mapped(const char *name) {
	g_autofree char *maps = NULL;
	assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
	return strstr(maps, name);
}

// Pango's own threads may hold a font map for a moment longer.
static void assert_no_font_is_kept(void) {
	for (int i = 0; i < 1000 && is_mapped("rasterd-font"); i++) {
		g_usleep(10000);
	}
	assert_false(is_mapped("rasterd-font"));
}

static int count_descriptors(void) {
	g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, NULL);
	int count = 0;
	while (g_dir_read_name(folder)) {
		count++;
	}
	return count;
}

static void nothing_starts_before_the_first_layout(void **state) {
	text_fonts_destroy(create_fonts());
	glyph_cache_destroy(glyph_cache_create());
	assert_int_equal(g_type_from_name("PangoFT2FontMap"), 0);
	width_in(NULL, "a", NULL);
	assert_int_not_equal(g_type_from_name("PangoFT2FontMap"), 0);
}

static void a_font_is_known_by_its_given_name_in_its_own_scene(void **state) {
	struct text_fonts *fonts = create_fonts();
	float serif = width_in(NULL, "Words", "Noto Serif"), sans = width_in(NULL, "Words", "Noto Sans");
	assert_float_not_equal(serif, sans, 0.1);
	assert_float_equal(width_in(fonts, "Words", "brand"), serif, 0);
	assert_float_equal(width_in(fonts, "Words", "No Such Font, 'brand' ,Noto Sans"), serif, 0);
	assert_float_equal(width_in(fonts, "Words", "Noto Sans, brand"), sans, 0);
	assert_float_equal(width_in(fonts, "語", "brand"), 20, 0.01);
	assert_float_not_equal(width_in(NULL, "Words", "brand"), serif, 0.1);
	text_fonts_destroy(fonts);
}

static void a_font_goes_with_its_last_layout(void **state) {
	assert_no_font_is_kept();
	int descriptors = count_descriptors();
	size_t memory = 0;
	for (int scene = 0; scene < 20; scene++) {
		struct text_fonts *fonts = create_fonts();
		struct text_layout *layout = lay_out_in(fonts, "Words 語", "brand");
		text_fonts_destroy(fonts);
		assert_true(is_mapped("rasterd-font"));
		text_layout_destroy(layout);
		assert_no_font_is_kept();
		memory = scene == 4 ? mallinfo2().uordblks : memory;
	}
	assert_int_equal(count_descriptors(), descriptors);
	assert_true(mallinfo2().uordblks <= memory + font_size / 2);
}

static void glyphs_that_no_layout_uses_do_not_pile_up(void **state) {
	struct text_layout *kept = lay_out("Kept", (struct text_request){ 0 });
	struct path before = { 0 }, after = { 0 };
	text_layout_trace(kept, &before);
	size_t memory = mallinfo2().uordblks;
	for (gunichar emoji = 0x1f300; emoji < 0x1f650; emoji++) { // 70 MB of images
		char text[8] = { 0 };
		g_unichar_to_utf8(emoji, text);
		width_in(NULL, text, NULL);
		assert_true(emoji % 64 != 0 || mallinfo2().uordblks <= memory + (40 << 20));
	}
	text_layout_trace(kept, &after);
	assert_int_equal(after.points.count, before.points.count);
	assert_memory_equal(after.points.items, before.points.items, before.points.count * sizeof(struct point));
	path_finish(&before);
	path_finish(&after);
	text_layout_destroy(kept);
}

static void broken_fonts_and_too_many_are_refused(void **state) {
	struct text_fonts *fonts = text_fonts_create();
	struct error error;
	size_t sizes[] = { 0, 10, 1000, font_size / 2, font_size - 8 };
	for (size_t i = 0; i < LENGTH(sizes); i++) {
		assert_false(text_fonts_add(fonts, "cut", font, sizes[i], &error));
		assert_true(strstr(error.message, "damaged") || strstr(error.message, "cut short"));
	}
	for (int i = 0; i < TEXT_MAX_FONTS; i++) {
		assert_true(text_fonts_add(fonts, "brand", font, font_size, &error));
	}
	assert_false(text_fonts_add(fonts, "brand", font, font_size, &error));
	assert_string_equal(error.message, "more than 64 fonts");
	text_fonts_destroy(fonts);
}

// Returns NULL unless something went wrong.
static void *lay_out_and_place(void *cache) {
	struct text_placement placement = { 0 };
	size_t wrong = 0;
	for (int size = 1; size < 200; size++) {
		struct text_span span = { .text = "100\nא😀", .style = { .font = "Noto Sans", .size = size / 2.0F } };
		struct error error;
		struct text_layout *layout = text_layout_create(
			NULL, &(struct text_request){ .spans = &span, .span_count = 1, .max_lines = 1 }, &error);
		wrong += !layout || fabsf(text_layout_box(layout).right - 3 * DIGIT * size / 40) > 0.05F ||
			!text_place(&placement, cache, layout, &MATRIX_IDENTITY, (struct raster_rect){ 0, 0, 999, 999 });
		text_layout_destroy(layout);
	}
	text_placement_finish(&placement);
	return wrong ? cache : NULL;
}

static void threads_share_fonts_and_a_cache(void **state) {
	struct glyph_cache *cache = glyph_cache_create();
	pthread_t threads[4];
	for (size_t i = 0; i < LENGTH(threads); i++) {
		assert_int_equal(pthread_create(&threads[i], NULL, lay_out_and_place, cache), 0);
	}
	for (size_t i = 0; i < LENGTH(threads); i++) {
		void *failure;
		pthread_join(threads[i], &failure);
		assert_null(failure);
	}
	glyph_cache_destroy(cache);
}

int main(void) {
	if (!g_file_get_contents(
			"/usr/share/fonts/truetype/noto/NotoSerif-Regular.ttf", &font, &font_size, NULL)) {
		fputs("fonts-noto-core is not installed\n", stderr);
		return 1;
	}
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nothing_starts_before_the_first_layout),
		cmocka_unit_test(a_font_is_known_by_its_given_name_in_its_own_scene),
		cmocka_unit_test(a_font_goes_with_its_last_layout),
		cmocka_unit_test(glyphs_that_no_layout_uses_do_not_pile_up),
		cmocka_unit_test(broken_fonts_and_too_many_are_refused),
		cmocka_unit_test(threads_share_fonts_and_a_cache),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
