// Access to the seat's devices: through libseat when a seat manager runs, and otherwise directly.
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

#include "base/error.h"

struct seat;

// Called from the loop when seat_is_active() has changed. If the seat is taken away, close every device
// before returning.
typedef void seat_handler(void *context);

// Returns NULL with `error` set.
struct seat *seat_create(sd_event *loop, seat_handler *handler, void *context, struct error *error);
// For when the console has been made deaf.
void seat_claim_keyboards(struct seat *seat);

// The rest take NULL, which is always active and opens devices directly.

void seat_destroy(struct seat *seat);
bool seat_is_active(const struct seat *seat);
// A seat manager looks after the console too.
bool seat_is_managed(const struct seat *seat);
// Whether no desktop and no shell has a right to what is typed.
bool seat_owns_keyboards(const struct seat *seat);
// Returns a descriptor that is read-write, non-blocking and close-on-exec; or a negative errno. A seat
// manager may give the same open file for the same path, so open each device once.
int seat_open_device(struct seat *seat, const char *path);
void seat_close_device(struct seat *seat, int fd);
