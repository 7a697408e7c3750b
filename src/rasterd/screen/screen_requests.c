// What the protocol and the service manager ask of the screen.
#include <stdio.h>

#include "rasterd/screen/screen_state.h"

static const char *handle_change(void *context, bool replaced) {
	struct screen *screen = context;
	if (replaced) {
		screen->replaced = true;
		painter_hurry(screen->painter);
	}
	if (screen->state == SCREEN_STARVED) {
		screen_outdate(screen);
	}
	screen_schedule(screen);
	return screen_why_not_shown(screen);
}

static void take_picture(void *context, const char *output) {
	struct screen *screen = context;
	screen->wants_picture = true;
	snprintf(screen->order.output, sizeof(screen->order.output), "%s", output ?: "");
	screen_schedule(screen);
}

static uint64_t ask_for_frame(void *context) {
	struct screen *screen = context;
	screen->last_ticket = screen->tasks_started + 1;
	screen_schedule(screen);
	return screen->last_ticket;
}

static void ask(void *context, frame_question *question, const json_t *params, json_t **answer) {
	struct screen *screen = context;
	relay_ask(screen->relay, question, params, answer);
}

static void describe(void *context, struct screen_status *status) {
	const struct screen *screen = context;
	*status = (struct screen_status){
		.not_shown = screen_why_not_shown(screen),
		.is_blanked = blanking_is_on(&screen->blanking),
		.isa = frame_isa(screen->frame),
		.threads = frame_threads(screen->frame),
		.frames = screen->times.count,
		.missed_vblanks = screen->missed_vblanks,
		.cancelled_frames = screen->cancelled_frames,
		.tiles_drawn = screen->tiles_drawn,
	};
	outputs_describe(screen->outputs, status);
	status->problem = screen->state == SCREEN_STARVED ? "out of memory while drawing" : status->problem;
	frame_times_describe(&screen->times, status);
}

static void set_power(void *context, enum screen_power power) {
	struct screen *screen = context;
	blanking_set(&screen->blanking, power);
}

static bool set_brightness(void *context, const char *output, int percent, struct error *error) {
	struct screen *screen = context;
	return outputs_set_brightness(screen->outputs, output, percent, error);
}

struct protocol_screen screen_interface(struct screen *screen) {
	return (struct protocol_screen){
		.changed = handle_change,
		.take_picture = take_picture,
		.describe = describe,
		.context = screen,
		.ask_for_frame = ask_for_frame,
		.ask = ask,
		.input = relay_input(screen->relay),
		.set_power = set_power,
		.set_brightness = set_brightness,
	};
}

bool screen_is_healthy(struct screen *screen) {
	const uint64_t progress = painter_progress(screen->painter);
	const bool is_stuck = painter_is_busy(screen->painter) && progress == screen->progress;
	screen->progress = progress;
	const bool is_starved = screen->state == SCREEN_STARVED && !screen_why_not_shown(screen);
	return !is_stuck && !is_starved && !displays_are_stuck(outputs_displays(screen->outputs));
}
