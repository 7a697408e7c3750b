#include "rasterd/screen/waking.h"

// The fingers of one hand land within this. After it, a finger that is stuck locks nobody out.
enum { SAME_GESTURE_NS = 1000000000 };

static bool can_be_held(const struct input_report *report) {
	return input_is_touch(report) || report->type == INPUT_POINTER_BUTTON || report->type == INPUT_KEY;
}

static bool *find_hold(struct waking *waking, const struct input_report *report) {
	if (input_is_touch(report)) {
		return &waking->fingers[input_finger(report)];
	}
	return &(report->type == INPUT_KEY ? waking->keys : waking->buttons)[report->code % KEY_CNT];
}

static void set_hold(struct waking *waking, const struct input_report *report, bool is_held) {
	bool *hold = find_hold(waking, report);
	if (*hold != is_held && input_is_placed(report)) {
		size_t *count = input_is_touch(report) ? &waking->finger_count : &waking->button_count;
		*count = is_held ? *count + 1 : *count - 1;
	}
	*hold = is_held;
}

static bool joins_gesture(const struct waking *waking, const struct input_report *report) {
	if (input_is_touch(report)) {
		return waking->finger_count > 0 && report->time_ns < waking->time_ns + SAME_GESTURE_NS;
	}
	return input_is_placed(report) && waking->button_count > 0;
}

enum waking_verdict waking_judge(struct waking *waking, const struct input_report *report, bool is_blanked) {
	const bool begins = input_is_touch(report) ? report->type == INPUT_TOUCH_DOWN : report->pressed;
	// What follows a press goes the way that the press went.
	if (can_be_held(report) && !begins) {
		const bool is_swallowed = *find_hold(waking, report);
		set_hold(waking, report, is_swallowed && report->type == INPUT_TOUCH_MOVE);
		return is_swallowed ? WAKING_SWALLOW : WAKING_PASS;
	}
	// A code that is scanned is not aimed at the picture.
	if (report->type == INPUT_SCAN || report->type == INPUT_POINTER_GONE) {
		return WAKING_PASS;
	}
	const bool is_swallowed = is_blanked || joins_gesture(waking, report);
	if (can_be_held(report)) {
		set_hold(waking, report, is_swallowed);
	}
	if (is_blanked) {
		waking->time_ns = report->time_ns;
		return WAKING_WAKE;
	}
	return is_swallowed ? WAKING_SWALLOW : WAKING_PASS;
}
