// Access to the seat's devices: through libseat when a seat manager runs, and otherwise directly.
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

#include "base/error.h"

struct session;

// Called from the loop. When the seat is taken away, close every device before returning.
typedef void session_handler(void *context, bool is_active);

// Hides the console and turns its keyboard off, or has the seat manager do so. Returns NULL with `error` set.
struct session *session_create(sd_event *loop, session_handler *handler, void *context, struct error *error);

// The rest take NULL, which is always active and opens devices directly.

void session_destroy(struct session *session);
bool session_is_active(const struct session *session);
// Returns a descriptor that is read-write, non-blocking and close-on-exec; or a negative errno. A seat
// manager may give the same open file for the same path, so open each device once.
int session_open_device(struct session *session, const char *path);
void session_close_device(struct session *session, int fd);
