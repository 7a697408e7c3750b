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

struct screen_status {
	const struct display_output *output; // NULL with no display
	const char *isa;
	int threads;
	uint64_t frames, missed_vblanks, cancelled_frames, tiles_drawn;
	double mean_ms, p50_ms, p99_ms, max_ms;
};

typedef json_t *frame_question(struct frame *frame, const json_t *params);

// What the protocol asks of whoever draws. None of these calls back before it returns.
struct protocol_screen {
	// A transaction was committed; `replaced` if it set a whole scene. Returns false if there is no display.
	bool (*changed)(void *context, bool replaced);
	// Ends in protocol_picture_taken(), and is not called again until then.
	void (*take_picture)(void *context);
	void (*describe)(void *context, struct screen_status *status);
	void *context;
	// Ends in a protocol_lend_frame() with this ticket or a later one. It may be called again before that.
	uint64_t (*ask_for_frame)(void *context);
	// The render thread stores the answer before the next ticket is due, unless memory runs out.
	void (*ask)(void *context, frame_question *question, const json_t *params, json_t **answer);
	struct input *input; // what is fed to it comes back at once, in protocol_input()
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
// `output` is NULL when the display has gone.
void protocol_output_changed(struct protocol *protocol, const struct display_output *output);
void protocol_input(struct protocol *protocol, const struct input_report *report);
// Takes over its params.
void protocol_gesture(struct protocol *protocol, struct news_item news);
