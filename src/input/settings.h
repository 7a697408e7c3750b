// What the configuration says about input.
#pragma once

#include "input/keyboard.h"

enum input_kind {
	INPUT_KIND_TOUCH,
	INPUT_KIND_POINTER, // mice and touchpads
	INPUT_KIND_KEYBOARD, // and whatever types like one, such as a barcode scanner
	INPUT_KIND_CONTROL, // gamepads, joysticks, arcade buttons and rotary encoders
	INPUT_KIND_COUNT,
};

enum { INPUT_ALL_KINDS = (1 << INPUT_KIND_COUNT) - 1 };

#define INPUT_KIND_NAMES "touch", "pointer", "keyboard", "control"

// What is said of one output's touchscreen.
struct touch_settings {
	char *output; // the connector's name; NULL for every output that has no settings of its own
	char *device; // a pattern for its name, its path or its udev ID_PATH; or NULL
	bool is_calibrated;
	float calibration[6]; // as libinput's: the first two rows of a matrix
};

// Zeroed is the default. Whoever is given one borrows what it points to, until it is given another.
struct input_settings {
	struct keyboard_layout keyboard;
	unsigned refused_kinds; // a bit for each enum input_kind
	struct touch_settings *touch;
	size_t touch_count;
};
