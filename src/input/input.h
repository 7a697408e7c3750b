// The one path that all input takes, from devices or from clients. It keeps what outlasts a report: where
// the fingers and the pointer are, the keyboard's state, and a scanner's burst.
#pragma once

#include <systemd/sd-event.h>

#include "base/error.h"
#include "input/outputs.h"
#include "input/report.h"

// Returns NULL with `error` set. The handler may not destroy it.
struct input *input_create(sd_event *loop, const struct input_settings *settings, input_handler *handler,
	void *context, struct error *error);
// Takes NULL.
void input_destroy(struct input *input);

// If the keyboard's layout cannot be loaded, it fails and keeps the old one, but takes the other settings.
bool input_configure(struct input *input, const struct input_settings *settings, struct error *error);
const struct input_settings *input_settings(const struct input *input);

// Copies them. The last to go is remembered, since a display that sleeps may seem to be unplugged.
void input_set_outputs(struct input *input, const struct input_output *outputs, size_t count);

// These two place a report. Nothing else turns a device's coordinates into the page's.
// From shares of the device's width and height. Returns false if its output is not there.
bool input_place(const struct input *input, const struct input_device *device, struct input_report *report,
	double x, double y);
// From where the pointer is, in pixels.
void input_nudge(const struct input *input, struct input_report *report, double dx, double dy);

// Completes the report, and hands it to the handler.
void input_feed(struct input *input, struct input_report report);
// The same, unless its kind is refused.
void input_feed_from(struct input *input, const struct input_device *device, struct input_report report);
// Cancels the fingers whose last report names this client.
void input_forget_client(struct input *input, const void *client);
// Feeds the keys that type some UTF-8 text, with the time and device of `model`.
void input_type_text(struct input *input, struct input_report model, const char *text);
// A pointer was plugged in, or unplugged.
void input_count_pointer(struct input *input, bool is_added);

// Whether a cursor should show, and where.
bool input_cursor(const struct input *input, double *x, double *y);
