// All the outputs. Watches udev and the seat, keeps the console, and makes a display of each screen.
//
// A display never changes. For a new mode, card or setting it is lost, and another of the same name is added.
#pragma once

#include "display/display.h"
#include "display/seat.h"
#include "display/settings.h"

struct displays;

// All are called from the loop, never from inside a display_ or displays_ function.
struct displays_listener {
	// It is on, and black. Call display_listen() before returning.
	void (*added)(void *context, struct display *display);
	// Optional. displays_problem() or displays_are_stuck() may have changed, or the first search is over.
	void (*status_changed)(void *context);
	// Optional. The seat was taken away (close the input devices) or given (open them), or has come to own
	// the keyboards.
	void (*seat_changed)(void *context);
	void *context;
};

// Having no display is not an error. The first search runs in the loop's first turn, before any client is
// heard. RASTERD_KMS=legacy in the environment turns atomic modesetting off. Copies `config` and `listener`.
// Returns NULL with `error` set.
struct displays *displays_create(sd_event *loop, const struct displays_config *config,
	const struct displays_listener *listener, struct error *error);
// Frees every display, calling no listener, and gives the console back. No thread may be drawing. Takes NULL.
void displays_destroy(struct displays *displays);

// Only the outputs whose settings changed are lost and added again.
void displays_configure(struct displays *displays, const struct displays_config *config);

// Why there is no picture, or none on some screen, and what to do about it. NULL if all is well.
const char *displays_problem(const struct displays *displays);
// A screen is there, yet rebuilding its output does not bring the picture back. The watchdog is to starve.
// Waiting for a screen, a card, DRM master or the seat is healthy.
bool displays_are_stuck(const struct displays *displays);

// For opening input devices. NULL when headless, which the seat_ functions take.
struct seat *displays_seat(const struct displays *displays);
