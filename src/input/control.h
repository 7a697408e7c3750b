// A device that is read through libevdev: a keyboard, a gamepad, arcade buttons or a rotary encoder.
#pragma once

#include "input/input.h"

// Which of a device's events are not read by libinput.
enum control_share { CONTROL_ALL, CONTROL_DIALS };

// Borrows the device and its descriptor. Returns NULL if it cannot be read, or has no such events.
struct control *control_create(
	sd_event *loop, struct input *input, const struct input_device *device, int fd, enum control_share share);
// Takes NULL.
void control_destroy(struct control *control);

// For one that is no longer read.
void control_release_buttons(struct control *control);
