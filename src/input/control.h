// A device that is read through libevdev: a gamepad, a joystick, arcade buttons or a rotary encoder.
#pragma once

#include "input/input.h"

// Which of a device's events are not read by libinput.
enum control_share { CONTROL_ALL, CONTROL_ALL_BUT_KEYS, CONTROL_DIALS };

// Returns NULL if it cannot be opened, or has no such events.
struct control *control_create(
	sd_event *loop, struct input *input, const char *path, enum control_share share);
// Takes NULL.
void control_destroy(struct control *control);

const char *control_name(const struct control *control);
// For one that was unplugged.
void control_release_buttons(struct control *control);
