// What udev knows of an input device.
#pragma once

#include <libudev.h>

#include "input/settings.h"

// The strings belong to udev's node. Those that udev lacks are empty.
struct input_device {
	const char *name;
	const char *path; // such as /dev/input/event3
	const char *port; // ID_PATH, which stays the same from boot to boot
	const char *output; // WL_OUTPUT
	unsigned kinds; // a bit for each enum input_kind that it is
	unsigned refused_kinds; // whose events go nowhere, whatever it claims to be
	bool is_built_in; // such as a power button, which nobody can have plugged in
	float calibration[6];
};

// Returns false for a node that is no input device of our seat.
bool input_device_describe(struct input_device *device, struct udev_device *node, unsigned refused_kinds);

static inline bool input_device_is(const struct input_device *device, enum input_kind kind) {
	return device->kinds & 1U << kind;
}

static inline bool input_device_may_send(const struct input_device *device, enum input_kind kind) {
	return !(device->refused_kinds & 1U << kind);
}

static inline bool input_device_is_refused(const struct input_device *device) {
	return (device->kinds & ~device->refused_kinds) == 0;
}

// Visits the nodes that udev has looked at. It will announce the others, as if they were plugged in.
void input_nodes_visit(
	struct udev *udev, void (*visit)(void *context, struct udev_device *node), void *context);
