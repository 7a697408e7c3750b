// A screen with two buffers: acquire the back one, draw into it, present it, and hear that it is shown.
//
// Calls and callbacks belong to the event loop's thread. Between acquire and present (or release), any
// thread may write the surface. Nothing may read it: video memory is often uncached.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <systemd/sd-event.h>

#include "base/error.h"
#include "raster/raster.h"

struct display;

struct display_output {
	const char *backend; // "headless", "atomic" or "legacy"
	char name[32]; // of the connector, such as "HDMI-A-1"; or "headless"
	int width, height;
	uint64_t refresh_ns;
	enum raster_format format;
	enum raster_rotation panel_rotation; // that makes the picture upright, from `panel orientation`
};

// Times are on the clock of clock_now_ns().
struct display_frame {
	struct raster_surface surface; // take the size from here, each frame: an output may change
	uint64_t due_ns; // when it will be shown if it is drawn in time: the moment to animate to
	unsigned age; // it holds the frame that was presented this many frames before it; 0 if it holds none
};

enum { DISPLAY_MAX_DAMAGE = 32 };

struct display_flip {
	uint64_t time_ns;
	uint64_t refresh_ns;
	// How many refreshes late the frame was. A frame acquired inside shown() is due at the very next one;
	// any other is allowed one whole period for drawing, so that idle time never counts.
	uint32_t missed_vblanks;
};

// Both are required, and are called from the loop, never from inside a display_ function.
struct display_listener {
	// The presented frame is on screen, and the next can be acquired.
	void (*shown)(void *context, const struct display_flip *flip);
	// The output is gone, and a presented frame will not be shown. The display is freed after this returns;
	// but an acquired frame keeps it, and its successor waiting, until it is presented or released.
	void (*lost)(void *context, const struct error *why);
	void *context;
};

void display_listen(struct display *display, const struct display_listener *listener);
const struct display_output *display_output(const struct display *display);

// The back buffer is free at first, and after each shown() or display_release(). Returns false otherwise.
bool display_acquire(struct display *display, struct display_frame *frame);
// Ends in one call of shown() or lost(). The frame differs from the one before only inside `changes`, of
// which there are up to DISPLAY_MAX_DAMAGE; or anywhere, if that is NULL.
void display_present(struct display *display, const struct raster_rect *changes, size_t count);
// Hands the acquired buffer back without showing it, and with no whole frame in it.
void display_release(struct display *display);

// Turns the signal off or on, in any state. While it is off, frames are taken and "shown" by a timer, and the
// last of them is what appears on waking. A failure ends in lost().
void display_set_power(struct display *display, bool is_on);
// From 0 to 1, or negative if the output has no backlight. A headless one pretends to have one.
double display_backlight(const struct display *display);
bool display_set_backlight(struct display *display, double level, struct error *error);
