#include <math.h>

#include "base/color.h"
#include "base/util.h"
#include "support/check.h"

static void every_spelling_is_read(void **state) {
	static const struct {
		const char *text;
		uint32_t rgba;
	} cases[] = {
		{ "#f80", 0xff8800ff },
		{ "#F804", 0xff880044 },
		{ "#101820", 0x101820ff },
		{ " #10182030 ", 0x10182030 },
		{ "navy", 0x000080ff },
		{ "RebeccaPurple", 0x663399ff },
		{ "blueviolet", 0x8a2be2ff },
		{ "transparent", 0 },
		{ "rgb(1,2,3)", 0x010203ff },
		{ "rgba( 1 , 2 , 3 , .2 )", 0x01020333 },
		{ "rgb(0 0 0 / 60%)", 0x00000099 },
		{ "RGB(100% 20% none/0.4)", 0xff330066 },
		{ "rgb(300 -5 1e2 / 7)", 0xff0064ff },
		{ "hsl(120, 100%, 50%)", 0x00ff00ff },
		{ "hsla(-120deg 100 20 / 20%)", 0x00006633 },
		{ "hsl(210 50% 40%)", 0x336699ff },
		{ "hsl(0.5turn 100% 50%)", 0x00ffffff },
		{ "hsl(200grad 100% 50%)", 0x00ffffff },
		{ "hsl(3.14159rad 100% 80%)", 0x99ffffff },
		{ "hsv(210 66.67% 60%)", 0x336699ff },
		{ "hsv(60, 100, 100, 0.2)", 0xffff0033 },
		{ "hwb(210 20% 40%)", 0x336699ff },
		{ "hwb(0 30% 120%)", 0x3b3b3bff },
		{ "cmy(80% 60% 40%)", 0x336699ff },
		{ "CMYK(66.67, 33.33, 0, 40)", 0x336699ff },
		{ "cmyk(0% 100% 100% 0% / 20%)", 0xff000033 },
		{ "device-cmyk(0.6667 33.33% 0 0.4 / 0.2)", 0x33669933 },
	};
	for (size_t i = 0; i < LENGTH(cases); i++) {
		float rgba[4];
		assert_true(color_parse(cases[i].text, rgba));
		uint32_t packed = 0;
		for (int j = 0; j < 4; j++) {
			packed = packed << 8 | (uint32_t)lroundf(rgba[j] * 255);
		}
		assert_int_equal(packed, cases[i].rgba);
	}
}

static void anything_else_is_refused(void **state) {
	static const char *const cases[] = { "", "#", "#12", "#12345", "#ggg", "# 123", "#123456789", "reds",
		"red blue", "rgb(", "rgb(1 2)", "rgb(1 2 3", "rgb(1, 2 3)", "rgb(1 2 3 4)", "rgb(1,2,3/4)",
		"rgb(1 2 3) x", "rgb(nan 0 0)", "rgb(inf 0 0)", "rgb(0x10 0 0)", "rgb(1e999 0 0)", "rgb(1px 0 0)",
		"hsl(10% 0 0)", "rgb(1 2 3 /)", "cmyk(1 2 3)", "cmyk(1, 2, 3 4)", "cmy(1 2 3 4)" };
	for (size_t i = 0; i < LENGTH(cases); i++) {
		float rgba[4];
		if (color_parse(cases[i], rgba)) {
			fail_msg("took %s", cases[i]);
		}
	}
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_spelling_is_read),
		cmocka_unit_test(anything_else_is_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
