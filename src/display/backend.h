// What a back end provides, and what the shared part (the buffers' states and the pacing) does for it.
#pragma once

#include "display/backlight.h"
#include "display/display.h"

enum { DISPLAY_BUFFERS = 2, DISPLAY_DEFAULT_REFRESH_NS = 1000000000 / 60 };

// With no rectangles, it is the whole screen.
struct display_damage {
	size_t count;
	struct raster_rect rects[DISPLAY_BUFFERS * DISPLAY_MAX_DAMAGE];
};

struct display_backend {
	// Leads to one of display_flipped(), display_flip_at_next_tick() and display_lose().
	void (*present)(struct display *display, int buffer, const struct display_damage *damage);
	// These two are optional, and are not called once the display is lost.
	void (*set_power)(struct display *display);
	void (*stop)(struct display *display); // as it is lost
	// Ends with display_finish(), and frees the display.
	void (*destroy)(struct display *display);
};

enum display_state { DISPLAY_FREE, DISPLAY_ACQUIRED, DISPLAY_PRESENTED, DISPLAY_LOST };

// The first member of each back end's own struct.
struct display {
	// Filled in by the back end. Buffer 0 is on screen at first.
	struct display_output output;
	struct raster_surface surfaces[DISPLAY_BUFFERS];
	struct backlight backlight;

	// For its owner, whose timer is set off when it first shows a frame, is lost, or can be destroyed.
	sd_event_source *owner;
	bool has_shown;
	bool is_lent; // a buffer is acquired, even if the display has been lost since
	struct error why_lost;

	const struct display_backend *backend;
	struct display_listener listener;
	sd_event_source *tick;
	enum display_state state;
	bool is_off;
	int back;
	bool holds_frame[DISPLAY_BUFFERS];
	struct display_changes {
		bool are_known;
		size_t count;
		struct raster_rect rects[DISPLAY_MAX_DAMAGE];
	} changes[DISPLAY_BUFFERS]; // that each buffer's frame made to the one before
	bool inside_shown;
	uint64_t flip_ns; // of the last frame, or of the next once it waits for the tick
	uint64_t deadline_ns; // the refresh after which the acquired frame counts as late
};

// The display is zeroed before, and can be destroyed after, even on failure.
bool display_init(
	struct display *display, const struct display_backend *backend, sd_event *loop, struct error *error);
void display_finish(struct display *display);
// No thread may still be drawing. Takes NULL.
void display_destroy(struct display *display);

// These two call the listener, so they may not be called from present().
void display_flipped(struct display *display, uint64_t time_ns);
void display_lose(struct display *display, const struct error *why);
// For an output with no vblank to wait for.
void display_flip_at_next_tick(struct display *display);

// A one-shot timer that is off until it is set.
bool display_timer_create(sd_event *loop, sd_event_source **timer, sd_event_time_handler_t handler,
	void *context, struct error *error);
void display_timer_set(sd_event_source *timer, uint64_t time_ns);
