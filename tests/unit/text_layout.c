#include <stdlib.h>
#include <string.h>

#include "text_fixture.h"

#define assert_near(actual, expected) assert_float_equal(actual, expected, 0.02)
#define REQUEST(...) ((struct text_request){ __VA_ARGS__ })

struct measures {
	struct bounds box, ink;
	float width, height;
};

static struct measures take_measures(struct text_layout *layout) {
	struct bounds box = text_layout_box(layout), ink = text_layout_ink(layout);
	text_layout_destroy(layout);
	return (struct measures){ box, ink, box.right - box.left, box.bottom - box.top };
}

static struct measures measure(const char *text, struct text_request request) {
	return take_measures(lay_out(text, request));
}

static float width_of(const char *text, struct text_style style) {
	struct text_span span = { .text = text, .style = style };
	return take_measures(lay_out_spans(NULL, &span, 1, REQUEST(0))).width;
}

// The two have the same outlines in the same places.
static void assert_same(struct text_layout *actual, struct text_layout *expected) {
	struct path paths[2] = { 0 };
	text_layout_trace(actual, &paths[0]);
	text_layout_trace(expected, &paths[1]);
	assert_int_not_equal(paths[1].points.count, 0);
	assert_int_equal(paths[0].points.count, paths[1].points.count);
	const struct point *points = paths[0].points.items, *others = paths[1].points.items;
	for (size_t i = 0; i < paths[0].points.count; i++) {
		assert_near(points[i].x, others[i].x);
		assert_near(points[i].y, others[i].y);
	}
	path_finish(&paths[0]);
	path_finish(&paths[1]);
	text_layout_destroy(actual);
	text_layout_destroy(expected);
}

static void assert_reads(const char *text, struct text_request request, const char *expected) {
	assert_same(lay_out(text, request), lay_out(expected, REQUEST(.width = request.width)));
}

static void advances_are_the_fonts_own_at_any_size(void **state) {
	for (int doubling = -6; doubling <= 8; doubling++) {
		float scale = ldexpf(1.1F, doubling);
		struct text_style style = { .font = "Noto Sans", .size = 20 * scale };
		assert_near(width_of(" 100 ", style) / scale, 3 * DIGIT + 2 * SPACE);
	}
}

static void every_line_ending_makes_a_line(void **state) {
	assert_near(measure("", REQUEST(0)).height, LINE);
	assert_near(measure("", REQUEST(0)).width, 0);
	assert_near(measure("1\n\n2\r\n3\r4\u2028"
						"5\u2029",
					REQUEST(0))
					.height,
		7 * LINE);
}

static void lines_wrap_between_words_and_then_inside_them(void **state) {
	struct text_request request = { .width = 5.5F * DIGIT, .wraps = true };
	assert_reads("12 34 567   89", request, "12 34\n567\n89");
	assert_reads("1 234567890123", request, "1\n23456\n78901\n23");
	assert_reads("1 23\u00a045 6", request, "1\n23\u00a045\n6");
	assert_reads("123\u00ad456\u00ad7", request, "123-\n4567");
	request.width = 1;
	assert_reads("1e\u0301\u03022", request, "1\ne\u0301\u0302\n2");
	request.wraps = false;
	assert_near(measure("12 34 567", request).height, LINE);
}

static void scripts_without_spaces_wrap_by_their_own_rules(void **state) {
	assert_reads("日本語。です", REQUEST(.width = 65, .wraps = true), "日本\n語。で\nす");
	assert_reads("ภาษาไทยสวยงาม", REQUEST(.width = 100, .wraps = true), "ภาษาไทย\nสวยงาม");
}

static void text_fits_the_width_that_it_was_measured_to_have(void **state) {
	const char *text = "Departures and arrivals";
	struct text_request request = { .width = measure(text, REQUEST(0)).width, .wraps = true };
	assert_near(measure(text, request).height, LINE);
}

static void an_ellipsis_ends_what_is_cut(void **state) {
	struct text_request request = { .width = 5.5F * DIGIT, .overflow = TEXT_ELLIPSIS };
	assert_reads("12345\n1234567\n123 4567", request, "12345\n1234…\n123…");
	request.wraps = true;
	request.max_lines = 2;
	assert_reads("1234 56 7890", request, "1234\n56 7…");
	assert_reads("1\n2\n3", request, "1\n2…");
	assert_reads("1\n2", request, "1\n2");
	request.max_lines = 0;
	request.height = 2.9F * LINE;
	assert_reads("1\n2\n3", request, "1\n2…");
	request.height = 1;
	assert_reads("1\n2\n3", request, "1…");
	assert_reads("1\n2\n3", REQUEST(.max_lines = 2), "1\n2");
	assert_reads("אבג\nד", REQUEST(.width = 99, .max_lines = 1, .overflow = TEXT_ELLIPSIS), "אבג…");
}

static void shrinking_finds_the_largest_size_that_fits(void **state) {
	struct text_request request = { .width = 2 * DIGIT, .wraps = true, .overflow = TEXT_SHRINK };
	assert_near(measure("12", request).height, LINE);
	assert_near(measure("1234", request).height, LINE / 2);
	assert_near(measure("1234 5678", request).height, LINE);
	request.max_lines = 1;
	assert_near(measure("1234 5678\n9", request).height, LINE * 2 * DIGIT / (8 * DIGIT + SPACE));
	request = REQUEST(.height = LINE, .overflow = TEXT_SHRINK);
	assert_near(measure("1\n2\n3\n4", request).width, DIGIT / 4);
}

static void lines_are_aligned_by_their_direction(void **state) {
	static const float latin[] = {
		[TEXT_END] = 1, [TEXT_CENTER] = 0.5F, [TEXT_RIGHT] = 1, [TEXT_JUSTIFY] = 0
	};
	static const float hebrew[] = {
		[TEXT_START] = 1, [TEXT_CENTER] = 0.5F, [TEXT_RIGHT] = 1, [TEXT_JUSTIFY] = 1
	};
	struct measures a = measure("a", REQUEST(0)), alef = measure("א", REQUEST(0));
	for (enum text_align align = TEXT_START; align <= TEXT_JUSTIFY; align++) {
		struct text_request request = { .width = 100, .align = align };
		assert_near(measure("a", request).ink.left, a.ink.left + latin[align] * (100 - a.width));
		assert_near(measure("א", request).ink.left, alef.ink.left + hebrew[align] * (100 - alef.width));
		assert_near(measure("a", REQUEST(.align = align)).box.left, -latin[align] * a.width);
	}
}

static void justified_lines_reach_both_sides(void **state) {
	struct text_request request = { .width = 70, .wraps = true, .max_lines = 1, .align = TEXT_JUSTIFY };
	const char *texts[][2] = { { "1 2 3 45678", "3" }, { "日本語学校", "語" } };
	for (size_t i = 0; i < LENGTH(texts); i++) {
		struct measures line = measure(texts[i][0], request);
		assert_near(line.ink.left, measure(texts[i][0], REQUEST(0)).ink.left);
		assert_near(
			line.ink.right, measure(texts[i][1], REQUEST(.width = 70, .align = TEXT_RIGHT)).ink.right);
	}
}

static void text_is_aligned_in_the_height_of_its_box(void **state) {
	float top = measure("H", REQUEST(0)).ink.top;
	assert_near(measure("H", REQUEST(0)).ink.bottom, ASCENT);
	assert_near(
		measure("H", REQUEST(.height = 99, .vertical_align = TEXT_MIDDLE)).ink.top, top + (99 - LINE) / 2);
	assert_near(measure("H", REQUEST(.height = 99, .vertical_align = TEXT_BOTTOM)).ink.top, top + 99 - LINE);
	assert_near(measure("H", REQUEST(.height = 99, .vertical_align = TEXT_BASELINE)).ink.bottom, 0);
	assert_near(measure("H", REQUEST(.vertical_align = TEXT_MIDDLE)).box.top, -LINE / 2);
}

static void a_line_height_holds_whatever_the_fallback(void **state) {
	struct measures lines = measure("مرحبا\n😀\nH", REQUEST(.line_height = 2));
	assert_near(lines.height, 120);
	assert_near(lines.ink.bottom, 80 + (40 - LINE) / 2 + ASCENT);
}

static void spacing_goes_between_letters_that_do_not_join(void **state) {
	struct text_style plain = { PLAIN }, spaced = { PLAIN, .letter_spacing = 3 };
	assert_near(width_of("123", spaced), 3 * DIGIT + 6);
	assert_near(width_of("fi", spaced), width_of("f", plain) + width_of("i", plain) + 3);
	assert_near(width_of("مرحبا", spaced), width_of("مرحبا", plain));
}

static void tabs_go_to_stops_and_other_controls_are_nothing(void **state) {
	struct text_style plain = { PLAIN };
	assert_near(width_of("12\t3", plain), 8 * SPACE + DIGIT);
	assert_near(width_of("1234\t\t5", plain), 24 * SPACE + DIGIT);
	assert_reads("1\x01\x1b\x7f\u200b\ufeff2", REQUEST(0), "12");
}

static void letters_are_kerned_and_joined_across_colours(void **state) {
	const char *words[][3] = { { "A", "V", "AV" }, { "مر", "حبا", "مرحبا" } };
	for (size_t i = 0; i < LENGTH(words); i++) {
		struct text_span spans[] = { { .text = words[i][0], .style = { PLAIN } },
			{ .text = words[i][1], .style = { PLAIN, .has_color = true } } };
		assert_same(lay_out_spans(NULL, spans, 2, REQUEST(0)), lay_out(words[i][2], REQUEST(0)));
	}
}

static void spans_have_their_own_size_offset_and_rotation(void **state) {
	struct text_span spans[] = { { .text = "1", .style = { PLAIN } },
		{ .text = "H", .style = { .font = "Noto Sans", .size = 40 }, .offset = { 5, 7 } } };
	struct measures both = take_measures(lay_out_spans(NULL, spans, 2, REQUEST(0))),
					h = measure("H", REQUEST(0));
	assert_near(both.width, DIGIT + 5 + 2 * h.width);
	assert_near(both.height, 2 * LINE);
	assert_near(both.ink.bottom, 2 * ASCENT + 7);
	spans[1].rotation = 90;
	both = take_measures(lay_out_spans(NULL, spans, 2, REQUEST(0)));
	assert_near(both.ink.bottom, 2 * ASCENT + 7 + 2 * h.ink.right);
}

static void a_missing_character_is_a_box(void **state) {
	assert_near(measure("\U0010fffd", REQUEST(0)).width, 12);
	assert_reads("\U0010fffd", REQUEST(0), "\U000ffffd");
}

static void bad_text_is_refused(void **state) {
	char *text = calloc(1, TEXT_MAX_LENGTH + 2);
	struct text_span span = { .text = text, .style = { PLAIN } };
	struct error error;
	memset(text, '1', TEXT_MAX_LENGTH);
	assert_float_equal(measure(text, REQUEST(0)).width / TEXT_MAX_LENGTH, DIGIT, 0.001);
	text[TEXT_MAX_LENGTH] = '1';
	assert_null(text_layout_create(NULL, &REQUEST(.spans = &span, .span_count = 1), &error));
	assert_string_equal(error.message, "the text is longer than 65536 bytes");
	span.text = "\xe2\x82";
	assert_null(text_layout_create(NULL, &REQUEST(.spans = &span, .span_count = 1), &error));
	assert_string_equal(error.message, "the text is not valid UTF-8");
	free(text);
}

static void too_many_fonts_in_one_text_are_refused(void **state) {
	struct text_span spans[2 * TEXT_MAX_FACES + 1];
	for (size_t i = 0; i < LENGTH(spans); i++) {
		spans[i] = (struct text_span){ .text = "1", .style = { PLAIN, .weight = 1 + i % TEXT_MAX_FACES } };
		spans[i].style.size += i;
	}
	text_layout_destroy(lay_out_spans(NULL, spans, LENGTH(spans), REQUEST(0)));
	spans[0].style.is_italic = true;
	struct error error;
	assert_null(text_layout_create(NULL, &REQUEST(.spans = spans, .span_count = LENGTH(spans)), &error));
	assert_string_equal(
		error.message, "the text has more than 64 combinations of font, weight, style and language");
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(advances_are_the_fonts_own_at_any_size),
		cmocka_unit_test(every_line_ending_makes_a_line),
		cmocka_unit_test(lines_wrap_between_words_and_then_inside_them),
		cmocka_unit_test(scripts_without_spaces_wrap_by_their_own_rules),
		cmocka_unit_test(text_fits_the_width_that_it_was_measured_to_have),
		cmocka_unit_test(an_ellipsis_ends_what_is_cut),
		cmocka_unit_test(shrinking_finds_the_largest_size_that_fits),
		cmocka_unit_test(lines_are_aligned_by_their_direction),
		cmocka_unit_test(justified_lines_reach_both_sides),
		cmocka_unit_test(text_is_aligned_in_the_height_of_its_box),
		cmocka_unit_test(a_line_height_holds_whatever_the_fallback),
		cmocka_unit_test(spacing_goes_between_letters_that_do_not_join),
		cmocka_unit_test(tabs_go_to_stops_and_other_controls_are_nothing),
		cmocka_unit_test(letters_are_kerned_and_joined_across_colours),
		cmocka_unit_test(spans_have_their_own_size_offset_and_rotation),
		cmocka_unit_test(a_missing_character_is_a_box),
		cmocka_unit_test(bad_text_is_refused),
		cmocka_unit_test(too_many_fonts_in_one_text_are_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
