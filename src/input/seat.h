// The input devices of seat0, and those plugged in later. Each is offered to libinput, and libevdev reads
// what that leaves out.
#pragma once

#include "input/input.h"

// Having no devices is not an error. Returns NULL with `error` set.
struct seat *seat_create(sd_event *loop, struct input *input, struct error *error);
// Takes NULL.
void seat_destroy(struct seat *seat);
