// What the painter does and when, and what becomes of its work.
#include <errno.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/util.h"
#include "rasterd/screen/screen_state.h"
#include "scene/scene.h"

enum { RETRY_NS = 1000000000, INTAKE_NS = 16000000 };

const char *screen_why_not_shown(const struct screen *screen) {
	if (outputs_count(screen->outputs) == 0) {
		return "no display";
	}
	return blanking_is_on(&screen->blanking) ? "blanked" : NULL;
}

// Starting a painting

static bool is_frame_due(const struct screen *screen) {
	const struct latest_frame *latest = &screen->latest;
	if (screen->state != SCREEN_LIVE) {
		return screen->state == SCREEN_OUTDATED || screen->state == SCREEN_DARKENING;
	}
	return latest->animating || latest->next_change_ns <= clock_now_ns() ||
		latest->revision != scene_revision(screen->scene) || relay_wants_frame(screen->relay);
}

static void start_task(struct screen *screen, enum paint_kind kind, uint64_t time_ns, unsigned age) {
	screen->order.is_black = blanking_is_on(&screen->blanking);
	painter_start(screen->painter,
		&(struct paint_task){
			.kind = kind,
			.desk = *outputs_desk(screen->outputs),
			.order = screen->order,
			.age = age,
			.time_ns = time_ns,
			.number = ++screen->tasks_started,
		});
}

// The state moves on now, so that whatever outdates the picture while it is being drawn is not forgotten.
static bool start_frame(struct screen *screen) {
	struct outputs_frame frame;
	if (!is_frame_due(screen) || !outputs_acquire(screen->outputs, &frame)) {
		return false;
	}
	// A frame that takes several refreshes to draw is shown that many later.
	uint64_t delay_ns = screen->replaced ? 0 : screen->latest.duration_ns;
	delay_ns -= delay_ns % frame.refresh_ns;
	uint64_t time_ns = MAX(frame.due_ns + delay_ns, screen->replaced ? 0 : screen->latest.time_ns);
	const bool is_black = screen->state == SCREEN_DARKENING;
	screen->replaced = is_black;
	screen->state = is_black ? SCREEN_DARK : SCREEN_LIVE;
	start_task(screen, is_black ? PAINT_BLACK : PAINT_FRAME, time_ns, frame.age);
	return true;
}

static void set_alarm(struct screen *screen, uint64_t time_ns) {
	sd_event_source_set_time(screen->alarm, time_ns / 1000 + 1);
	sd_event_source_set_enabled(screen->alarm, time_ns == UINT64_MAX ? SD_EVENT_OFF : SD_EVENT_ONESHOT);
}

// While nothing is drawn, commits would pile up. They are laid out no more often than frames would be.
// Returns whether to do so now, and otherwise sets the alarm for when.
static bool claim_intake(struct screen *screen) {
	if (!screen_why_not_shown(screen) || screen->revision_taken == scene_revision(screen->scene)) {
		return false;
	}
	const uint64_t now_ns = clock_now_ns();
	if (now_ns < screen->next_intake_ns) {
		set_alarm(screen, screen->next_intake_ns);
		return false;
	}
	screen->next_intake_ns = now_ns + INTAKE_NS;
	return true;
}

static bool has_chores(const struct screen *screen) {
	return screen->last_ticket > screen->tasks_started || relay_has_work(screen->relay);
}

// Frames come first. The rest get their turn while a frame waits for its refresh.
void screen_schedule(struct screen *screen) {
	if (painter_is_busy(screen->painter) || start_frame(screen)) {
		return;
	}
	if (screen->wants_picture || has_chores(screen) || claim_intake(screen)) {
		start_task(screen, screen->wants_picture ? PAINT_SCREENSHOT : PAINT_NOTHING,
			MAX(clock_now_ns(), screen->latest.time_ns), 0);
	}
}

static void mark_outdated(struct screen *screen) {
	screen->state = blanking_is_on(&screen->blanking) ? SCREEN_DARKENING : SCREEN_OUTDATED;
}

void screen_outdate(struct screen *screen) {
	mark_outdated(screen);
	screen_schedule(screen);
}

int screen_handle_alarm(sd_event_source *source, uint64_t now, void *screen) {
	(void)source, (void)now;
	if (((struct screen *)screen)->state == SCREEN_STARVED) {
		mark_outdated(screen);
	}
	screen_schedule(screen);
	return 0;
}

// The end of a painting

static void present_frame(struct screen *screen, const struct paint_task *task) {
	size_t count;
	const struct frame_ending *endings = frame_endings(screen->frame, &count);
	for (size_t i = 0; i < count; i++) {
		protocol_animation_ended(screen->protocol, &endings[i]);
	}
	screen->tiles_drawn += task->damage.tiles_drawn;
	screen->latest = (struct latest_frame){ task->revision, task->time_ns, task->duration_ns,
		task->next_change_ns, task->animating, .is_on_its_way = true };
	set_alarm(screen, task->animating ? UINT64_MAX : task->next_change_ns);
	outputs_present(screen->outputs, &task->damage);
}

static void give_up_frame(struct screen *screen, const struct paint_task *task) {
	outputs_release(screen->outputs);
	mark_outdated(screen);
	if (task->status == -ECANCELED) {
		screen->cancelled_frames++;
	} else if (task->revision == scene_revision(screen->scene)) {
		log_warning("out of memory while drawing; the screen keeps its last frame");
		screen->state = SCREEN_STARVED;
		set_alarm(screen, clock_now_ns() + RETRY_NS);
		protocol_frame_failed(screen->protocol, "out of memory");
	}
}

static void finish_frame(struct screen *screen, const struct paint_task *task) {
	if (task->status != 0) {
		give_up_frame(screen, task);
	} else if (task->kind == PAINT_FRAME) {
		present_frame(screen, task);
	} else {
		screen->latest.is_on_its_way = false;
		outputs_present(screen->outputs, NULL);
	}
}

void screen_handle_painted(void *context, struct paint_task *task) {
	struct screen *screen = context;
	screen->revision_taken = task->revision;
	if (task->is_rearranged) {
		outputs_follow_layers(screen->outputs, &task->desk);
	}
	relay_take_back(screen->relay, task->kind == PAINT_FRAME && task->status == 0);
	if (task->kind == PAINT_FRAME || task->kind == PAINT_BLACK) {
		finish_frame(screen, task);
	}
	if (screen->last_ticket >= task->number) {
		protocol_lend_frame(screen->protocol, screen->frame, task->number);
	}
	if (task->kind == PAINT_SCREENSHOT && task->status != -ECANCELED) {
		const struct raster_surface picture = task->picture;
		task->picture.pixels = NULL;
		screen->wants_picture = false;
		protocol_picture_taken(screen->protocol, picture);
	}
	screen_schedule(screen);
}

void screen_handle_shown(void *context, const struct display_flip *flip) {
	struct screen *screen = context;
	const struct latest_frame latest = screen->latest;
	screen->latest.is_on_its_way = false;
	screen_schedule(screen);
	if (latest.is_on_its_way) {
		screen->missed_vblanks += flip->missed_vblanks;
		frame_times_add(&screen->times, latest.duration_ns);
		protocol_frame_shown(screen->protocol,
			&(struct shown_frame){ screen->times.count, latest.revision, flip->time_ns, latest.animating });
	}
}
