// The listening socket: ours, or the one that systemd passed.
#pragma once

#include <systemd/sd-event.h>

#include "base/error.h"

// Takes over `fd`, which is non-blocking.
typedef void listener_handler(void *context, int fd);

// Replaces a socket that nobody listens on, and nothing else. Changes the umask for a moment, so it is
// called before any thread starts.
struct listener *listener_create(
	sd_event *loop, const char *path, listener_handler *handler, void *context, struct error *error);
// Removes the socket file, if it is the one that we made.
void listener_destroy(struct listener *listener);

// For people to read.
const char *listener_name(const struct listener *listener);
