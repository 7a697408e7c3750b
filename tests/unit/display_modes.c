// Modes as the configuration spells them, and the choice among those of a screen.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "base/util.h"
#include "display/modes.h"

static drmModeModeInfo listed[] = {
	{ 297000, 3840, .htotal = 4400, .vdisplay = 2160, .vtotal = 2250 },
	{ 148500, 1920, .htotal = 2200, .vdisplay = 1080, .vtotal = 1125, .type = DRM_MODE_TYPE_PREFERRED },
	{ 148352, 1920, .htotal = 2200, .vdisplay = 1080, .vtotal = 1125 },
	{ 74250, 1280, .htotal = 1650, .vdisplay = 720, .vtotal = 750 },
};
static const drmModeConnector television = { .modes = listed, .count_modes = LENGTH(listed) };
static const drmModeConnector mute_panel;

static drmModeModeInfo choose(const drmModeConnector *connector, const char *text) {
	struct display_mode wanted = { 0 };
	struct error error;
	assert_true(!text || display_mode_parse(&wanted, text, &error));
	return mode_choose(connector, &wanted);
}

static void the_nearest_listed_rate_is_chosen(void **state) {
	assert_int_equal(choose(&television, NULL).clock, 148500);
	assert_int_equal(choose(&television, "1920x1080@60").clock, 148500);
	assert_int_equal(choose(&television, "1920x1080@59.94Hz").clock, 148352);
	assert_int_equal(choose(&television, "3840x2160").clock, 297000);
}

static void an_unlisted_mode_gets_standard_timings(void **state) {
	assert_int_equal(choose(&mute_panel, "1920x1080@50").htotal, 2640);
	drmModeModeInfo mode = choose(&mute_panel, "1920x1200");
	const drmModeModeInfo reduced = { 154000, 1920, 1968, 2000, 2080, 0, 1200, 1203, 1209, 1235,
		.flags = DRM_MODE_FLAG_PHSYNC | DRM_MODE_FLAG_NVSYNC };
	assert_true(mode_timings_equal(&mode, &reduced));
	assert_false(mode_is_a_guess(&mode));
	mode = choose(&mute_panel, NULL);
	assert_int_equal(mode.hdisplay, 1024);
	assert_true(mode_is_a_guess(&mode));
}

static void falling_back_goes_through_ever_lighter_modes(void **state) {
	for (size_t i = 0; i + 1 < LENGTH(listed); i++) {
		assert_ptr_equal(mode_fall_back(&television, &listed[i]), &listed[i + 1]);
	}
	assert_null(mode_fall_back(&television, &listed[LENGTH(listed) - 1]));
}

static void a_modeline_may_be_pasted_from_cvt(void **state) {
	struct display_mode mode;
	struct error error;
	assert_true(display_modeline_parse(&mode,
		"Modeline \"1024x600_60.00\"   49.00  1024 1072 1168 1312  600 603 613 624 -hsync +VSync", &error));
	const struct display_mode expected = { 1024, 600, 0, 49000, 1072, 1168, 1312, 603, 613, 624,
		DRM_MODE_FLAG_NHSYNC | DRM_MODE_FLAG_PVSYNC };
	assert_memory_equal(&mode, &expected, sizeof(mode));
}

static void bad_modes_are_refused(void **state) {
	static const char *const modes[] = { "", "640", "0x480", "640x480@", "640x480@nan", "640x480@60x" };
	static const char *const modelines[] = { "", "nan 1 2 3 4 1 2 3 4", "9 1 2 3 4 1 2 3",
		"9 2 1 3 4 1 2 3 4", "9 1 2 3 4 1 2 3 70000", "9 1 2 3 4 1 2 3 4 +csync" };
	struct display_mode mode = { 0 };
	struct error error;
	for (size_t i = 0; i < LENGTH(modes); i++) {
		assert_false(display_mode_parse(&mode, modes[i], &error));
	}
	for (size_t i = 0; i < LENGTH(modelines); i++) {
		assert_false(display_modeline_parse(&mode, modelines[i], &error));
	}
	assert_non_null(strstr(error.message, "not \"+csync\""));
	assert_int_equal(mode.width, 0);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_nearest_listed_rate_is_chosen),
		cmocka_unit_test(an_unlisted_mode_gets_standard_timings),
		cmocka_unit_test(falling_back_goes_through_ever_lighter_modes),
		cmocka_unit_test(a_modeline_may_be_pasted_from_cvt),
		cmocka_unit_test(bad_modes_are_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
