// A real screen: two dumb buffers, flipped by atomic commits or by the legacy calls.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "base/log.h"
#include "display/atomic.h"
#include "display/backend.h"
#include "display/card.h"
#include "display/console.h"
#include "display/dumb_buffer.h"

enum {
	BUSY_RETRY_NS = 2000000,
	FLIP_TIMEOUT_S = 5,
	// How long a driver that flipped without waiting stays on the timer. A glitch must not put it there for
	// good.
	TIMER_PACED_FRAMES = 120,
};

struct kms {
	struct display display;
	struct card card;
	struct console console;
	struct dumb_buffer buffers[DISPLAY_BUFFERS];
	struct atomic atomic;
	bool legacy;
	drmModeCrtc *saved_crtc;
	sd_event_source *events;

	// The flip under way.
	uint32_t framebuffer;
	struct display_damage damage;
	int flip_result; // of the last attempt to queue it
	uint64_t give_up_ns;
	sd_event_source *flip_timer; // retries it, or reports that it failed

	// The last flip event, as the driver told it.
	unsigned event_sequence;
	uint64_t event_ns;
	int timer_paced_frames;
};

static void queue_flip(struct kms *kms) {
	const struct card *card = &kms->card;
	kms->flip_result = kms->legacy
		? drmModePageFlip(card->fd, card->crtc, kms->framebuffer, DRM_MODE_PAGE_FLIP_EVENT, kms)
		: atomic_flip(&kms->atomic, card, kms->framebuffer, &kms->damage, kms);
	display_timer_set(
		kms->flip_timer, kms->flip_result == 0 ? kms->give_up_ns : clock_now_ns() + BUSY_RETRY_NS);
}

static void kms_present(struct display *display, int buffer, const struct display_damage *damage) {
	struct kms *kms = (struct kms *)display;
	kms->framebuffer = kms->buffers[buffer].framebuffer;
	kms->damage = *damage;
	kms->give_up_ns = clock_now_ns() + FLIP_TIMEOUT_S * UINT64_C(1000000000);
	queue_flip(kms);
}

static void lose(struct kms *kms, const char *what, int code) {
	sd_event_source_set_enabled(kms->events, SD_EVENT_OFF);
	sd_event_source_set_enabled(kms->flip_timer, SD_EVENT_OFF);
	struct error why;
	error_set(&why, "%s: %s: %s", kms->card.path, what, strerror(code));
	display_lose(&kms->display, &why);
}

static int on_flip_timer(sd_event_source *source, uint64_t time_us, void *context) {
	(void)source;
	struct kms *kms = context;
	if (kms->flip_result == 0) {
		lose(kms, "a page flip never finished", ETIME);
	} else if (kms->flip_result == -EBUSY && time_us * 1000 < kms->give_up_ns) {
		queue_flip(kms);
	} else {
		lose(kms, "the driver refused a page flip", -kms->flip_result);
	}
	return 0;
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, void *context) {
	(void)fd;
	struct kms *kms = context;
	sd_event_source_set_enabled(kms->flip_timer, SD_EVENT_OFF);

	uint64_t time_ns = ((uint64_t)seconds * 1000000 + microseconds) * 1000;
	// With no vblank, the count stands still or flips come faster than any screen could show them.
	if (sequence == kms->event_sequence || time_ns < kms->event_ns + kms->display.output.refresh_ns / 2) {
		kms->timer_paced_frames = TIMER_PACED_FRAMES;
	}
	kms->event_sequence = sequence;
	kms->event_ns = time_ns;

	if (kms->timer_paced_frames > 0) {
		kms->timer_paced_frames--;
		display_flip_at_next_tick(&kms->display);
	} else {
		display_flipped(&kms->display, time_ns);
	}
}

static int on_card_readable(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)events;
	drmEventContext handlers = { .version = 2, .page_flip_handler = on_flip };
	if (drmHandleEvent(fd, &handlers) < 0 && errno != EAGAIN && errno != EINTR) {
		lose(context, "cannot read the card's events", errno);
	}
	return 0;
}

static void kms_destroy(struct display *display) {
	struct kms *kms = (struct kms *)display;
	struct card *card = &kms->card;
	sd_event_source_disable_unref(kms->events);
	sd_event_source_disable_unref(kms->flip_timer);

	// First, because removing the framebuffer that is on screen would turn the screen off.
	drmModeCrtc *saved = kms->saved_crtc;
	if (saved && saved->mode_valid && saved->buffer_id) {
		drmModeSetCrtc(
			card->fd, card->crtc, saved->buffer_id, saved->x, saved->y, &card->connector, 1, &saved->mode);
	}
	drmModeFreeCrtc(saved);
	for (int i = 0; i < DISPLAY_BUFFERS; i++) {
		dumb_buffer_finish(&kms->buffers[i], card->fd);
	}
	// The console can draw itself again only once the card has no master.
	card_close(card);
	console_restore(&kms->console);
	display_finish(display);
	free(kms);
}

static const struct display_backend kms_backend = {
	.present = kms_present,
	.destroy = kms_destroy,
};

static bool read_environment(struct kms *kms, struct error *error) {
	const char *api = getenv("RASTERD_KMS");
	if (!api || !*api) {
		return true;
	}
	kms->legacy = strcmp(api, "legacy") == 0;
	return kms->legacy || error_set(error, "RASTERD_KMS must be \"legacy\" or unset");
}

static bool create_buffers(struct kms *kms, struct error *error) {
	const struct card *card = &kms->card;
	for (int i = 0; i < DISPLAY_BUFFERS; i++) {
		if (!dumb_buffer_init(&kms->buffers[i], card->fd, card->mode.hdisplay, card->mode.vdisplay, error)) {
			return error_set(error, "%s: %s", card->path, error->message);
		}
		kms->display.surfaces[i] = kms->buffers[i].surface;
	}
	return true;
}

static bool set_mode(struct kms *kms, struct error *error) {
	struct card *card = &kms->card;
	uint32_t framebuffer = kms->buffers[0].framebuffer;
	kms->saved_crtc = drmModeGetCrtc(card->fd, card->crtc);
	if (!kms->legacy) {
		int result = atomic_modeset(&kms->atomic, card, framebuffer);
		if (result == 0) {
			return true;
		}
		log_info(
			"%s: using the legacy calls, since atomic modesetting failed: %s", card->path, strerror(-result));
		kms->legacy = true;
	}
	if (drmModeSetCrtc(card->fd, card->crtc, framebuffer, 0, 0, &card->connector, 1, &card->mode) < 0) {
		return error_set(error, "%s: cannot set %s to %dx%d: %s", card->path, card->connector_name,
			card->mode.hdisplay, card->mode.vdisplay, strerror(errno));
	}
	return true;
}

static bool watch_card(struct kms *kms, sd_event *loop, struct error *error) {
	int result = sd_event_add_io(loop, &kms->events, kms->card.fd, EPOLLIN, on_card_readable, kms);
	if (result < 0) {
		return error_set(error, "cannot watch %s: %s", kms->card.path, strerror(-result));
	}
	// Ahead of clients, and of the flip timer when both are due after the process was stopped.
	sd_event_source_set_priority(kms->events, SD_EVENT_PRIORITY_IMPORTANT);
	return display_timer_create(loop, &kms->flip_timer, on_flip_timer, kms, error);
}

static void describe_output(struct kms *kms) {
	struct display_output *output = &kms->display.output;
	output->backend = kms->legacy ? "legacy" : "atomic";
	snprintf(output->name, sizeof(output->name), "%s", kms->card.connector_name);
	output->width = kms->card.mode.hdisplay;
	output->height = kms->card.mode.vdisplay;
	output->refresh_ns = card_refresh_ns(&kms->card);
}

struct display *display_create_kms(
	sd_event *loop, const struct display_listener *listener, struct error *error) {
	struct kms *kms = calloc(1, sizeof(*kms));
	if (!kms) {
		error_set(error, "out of memory");
		return NULL;
	}
	kms->card.fd = -1;
	if (!read_environment(kms, error) || !card_find(&kms->card, error) || !create_buffers(kms, error) ||
		!set_mode(kms, error) || !watch_card(kms, loop, error) ||
		!display_init(&kms->display, &kms_backend, loop, listener, error)) {
		kms_destroy(&kms->display);
		return NULL;
	}
	describe_output(kms);
	console_take(&kms->console);
	return &kms->display;
}
