// The input devices of seat0, and those plugged in later. Each is offered to libinput, and libevdev reads
// what that leaves out.
#pragma once

#include "input/input.h"

struct seat;

// Having no devices is not an error. With no seat they are opened directly. Returns NULL with `error` set.
struct devices *devices_create(sd_event *loop, struct input *input, struct seat *seat, struct error *error);
// Follows a change in seat_owns_keyboards().
void devices_grab(struct devices *devices);

// These take NULL.

// Cancels touches and lets go of keys, so the input's handler is still called.
void devices_destroy(struct devices *devices);
// Follows input_configure(), and tries again those that could not be opened.
void devices_reopen(struct devices *devices);
