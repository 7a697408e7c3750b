#include "rasterd/screen.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/util.h"
#include "frame/frame.h"
#include "rasterd/frame_times.h"
#include "rasterd/painter.h"
#include "rasterd/wall_watch.h"
#include "scene/scene.h"

enum { RETRY_US = 1000000, ALARM_ACCURACY_US = 1 };

static_assert((int)FRAME_MAX_DAMAGE <= (int)DISPLAY_MAX_DAMAGE, "the display takes all of a frame's damage");

enum screen_state {
	SCREEN_LIVE,
	SCREEN_STARVED, // a frame ran out of memory; it is tried again after a while, or after a commit
	SCREEN_LOST, // the display is gone; another is looked for after a while
};

struct screen {
	sd_event *loop;
	struct scene *scene;
	const struct options *options;
	struct protocol *protocol;
	struct frame *frame;
	struct painter *painter;
	struct display *display; // when lost, kept until the painter is done with its buffer
	struct relay *relay;
	enum screen_state state;
	sd_event_source *retry;
	sd_event_source *alarm; // for the next change of a picture that stands still until then
	struct wall_watch wall;
	bool wall_has_stepped; // since the last frame began, so clocks are wrong
	struct display_output output; // the current or last one

	struct paint_task latest; // the last frame to be presented
	uint64_t revision_taken; // by any kind of painting
	uint64_t tasks_started, last_ticket; // a ticket is the number of the task that a loan waits for
	bool blank; // nothing has been presented on this display
	bool replaced; // since the current or last frame began
	bool wants_picture;
	void *picture; // while the painter has it

	struct frame_times times;
	uint64_t missed_vblanks, cancelled_frames, tiles_drawn;
};

static void retry_later(struct screen *screen) {
	sd_event_source_set_time_relative(screen->retry, RETRY_US);
	sd_event_source_set_enabled(screen->retry, SD_EVENT_ONESHOT);
}

// Starting a painting

static bool is_outdated(const struct screen *screen) {
	const struct paint_task *latest = &screen->latest;
	return screen->blank || screen->wall_has_stepped || latest->animating ||
		latest->next_change_ns <= clock_now_ns() || latest->revision != scene_revision(screen->scene) ||
		relay_wants_frame(screen->relay);
}

static void start_task(struct screen *screen, struct paint_task task) {
	task.number = ++screen->tasks_started;
	painter_start(screen->painter, task);
}

static bool start_frame(struct screen *screen) {
	struct display_frame target;
	if (screen->state != SCREEN_LIVE || !is_outdated(screen) || !display_acquire(screen->display, &target)) {
		return false;
	}
	// A frame that takes several refreshes to draw is shown that many later.
	uint64_t delay_ns = screen->replaced ? 0 : screen->latest.duration_ns;
	delay_ns -= delay_ns % screen->output.refresh_ns;
	uint64_t time_ns = MAX(target.due_ns + delay_ns, screen->replaced ? 0 : screen->latest.time_ns);
	screen->replaced = screen->wall_has_stepped = false;
	unsigned age = target.age ?: FRAME_AGE_UNKNOWN;
	start_task(screen,
		(struct paint_task){
			.kind = PAINT_FRAME, .surface = target.surface, .age = age, .time_ns = time_ns });
	return true;
}

static void start_between_frames(struct screen *screen, enum paint_kind kind) {
	const struct display_output *output = &screen->output;
	struct raster_surface surface = { NULL, output->width, output->height,
		.pitch = (size_t)output->width * 4 };
	// Without memory it still passes through the painter, so that the answer comes from the loop.
	if (kind == PAINT_SCREENSHOT) {
		surface.pixels = screen->picture = malloc(surface.pitch * (size_t)surface.height);
	}
	uint64_t time_ns = MAX(clock_now_ns(), screen->latest.time_ns);
	start_task(screen, (struct paint_task){ .kind = kind, .surface = surface, .time_ns = time_ns });
}

// With no display, commits would pile up.
static bool has_chores(const struct screen *screen) {
	return screen->last_ticket > screen->tasks_started || relay_has_work(screen->relay) ||
		(screen->state == SCREEN_LOST && screen->revision_taken != scene_revision(screen->scene));
}

// Frames come first. The rest get their turn while a frame waits for its refresh.
static void schedule(struct screen *screen) {
	if (painter_is_busy(screen->painter) || start_frame(screen)) {
		return;
	}
	if (screen->wants_picture) {
		start_between_frames(screen, PAINT_SCREENSHOT);
	} else if (has_chores(screen)) {
		start_between_frames(screen, PAINT_NOTHING);
	}
}

static int handle_input(sd_event_source *source, void *context) {
	(void)source;
	schedule(context);
	return 0;
}

static int handle_alarm(sd_event_source *source, uint64_t now, void *context) {
	(void)source, (void)now;
	schedule(context);
	return 0;
}

static void handle_wall_step(void *context) {
	struct screen *screen = context;
	screen->wall_has_stepped = true;
	schedule(screen);
}

// The end of a painting

static void set_alarm(struct screen *screen) {
	const struct paint_task *latest = &screen->latest;
	bool is_needed = !latest->animating && latest->next_change_ns != UINT64_MAX;
	sd_event_source_set_time(screen->alarm, latest->next_change_ns / 1000 + 1);
	sd_event_source_set_enabled(screen->alarm, is_needed ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
}

static void report_endings(struct screen *screen) {
	size_t count;
	const struct frame_ending *endings = frame_endings(screen->frame, &count);
	for (size_t i = 0; i < count; i++) {
		protocol_animation_ended(screen->protocol, &endings[i]);
	}
}

static void finish_frame(struct screen *screen, const struct paint_task *task) {
	if (task->status == 0) {
		screen->tiles_drawn += task->damage.tiles_drawn;
		report_endings(screen);
	}
	if (screen->state == SCREEN_LOST) {
		return;
	}
	if (task->status == 0) {
		screen->latest = *task;
		screen->blank = false;
		set_alarm(screen);
		display_present(screen->display, task->damage.rects, task->damage.count);
		return;
	}
	display_release(screen->display);
	if (task->status == -ECANCELED) {
		screen->cancelled_frames++;
	} else if (task->revision == scene_revision(screen->scene)) {
		log_warning("out of memory while drawing; the screen keeps its last frame");
		screen->state = SCREEN_STARVED;
		retry_later(screen);
		protocol_frame_failed(screen->protocol, "out of memory");
	}
}

static void finish_screenshot(struct screen *screen, struct paint_task *task) {
	screen->picture = NULL;
	if (task->status < 0) {
		free(task->surface.pixels);
		task->surface.pixels = NULL;
	}
	if (task->status != -ECANCELED) {
		screen->wants_picture = false;
		protocol_picture_taken(screen->protocol, task->surface);
	}
}

static void handle_painted(void *context, struct paint_task task) {
	struct screen *screen = context;
	screen->revision_taken = task.revision;
	relay_take_back(screen->relay, task.kind == PAINT_FRAME && task.status == 0);
	if (task.kind == PAINT_FRAME) {
		finish_frame(screen, &task);
	} else if (task.kind == PAINT_SCREENSHOT) {
		finish_screenshot(screen, &task);
	}
	if (screen->last_ticket >= task.number) {
		protocol_lend_frame(screen->protocol, screen->frame, task.number);
	}
	schedule(screen);
}

// The display

static void handle_shown(void *context, const struct display_flip *flip) {
	struct screen *screen = context;
	const struct paint_task *latest = &screen->latest;
	screen->missed_vblanks += flip->missed_vblanks;
	frame_times_add(&screen->times, latest->duration_ns);
	struct shown_frame frame = { screen->times.count, latest->revision, flip->time_ns, latest->animating };
	schedule(screen);
	protocol_frame_shown(screen->protocol, &frame);
}

static void handle_lost(void *context, const struct error *why) {
	struct screen *screen = context;
	log_warning("lost the display, and will keep looking for one: %s", why->message);
	screen->state = SCREEN_LOST;
	painter_hurry(screen->painter);
	retry_later(screen);
	protocol_output_changed(screen->protocol, NULL);
	schedule(screen);
}

static bool open_display(struct screen *screen, struct error *error) {
	const struct options *options = screen->options;
	struct display_listener listener = { .shown = handle_shown, .lost = handle_lost, .context = screen };
	screen->display = options->headless_width ? display_create_headless(screen->loop, options->headless_width,
													options->headless_height, &listener, error)
											  : display_create_kms(screen->loop, &listener, error);
	if (!screen->display) {
		return false;
	}
	screen->output = *display_output(screen->display);
	const int width = screen->output.width, height = screen->output.height;
	input_set_outputs(relay_input(screen->relay),
		&(struct input_output){
			.target = { .surface = { .width = width, .height = height }, .rect = { 0, 0, width, height } } },
		1);
	screen->blank = true;
	return true;
}

static bool replace_display(struct screen *screen) {
	if (screen->display && painter_is_busy(screen->painter)) {
		return false;
	}
	display_destroy(screen->display);
	struct error ignored;
	if (!open_display(screen, &ignored)) {
		return false;
	}
	const struct display_output *output = &screen->output;
	log_info("drawing on %s at %dx%d", output->name, output->width, output->height);
	protocol_output_changed(screen->protocol, output);
	return true;
}

static int handle_retry(sd_event_source *source, uint64_t now, void *context) {
	(void)source, (void)now;
	struct screen *screen = context;
	if (screen->state == SCREEN_LOST && !replace_display(screen)) {
		retry_later(screen);
		return 0;
	}
	screen->state = SCREEN_LIVE;
	schedule(screen);
	return 0;
}

// What the protocol asks for

static bool handle_change(void *context, bool replaced) {
	struct screen *screen = context;
	if (replaced) {
		screen->replaced = true;
		painter_hurry(screen->painter);
	}
	if (screen->state == SCREEN_STARVED) {
		screen->state = SCREEN_LIVE;
	}
	schedule(screen);
	return screen->state != SCREEN_LOST;
}

static void take_picture(void *context) {
	struct screen *screen = context;
	screen->wants_picture = true;
	schedule(screen);
}

static uint64_t ask_for_frame(void *context) {
	struct screen *screen = context;
	screen->last_ticket = screen->tasks_started + 1;
	schedule(screen);
	return screen->last_ticket;
}

static void ask(void *context, frame_question *question, const json_t *params, json_t **answer) {
	struct screen *screen = context;
	relay_ask(screen->relay, question, params, answer);
}

static void describe(void *context, struct screen_status *status) {
	const struct screen *screen = context;
	*status = (struct screen_status){
		.output = screen->state == SCREEN_LOST ? NULL : &screen->output,
		.isa = frame_isa(screen->frame),
		.threads = frame_threads(screen->frame),
		.frames = screen->times.count,
		.missed_vblanks = screen->missed_vblanks,
		.cancelled_frames = screen->cancelled_frames,
		.tiles_drawn = screen->tiles_drawn,
	};
	frame_times_describe(&screen->times, status);
}

struct protocol_screen screen_interface(struct screen *screen) {
	return (struct protocol_screen){ handle_change, take_picture, describe, screen, ask_for_frame, ask,
		relay_input(screen->relay) };
}

static bool screen_init(struct screen *screen, struct error *error) {
	if (sd_event_add_time(
			screen->loop, &screen->retry, CLOCK_MONOTONIC, UINT64_MAX, 0, handle_retry, screen) < 0 ||
		sd_event_add_time(screen->loop, &screen->alarm, CLOCK_MONOTONIC, UINT64_MAX, ALARM_ACCURACY_US,
			handle_alarm, screen) < 0) {
		return error_set(error, "out of memory");
	}
	screen->wall = (struct wall_watch){ .stepped = handle_wall_step, .context = screen };
	if (!wall_watch_start(&screen->wall, screen->loop)) {
		return error_set(error, "cannot watch the clock: %s", strerror(errno));
	}
	screen->frame = frame_create(screen->scene, error);
	screen->relay =
		screen->frame ? relay_create(screen->loop, screen->options, handle_input, screen, error) : NULL;
	if (!screen->relay) {
		return false;
	}
	screen->painter =
		painter_create(screen->loop, screen->frame, screen->relay, handle_painted, screen, error);
	return screen->painter && open_display(screen, error);
}

struct screen *screen_create(
	sd_event *loop, struct scene *scene, const struct options *options, struct error *error) {
	struct screen *screen = malloc(sizeof(*screen));
	if (!screen) {
		error_set(error, "out of memory");
		return NULL;
	}
	*screen = (struct screen){ .loop = loop, .scene = scene, .options = options };
	if (!screen_init(screen, error)) {
		screen_destroy(screen);
		return NULL;
	}
	return screen;
}

void screen_start(struct screen *screen, struct protocol *protocol) {
	screen->protocol = protocol;
	relay_start(screen->relay, protocol);
	schedule(screen);
}

void screen_destroy(struct screen *screen) {
	if (!screen) {
		return;
	}
	painter_destroy(screen->painter);
	relay_destroy(screen->relay);
	display_destroy(screen->display);
	if (screen->frame) {
		frame_destroy(screen->frame);
	}
	sd_event_source_disable_unref(screen->retry);
	sd_event_source_disable_unref(screen->alarm);
	wall_watch_finish(&screen->wall);
	free(screen->picture);
	free(screen);
}
