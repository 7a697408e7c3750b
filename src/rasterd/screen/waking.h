// Keeps the input that wakes a blanked screen from doing anything else, to the end of its gesture.
#pragma once

#include <stddef.h>

#include "input/report.h"

// Zeroed swallows nothing.
struct waking {
	bool fingers[INPUT_MAX_FINGERS], buttons[KEY_CNT], keys[KEY_CNT]; // that are held, and were swallowed
	size_t finger_count, button_count;
	uint64_t time_ns; // of the last waking
};

enum waking_verdict {
	WAKING_PASS,
	WAKING_SWALLOW,
	WAKING_WAKE, // and swallow
};

enum waking_verdict waking_judge(struct waking *waking, const struct input_report *report, bool is_blanked);
