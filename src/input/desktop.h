// The devices that have a position, read through libinput: touchscreens and pointers, with any keys.
#pragma once

#include <libinput.h>

#include "input/input.h"

struct desktop {
	struct input *input;
	struct libinput *libinput;
	sd_event_source *source;
	const char *offered_path; // while a device is added
	int offered_fd;
};

// After a failure it still needs finishing.
bool desktop_init(struct desktop *desktop, sd_event *loop, struct input *input, struct error *error);
// Lets go of its devices too, once their references have been dropped.
void desktop_finish(struct desktop *desktop);

// Borrows the device, whose calibration it fills in, and its descriptor. Returns a reference, or NULL if its
// axes and buttons are not those of a pointer, a finger or a pen.
struct libinput_device *desktop_add(struct desktop *desktop, struct input_device *origin, int fd);
// Cancels its touches, lets go of its keys, and drops the reference.
void desktop_remove(struct desktop *desktop, struct libinput_device *device);
