// Where touches and the pointer land among several outputs, and which kinds of input get through.
#include <math.h>

#include "base/util.h"
#include "input/input.h"
#include "support/check.h"

enum { TOUCH = 1 << INPUT_KIND_TOUCH, POINTER = 1 << INPUT_KIND_POINTER };

static struct {
	sd_event *loop;
	struct input *input;
	struct input_report last;
	int count;
} the;

static void hear(void *context, const struct input_report *report) {
	the.last = *report;
	the.count++;
}

static int setup(void **state) {
	struct error error;
	assert_true(sd_event_new(&the.loop) >= 0);
	the.input = input_create(the.loop, &(struct input_settings){ 0 }, hear, NULL, &error);
	the.count = 0;
	return !the.input;
}

static int teardown(void **state) {
	input_destroy(the.input);
	sd_event_unref(the.loop);
	return 0;
}

static struct raster_target showing(int x, int y, int width, int height) {
	return (struct raster_target){ .surface = { .width = width, .height = height },
		.rect = { x, y, width, height } };
}

static struct input_device device_of(unsigned kinds, const char *name) {
	return (struct input_device){ name, "/dev/input/event3", "usb-0:1.2:1.0", "", kinds,
		.calibration = { 1, 0, 0, 0, 1, 0 } };
}

static void configure(struct touch_settings *touch, size_t count) {
	struct error error;
	assert_true(
		input_configure(the.input, &(struct input_settings){ .touch = touch, .touch_count = count }, &error));
}

static void assert_at(struct input_report report, int x, int y) {
	assert_int_equal(floor(report.x), x);
	assert_int_equal(floor(report.y), y);
}

static struct input_report placed(struct input_device device, double x, double y) {
	struct input_report report;
	assert_true(input_place(the.input, &device, &report, x, y));
	return report;
}

static void row_16_corners_follow_the_rotation(void **state) {
	static const int top_left[][2] = { { 10, 20 }, { 10, 219 }, { 209, 119 }, { 109, 20 } };
	static const int top_right[][2] = { { 209, 20 }, { 10, 20 }, { 10, 119 }, { 109, 219 } };
	for (int turns = 0; turns < 4; turns++) {
		struct input_output output = { "DSI-1", showing(10, 20, 200, 100) };
		output.target.rotation = turns;
		output.target.rect = turns % 2 ? (struct raster_rect){ 10, 20, 100, 200 } : output.target.rect;
		input_set_outputs(the.input, &output, 1);
		for (unsigned kinds = TOUCH; kinds <= POINTER; kinds *= 2) {
			assert_at(placed(device_of(kinds, "a"), 0, 0), top_left[turns][0], top_left[turns][1]);
			assert_at(placed(device_of(kinds, "a"), 1, 0), top_right[turns][0], top_right[turns][1]);
		}
	}
}

static void a_touch_on_a_scaled_mirror_lands_on_what_it_shows(void **state) {
	struct input_output mirror = { "DP-1", showing(0, 0, 400, 200) };
	mirror.target.surface = (struct raster_surface){ .width = 100, .height = 100 };
	input_set_outputs(the.input, &mirror, 1);
	assert_at(placed(device_of(TOUCH, "a"), 0.25, 0.375), 100, 50);
	assert_at(placed(device_of(TOUCH, "a"), 0.5, 0.9), 200, 199);
}

static void set_row_of_three(void) {
	const struct input_output outputs[] = { { "HDMI-A-1", showing(0, 0, 100, 100) },
		{ "DSI-1", showing(100, 0, 100, 100) }, { "DP-1", showing(200, 0, 100, 100) } };
	input_set_outputs(the.input, outputs, LENGTH(outputs));
}

static void a_touchscreen_belongs_where_the_settings_or_udev_say(void **state) {
	set_row_of_three();
	struct input_device device = device_of(TOUCH, "ELAN [Touch]");
	assert_at(placed(device, 0, 0), 100, 0);
	device.output = "HDMI-A-1";
	assert_at(placed(device, 0, 0), 0, 0);
	char *const patterns[] = { "ELAN*", "ELAN [Touch]", "*:1.2:*", "/dev/input/event3" };
	for (size_t i = 0; i < LENGTH(patterns); i++) {
		configure(&(struct touch_settings){ "dp-1", .device = patterns[i] }, 1);
		assert_at(placed(device, 0, 0), 200, 0);
	}
	configure(&(struct touch_settings){ "DSI-1", .device = "another" }, 1);
	assert_at(placed(device_of(TOUCH, "a"), 0, 0), 0, 0);
}

static void a_touchscreen_whose_output_is_gone_presses_nothing_on_another(void **state) {
	set_row_of_three();
	configure(&(struct touch_settings){ "DP-2", .device = "a" }, 1);
	const struct input_device device = device_of(TOUCH, "a");
	assert_false(input_place(the.input, &device, &(struct input_report){ 0 }, 0, 0));
}

static void the_settings_calibrate_in_place_of_udev_and_before_the_rotation(void **state) {
	struct input_output output = { "DSI-1", showing(0, 0, 100, 100) };
	output.target.rotation = RASTER_ROTATE_180;
	input_set_outputs(the.input, &output, 1);
	struct input_device device = device_of(TOUCH, "a");
	device.calibration[2] = 0.25f;
	assert_at(placed(device, 0.25, 0.25), 50, 75);
	struct touch_settings touch[] = { { .is_calibrated = true, .calibration = { 0, 1, 0, 0.5f, 0, 0 } },
		{ "DSI-1", .is_calibrated = true, .calibration = { 2, 0, 0, 0, 2, 0 } } };
	configure(touch, 1);
	assert_at(placed(device, 0.5, 0.25), 75, 75);
	configure(touch, 2);
	assert_at(placed(device, 0.25, 0.75), 50, 0);
}

static void an_absolute_pointer_spans_all_outputs(void **state) {
	set_row_of_three();
	assert_at(placed(device_of(POINTER, "a"), 0.75, 0.5), 225, 50);
}

static void the_pointer_crosses_edges_and_gaps_and_stays_in_sight(void **state) {
	const struct input_output outputs[] = { { "A", showing(0, 0, 100, 100) },
		{ "B", showing(100, 0, 100, 50) }, { "C", showing(0, 500, 50, 100) } };
	input_set_outputs(the.input, outputs, LENGTH(outputs));
	static const int steps[][4] = { { 0, 0, 50, 50 }, { 45, 40, 95, 90 }, { 10, 0, 105, 49 },
		{ 50, 9, 155, 49 }, { 900, -900, 199, 0 }, { -180, 95, 19, 95 }, { 0, 10, 19, 500 },
		{ 40, 0, 49, 500 }, { 0, -1, 49, 99 } };
	for (size_t i = 0; i < LENGTH(steps); i++) {
		struct input_report move = { .type = INPUT_POINTER_MOVE };
		input_nudge(the.input, &move, steps[i][0], steps[i][1]);
		input_feed(the.input, move);
		assert_at(the.last, steps[i][2], steps[i][3]);
	}
	input_set_outputs(the.input, &outputs[1], 1);
	assert_true(input_cursor(the.input, &the.last.x, &the.last.y));
	assert_at(the.last, 100, 49);
}

static void row_21_a_device_sends_only_the_kinds_that_are_allowed(void **state) {
	static const struct input_report reports[INPUT_KIND_COUNT] = {
		[INPUT_KIND_TOUCH] = { .type = INPUT_TOUCH_DOWN },
		[INPUT_KIND_POINTER] = { .type = INPUT_POINTER_BUTTON, .code = BTN_LEFT },
		[INPUT_KIND_KEYBOARD] = { .type = INPUT_KEY, .code = KEY_A },
		[INPUT_KIND_CONTROL] = { .type = INPUT_KEY, .code = BTN_SOUTH },
	};
	for (int allowed = 0; allowed < INPUT_KIND_COUNT; allowed++) {
		const struct input_device device = { .kinds = 1U << allowed, .refused_kinds = ~(1U << allowed) };
		for (int kind = 0; kind < INPUT_KIND_COUNT; kind++) {
			the.count = 0;
			input_feed_from(the.input, &device, reports[kind]);
			assert_int_equal(the.count, kind == allowed);
		}
	}
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
	const struct CMUnitTest tests[] = {
		TEST(row_16_corners_follow_the_rotation),
		TEST(a_touch_on_a_scaled_mirror_lands_on_what_it_shows),
		TEST(a_touchscreen_belongs_where_the_settings_or_udev_say),
		TEST(a_touchscreen_whose_output_is_gone_presses_nothing_on_another),
		TEST(the_settings_calibrate_in_place_of_udev_and_before_the_rotation),
		TEST(an_absolute_pointer_spans_all_outputs),
		TEST(the_pointer_crosses_edges_and_gaps_and_stays_in_sight),
		TEST(row_21_a_device_sends_only_the_kinds_that_are_allowed),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
