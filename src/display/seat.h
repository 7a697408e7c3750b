// Access to the seat's devices: through libseat when a seat manager runs, and otherwise directly.
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

#include "base/error.h"

struct seat;

// Each includes those before it.
enum seat_claim {
	SEAT_NOTHING,
	SEAT_SCREENS, // no desktop has them
	SEAT_KEYBOARDS, // the console is deaf, so no shell has a right to what is typed
};

// Called from the loop when seat_is_active() has changed. If the seat is taken away, close every device
// before returning.
typedef void seat_handler(void *context);

// Returns NULL with `error` set.
struct seat *seat_create(sd_event *loop, seat_handler *handler, void *context, struct error *error);
void seat_claim(struct seat *seat, enum seat_claim claim);

// The rest take NULL, which is always active and opens devices directly.

void seat_destroy(struct seat *seat);
bool seat_is_active(const struct seat *seat);
// A seat manager looks after the console too.
bool seat_is_managed(const struct seat *seat);
// A seat from a manager owns everything.
bool seat_owns(const struct seat *seat, enum seat_claim claim);
// Returns a descriptor that is read-write, non-blocking and close-on-exec; or a negative errno. A seat
// manager may give the same open file for the same path, so open each device once.
int seat_open_device(struct seat *seat, const char *path);
void seat_close_device(struct seat *seat, int fd);
