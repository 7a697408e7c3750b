// Touch, pointer and key events from every input device of the seat, including those plugged in later.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <systemd/sd-event.h>

#include "base/error.h"

struct input;

enum input_type {
	INPUT_TOUCH_DOWN,
	INPUT_TOUCH_MOVE,
	INPUT_TOUCH_UP,
	INPUT_TOUCH_CANCEL,
	INPUT_POINTER_MOVE,
	INPUT_POINTER_BUTTON,
	INPUT_POINTER_SCROLL,
	INPUT_KEY,
};

struct input_report {
	enum input_type type;
	uint64_t time_ns; // on the clock of clock_now_ns()
	double x, y; // every touch and pointer event: in pixels, with 0 <= x < width and 0 <= y < height
	int slot; // touch: tells apart the fingers that are down, across all devices
	uint32_t code; // button or key: as in linux/input-event-codes.h
	const char *name; // button or key: "BTN_LEFT", "KEY_A" and so on, or "" if it has none; static
	bool pressed; // button or key
	double scroll_x, scroll_y; // positive is right and down; a click of a wheel is usually 15
};

// Called from the loop. It may not destroy the input.
typedef void input_handler(void *context, const struct input_report *event);

// `width` and `height` are the output's. Having no devices is not an error. Returns NULL with `error` set.
struct input *input_create(
	sd_event *loop, int width, int height, input_handler *handler, void *context, struct error *error);
// Takes NULL.
void input_destroy(struct input *input);

void input_resize(struct input *input, int width, int height);
