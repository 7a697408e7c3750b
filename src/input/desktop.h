// The devices that a desktop would use, read through libinput: touchscreens, pointers and keyboards.
#pragma once

#include <libinput.h>

#include "input/input.h"

struct desktop {
	struct input *input;
	struct libinput *libinput;
	sd_event_source *source;
};

// After a failure it still needs finishing.
bool desktop_init(struct desktop *desktop, sd_event *loop, struct input *input, struct error *error);
// Closes its devices too, once their references have been dropped.
void desktop_finish(struct desktop *desktop);

// Returns a reference, or NULL for a device that libinput does not take.
struct libinput_device *desktop_add(struct desktop *desktop, const char *path);
// Cancels its touches, lets go of its keys, and drops the reference.
void desktop_remove(struct desktop *desktop, struct libinput_device *device);

// Whether its axes and buttons are taken as those of a pointer, a finger or a pen.
bool desktop_has_position(struct libinput_device *device);
