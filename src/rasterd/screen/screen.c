#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "rasterd/screen/screen_state.h"

enum { ALARM_ACCURACY_US = 1 };

static int handle_input(sd_event_source *source, void *screen) {
	(void)source;
	screen_schedule(screen);
	return 0;
}

static void handle_wall_step(void *screen) {
	screen_outdate(screen);
}

static void handle_outputs(void *context) {
	struct screen *screen = context;
	relay_follow_desk(screen->relay, outputs_desk(screen->outputs));
	if (screen_why_not_shown(screen)) {
		painter_hurry(screen->painter);
	}
	protocol_outputs_changed(screen->protocol);
	screen_outdate(screen);
}

static void handle_seat(void *context) {
	struct screen *screen = context;
	relay_follow_seat(screen->relay);
}

// Black is drawn even with the power off, so that waking never shows an old picture.
static void handle_blanking(void *context) {
	struct screen *screen = context;
	outputs_set_power(screen->outputs, screen->blanking.power != SCREEN_OFF);
}

static bool start_timers(
	struct screen *screen, sd_event *loop, const struct options *options, struct error *error) {
	screen->blanking = (struct blanking){ .options = options, .changed = handle_blanking, .context = screen };
	if (sd_event_add_time(loop, &screen->alarm, CLOCK_MONOTONIC, UINT64_MAX, ALARM_ACCURACY_US,
			screen_handle_alarm, screen) < 0 ||
		!blanking_start(&screen->blanking, loop)) {
		return error_set(error, "out of memory");
	}
	screen->wall = (struct wall_watch){ .stepped = handle_wall_step, .context = screen };
	return wall_watch_start(&screen->wall, loop) ||
		error_set(error, "cannot watch the clock: %s", strerror(errno));
}

static bool screen_init(
	struct screen *screen, sd_event *loop, const struct options *options, struct error *error) {
	const struct outputs_listener listener = { screen_handle_shown, handle_outputs, handle_seat, screen };
	return start_timers(screen, loop, options, error) &&
		(screen->frame = frame_create(screen->scene, error)) &&
		(screen->relay = relay_create(loop, options, &screen->blanking, handle_input, screen, error)) &&
		(screen->painter =
				painter_create(loop, screen->frame, screen->relay, screen_handle_painted, screen, error)) &&
		(screen->outputs = outputs_create(loop, options, &listener, error));
}

struct screen *screen_create(
	sd_event *loop, struct scene *scene, const struct options *options, struct error *error) {
	struct screen *screen = calloc(1, sizeof(*screen));
	if (!screen) {
		error_set(error, "out of memory");
		return NULL;
	}
	screen->scene = scene;
	if (!screen_init(screen, loop, options, error)) {
		screen_destroy(screen);
		return NULL;
	}
	return screen;
}

void screen_start(struct screen *screen, struct protocol *protocol) {
	screen->protocol = protocol;
	relay_follow_desk(screen->relay, outputs_desk(screen->outputs));
	relay_start(screen->relay, protocol, displays_seat(outputs_displays(screen->outputs)));
}

void screen_reconfigure(struct screen *screen) {
	outputs_configure(screen->outputs);
	relay_configure(screen->relay);
	blanking_configure(&screen->blanking);
}

void screen_destroy(struct screen *screen) {
	if (!screen) {
		return;
	}
	painter_destroy(screen->painter);
	relay_destroy(screen->relay);
	outputs_destroy(screen->outputs);
	frame_destroy(screen->frame);
	sd_event_source_disable_unref(screen->alarm);
	blanking_finish(&screen->blanking);
	wall_watch_finish(&screen->wall);
	free(screen);
}
