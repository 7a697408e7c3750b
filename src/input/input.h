// The one path that all input takes, from devices or from clients. It keeps what outlasts a report: where
// the fingers and the pointer are, the keyboard's state, and a scanner's burst.
#pragma once

#include <systemd/sd-event.h>

#include "base/error.h"
#include "input/keyboard.h"
#include "input/report.h"

// Returns NULL with `error` set. It borrows the layout's strings. The handler may not destroy it.
struct input *input_create(sd_event *loop, struct keyboard_layout layout, input_handler *handler,
	void *context, struct error *error);
// Takes NULL.
void input_destroy(struct input *input);

// To the output's size.
void input_resize(struct input *input, int width, int height);

// How a device says where it is.
enum input_frame {
	INPUT_ABSOLUTE, // as shares of its width and height
	INPUT_RELATIVE, // in pixels from where the pointer is
};

// Places a report. Nothing else turns a device's coordinates into the page's.
void input_place(
	const struct input *input, struct input_report *report, enum input_frame frame, double x, double y);

// Completes the report, and hands it to the handler.
void input_feed(struct input *input, struct input_report report);
// Feeds the keys that type some UTF-8 text, with the time and device of `model`.
void input_type_text(struct input *input, struct input_report model, const char *text);
// A pointer was plugged in, or unplugged.
void input_count_pointer(struct input *input, bool is_added);

// Whether a cursor should show, and where.
bool input_cursor(const struct input *input, double *x, double *y);
