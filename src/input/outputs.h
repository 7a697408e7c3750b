// The outputs as input sees them: where the pointer can go, and which one a touchscreen lies on.
#pragma once

#include "input/device.h"
#include "raster/raster.h"

enum { INPUT_MAX_OUTPUTS = 32 };

struct input_output {
	char name[32];
	struct raster_target target; // only its sizes, rotation and rectangle count
};

struct input_outputs {
	struct input_output items[INPUT_MAX_OUTPUTS];
	size_t count;
};

// On the page that the outputs show parts of.
struct input_point {
	double x, y;
};

// The nearest point that an output shows.
struct input_point outputs_confine(const struct input_outputs *outputs, struct input_point point);
// Where a pointer ends up. It jumps any gap between two outputs.
struct input_point outputs_move(
	const struct input_outputs *outputs, struct input_point from, double dx, double dy);
// From shares of a device's width and height. Returns false if its output is not there.
bool outputs_locate(const struct input_outputs *outputs, const struct input_settings *settings,
	const struct input_device *device, struct input_point *point);
