#include <assert.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "display/backend.h"

bool display_timer_create(sd_event *loop, sd_event_source **timer, sd_event_time_handler_t handler,
	void *context, struct error *error) {
	const uint64_t accuracy_us = 1; // the default is a quarter of a second
	int result = sd_event_add_time(loop, timer, CLOCK_MONOTONIC, UINT64_MAX, accuracy_us, handler, context);
	if (result < 0) {
		return error_set(error, "cannot create the display's timer: %s", strerror(-result));
	}
	sd_event_source_set_enabled(*timer, SD_EVENT_OFF);
	return true;
}

void display_timer_set(sd_event_source *timer, uint64_t time_ns) {
	sd_event_source_set_time(timer, howmany(time_ns, 1000));
	sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

static void tell_owner(const struct display *display) {
	if (display->owner) {
		display_timer_set(display->owner, 0);
	}
}

// The first refresh after both `time_ns` and the last flip.
static uint64_t next_refresh(const struct display *display, uint64_t time_ns) {
	uint64_t elapsed = MAX(time_ns, display->flip_ns) - display->flip_ns;
	return display->flip_ns + (elapsed / display->output.refresh_ns + 1) * display->output.refresh_ns;
}

void display_flipped(struct display *display, uint64_t time_ns) {
	if (display->state != DISPLAY_PRESENTED) {
		return;
	}
	uint64_t refresh_ns = display->output.refresh_ns;
	uint64_t late_ns = MAX(time_ns, display->deadline_ns) - display->deadline_ns;
	struct display_flip flip = {
		.time_ns = time_ns,
		.refresh_ns = refresh_ns,
		.missed_vblanks = (uint32_t)((late_ns + refresh_ns / 2) / refresh_ns),
	};
	display->flip_ns = time_ns;
	display->back = (display->back + 1) % DISPLAY_BUFFERS;
	display->state = DISPLAY_FREE;
	if (!display->has_shown) {
		display->has_shown = true;
		tell_owner(display);
	}

	display->inside_shown = true;
	display->listener.shown(display->listener.context, &flip);
	display->inside_shown = false;
}

void display_lose(struct display *display, const struct error *why) {
	if (display->state == DISPLAY_LOST) {
		return;
	}
	display->state = DISPLAY_LOST;
	display->why_lost = *why;
	if (display->backend->stop) {
		display->backend->stop(display);
	}
	tell_owner(display);
	display->listener.lost(display->listener.context, why);
}

void display_flip_at_next_tick(struct display *display) {
	display->flip_ns = next_refresh(display, clock_now_ns());
	display_timer_set(display->tick, display->flip_ns);
}

static int on_tick(sd_event_source *source, uint64_t time_us, void *context) {
	(void)source, (void)time_us;
	struct display *display = context;
	display_flipped(display, display->flip_ns);
	return 0;
}

bool display_init(
	struct display *display, const struct display_backend *backend, sd_event *loop, struct error *error) {
	display->backend = backend;
	display->back = 1;
	display->flip_ns = clock_now_ns();
	return display_timer_create(loop, &display->tick, on_tick, display, error);
}

void display_finish(struct display *display) {
	sd_event_source_disable_unref(display->tick);
}

void display_destroy(struct display *display) {
	if (display) {
		display->backend->destroy(display);
	}
}

void display_listen(struct display *display, const struct display_listener *listener) {
	display->listener = *listener;
}

const struct display_output *display_output(const struct display *display) {
	return &display->output;
}

bool display_acquire(struct display *display, struct display_frame *frame) {
	if (display->state != DISPLAY_FREE) {
		return false;
	}
	display->state = DISPLAY_ACQUIRED;
	display->is_lent = true;
	frame->surface = display->surfaces[display->back];
	frame->due_ns = next_refresh(display, clock_now_ns());
	frame->age = display->holds_frame[display->back] ? DISPLAY_BUFFERS : 0;
	display->deadline_ns =
		(display->inside_shown ? display->flip_ns : frame->due_ns) + display->output.refresh_ns;
	return true;
}

// The output may have been lost while the frame was drawn.
static bool leave_acquired(struct display *display, enum display_state state) {
	display->is_lent = false;
	if (display->state == DISPLAY_LOST) {
		tell_owner(display);
		return false;
	}
	assert(display->state == DISPLAY_ACQUIRED);
	display->state = state;
	return true;
}

// Some drivers copy the damage into one picture, and need what changed since the last frame. Others, such as
// virtio-gpu, keep a copy of each buffer, and need what changed since that buffer was shown. This serves
// both.
static void gather_damage(const struct display *display, struct display_damage *damage) {
	damage->count = 0;
	for (int i = 0; i < DISPLAY_BUFFERS; i++) {
		const struct display_changes *changes = &display->changes[i];
		if (!changes->are_known || !display->holds_frame[display->back]) {
			damage->count = 0;
			return;
		}
		memcpy(damage->rects + damage->count, changes->rects, changes->count * sizeof(*changes->rects));
		damage->count += changes->count;
	}
	if (damage->count == 0) {
		damage->rects[damage->count++] = (struct raster_rect){ 0, 0, 1, 1 }; // KMS cannot be told "nothing"
	}
}

void display_present(struct display *display, const struct raster_rect *changes, size_t count) {
	if (!leave_acquired(display, DISPLAY_PRESENTED)) {
		return;
	}
	assert(count <= DISPLAY_MAX_DAMAGE);
	struct display_changes *own = &display->changes[display->back];
	*own = (struct display_changes){ .are_known = changes, .count = count };
	if (changes) {
		memcpy(own->rects, changes, count * sizeof(*changes));
	}
	struct display_damage damage;
	gather_damage(display, &damage);
	display->holds_frame[display->back] = true;
	display->backend->present(display, display->back, &damage);
}

void display_release(struct display *display) {
	leave_acquired(display, DISPLAY_FREE);
	display->holds_frame[display->back] = false;
}

void display_set_power(struct display *display, bool is_on) {
	if (display->state == DISPLAY_LOST || display->is_off != is_on) {
		return;
	}
	display->is_off = !is_on;
	if (display->backend->set_power) {
		display->backend->set_power(display);
	}
}

double display_backlight(const struct display *display) {
	return backlight_level(&display->backlight);
}

bool display_set_backlight(struct display *display, double level, struct error *error) {
	if (!(level >= 0 && level <= 1)) {
		return error_set(error, "a backlight's level is from 0 to 1");
	}
	return backlight_set_level(&display->backlight, level, error) ||
		error_set(error, "%s: %s", display->output.name, error->message);
}
