// JSON-RPC on the daemon's connections: requests become transactions, and what happens becomes events.
//
// Everything here belongs to the event loop's thread.
#pragma once

#include <systemd/sd-event.h>

#include "display/display.h"
#include "frame/frame.h"
#include "gesture/gestures.h"
#include "input/input.h"

struct frame;
struct scene;

struct output_status {
	const char *name, *backend;
	int width, height; // as a viewer sees it
	uint64_t refresh_ns;
	const struct raster_target *target; // for its rotation, format and part of the desktop
	int brightness; // in percent, or -1 with no backlight
};

// What it points to lasts until the loop goes on.
struct screen_status {
	const struct output_status *outputs;
	size_t output_count;
	const struct output_status *output; // the first, or NULL with no display
	const char *problem; // why some screen has no picture, or NULL
	const char *not_shown; // why nothing is drawn: "no display" or "blanked"; or NULL
	bool is_blanked;
	const char *isa;
	int threads;
	uint64_t frames, missed_vblanks, cancelled_frames, tiles_drawn;
	double mean_ms, p50_ms, p99_ms, max_ms;
};

enum screen_power { SCREEN_AWAKE, SCREEN_OFF, SCREEN_BLACK, SCREEN_BLANK_AS_CONFIGURED };

typedef json_t *frame_question(struct frame *frame, const json_t *params);

// What the protocol asks of whoever draws. None of these calls back before it returns.
struct protocol_screen {
	// A transaction was committed; `replaced` if it set or removed a whole scene. Returns why it will not be
	// shown, or NULL.
	const char *(*changed)(void *context, bool replaced);
	// Ends in protocol_picture_taken(), and is not called again until then. NULL is the whole desktop.
	void (*take_picture)(void *context, const char *output);
	void (*describe)(void *context, struct screen_status *status);
	void *context;
	// Ends in a protocol_lend_frame() with this ticket or a later one. It may be called again before that.
	uint64_t (*ask_for_frame)(void *context);
	// The render thread stores the answer before the next ticket is due, unless memory runs out.
	void (*ask)(void *context, frame_question *question, const json_t *params, json_t **answer);
	struct input *input; // what is fed to it comes back at once, in protocol_input()
	void (*set_power)(void *context, enum screen_power power);
	// In percent. NULL is every output that has a backlight.
	bool (*set_brightness)(void *context, const char *output, int percent, struct error *error);
};

struct protocol_options {
	struct scene *scene;
	const char *assets; // the folder; borrowed
	size_t max_clients;
	const struct status_notes *notes; // borrowed
	struct protocol_screen screen;
};

// Returns NULL when out of memory.
struct protocol *protocol_create(sd_event *loop, const struct protocol_options *options);
// Cancels slow requests and closes every connection. Takes NULL.
void protocol_destroy(struct protocol *protocol);

// Takes over a connected, non-blocking socket.
void protocol_add_client(struct protocol *protocol, int fd);

struct shown_frame {
	uint64_t number, revision, time_ns;
	bool animating;
};

// Clients hear of it once the next frame is shown.
void protocol_animation_ended(struct protocol *protocol, const struct frame_ending *ending);
void protocol_frame_shown(struct protocol *protocol, const struct shown_frame *frame);
// What has been committed will not be shown for now. `reason` is static.
void protocol_frame_failed(struct protocol *protocol, const char *reason);
// Takes over the pixels, which are packed and from malloc(), or NULL if memory ran out.
void protocol_picture_taken(struct protocol *protocol, struct raster_surface picture);
// Nothing is being drawn, and the frame has taken and placed all that was committed before the ticket.
void protocol_lend_frame(struct protocol *protocol, struct frame *frame, uint64_t ticket);
// A new frame follows, unless the screen's status says why not.
void protocol_outputs_changed(struct protocol *protocol);
void protocol_input(struct protocol *protocol, const struct input_report *report);
// Takes over its params.
void protocol_gesture(struct protocol *protocol, struct news_item news);
