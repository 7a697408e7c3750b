// One thing that a person did with an input device.
#pragma once

#include <linux/input-event-codes.h>
#include <stdbool.h>
#include <stdint.h>

enum input_type {
	INPUT_TOUCH_DOWN,
	INPUT_TOUCH_MOVE,
	INPUT_TOUCH_UP,
	INPUT_TOUCH_CANCEL,
	INPUT_POINTER_MOVE,
	INPUT_POINTER_BUTTON,
	INPUT_POINTER_SCROLL,
	INPUT_POINTER_GONE, // a pointer was unplugged
	INPUT_KEY,
	INPUT_AXIS,
	INPUT_SCAN, // follows the keys that typed it
};

// Of fingers at once, from devices and again from clients. Further ones are ignored.
enum { INPUT_MAX_SLOTS = 128, INPUT_MAX_FINGERS = 2 * INPUT_MAX_SLOTS };

enum input_modifier { INPUT_SHIFT, INPUT_CONTROL, INPUT_ALT, INPUT_SUPER, INPUT_MODIFIER_COUNT };

// What a key means in the keyboard's layout.
struct input_meaning {
	char key[64]; // empty for a button
	char text[16];
	unsigned modifiers; // a bit for each that was held
};

// Its strings are borrowed.
struct input_report {
	enum input_type type;
	uint64_t time_ns; // on the clock of clock_now_ns()
	const char *device; // its name, for a key, an axis or a scan
	bool is_injected;
	const void *client; // touch: whose leaving cancels it, or NULL
	double x, y; // in pixels of the page, on some output; NaN is fed for "where it was"
	int slot; // touch: tells apart the fingers that are down, across all devices
	uint32_t code; // button, key or axis: as in linux/input-event-codes.h
	const char *name; // of the code, such as "KEY_A", or ""
	bool pressed; // button or key
	bool is_wheel; // the scroll comes in clicks, usually of 15, rather than from fingers
	double scroll_x, scroll_y; // positive is right and down
	double value; // axis
	struct input_meaning meaning; // key
	const char *text; // scan
};

// Called from the loop.
typedef void input_handler(void *context, const struct input_report *report);

static inline bool input_is_touch(const struct input_report *report) {
	return report->type <= INPUT_TOUCH_CANCEL;
}

// Whether it has a position.
static inline bool input_is_placed(const struct input_report *report) {
	return report->type <= INPUT_POINTER_GONE;
}

// Below INPUT_MAX_FINGERS.
static inline int input_finger(const struct input_report *touch) {
	return touch->slot + (touch->is_injected ? INPUT_MAX_SLOTS : 0);
}

// Whether a code of EV_KEY is one of those named BTN_, which no keyboard layout knows.
static inline bool input_is_button(uint32_t code) {
	return (code >= BTN_MISC && code < KEY_OK) || (code >= BTN_DPAD_UP && code <= BTN_DPAD_RIGHT) ||
		code >= BTN_TRIGGER_HAPPY;
}
