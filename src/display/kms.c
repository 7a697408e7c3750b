#include "display/kms.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "display/modes.h"
#include "display/scanout.h"

enum {
	BUSY_RETRY_NS = 2000000,
	FLIP_TIMEOUT_S = 3,
	// How long a driver that flipped without waiting stays on the timer. A glitch must not put it there for
	// good.
	TIMER_PACED_FRAMES = 120,
};

struct kms {
	struct display display;
	struct scanout scanout;
	// As the connector was.
	drmModeModeInfo first_choice;
	bool is_connected;

	// The flip under way, or the last.
	uint32_t framebuffer;
	struct display_damage damage;
	int flip_result; // of the last attempt to queue it
	uint64_t give_up_ns;
	sd_event_source *timer; // retries it, or reports a failure
	int power_result;
	bool has_slept; // since the last flip, so the driver has missed some damage

	// The last flip event, as the driver told it.
	unsigned event_sequence;
	uint64_t event_ns;
	int timer_paced_frames;
};

static void queue_flip(struct kms *kms) {
	if (kms->power_result < 0) {
		return;
	}
	if (kms->display.is_off) {
		display_flip_at_next_tick(&kms->display);
		return;
	}
	kms->flip_result = route_flip(&kms->scanout.route, kms->framebuffer, &kms->damage);
	display_timer_set(kms->timer, kms->flip_result == 0 ? kms->give_up_ns : clock_now_ns() + BUSY_RETRY_NS);
}

static void kms_present(struct display *display, int buffer, const struct display_damage *damage) {
	struct kms *kms = (struct kms *)display;
	kms->framebuffer = kms->scanout.buffers[buffer].framebuffer;
	kms->damage = kms->has_slept ? (struct display_damage){ 0 } : *damage;
	kms->has_slept = false;
	kms->give_up_ns = clock_now_ns() + FLIP_TIMEOUT_S * UINT64_C(1000000000);
	queue_flip(kms);
}

static void lose(struct kms *kms, const char *what, int code) {
	struct error why;
	error_set(&why, "%s: %s: %s", kms->scanout.route.card->path, what, strerror(code));
	display_lose(&kms->display, &why);
}

static int on_timer(sd_event_source *source, uint64_t time_us, void *context) {
	(void)source;
	struct kms *kms = context;
	if (kms->power_result < 0) {
		lose(kms, "the driver refused to switch the power", -kms->power_result);
	} else if (kms->flip_result == 0) {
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
	const struct crtc *crtc = context;
	struct kms *kms = (struct kms *)crtc->user;
	if (!kms || kms->display.state != DISPLAY_PRESENTED || kms->power_result < 0) {
		return;
	}
	sd_event_source_set_enabled(kms->timer, SD_EVENT_OFF);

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
	(void)events;
	struct card *card = context;
	drmEventContext handlers = { .version = 2, .page_flip_handler = on_flip };
	if (drmHandleEvent(fd, &handlers) == 0 || errno == EAGAIN || errno == EINTR) {
		return 0;
	}
	int code = errno;
	sd_event_source_set_enabled(source, SD_EVENT_OFF);
	card->is_given_up = true;
	for (int i = 0; i < card->crtc_count; i++) {
		if (card->crtcs[i].user) {
			lose((struct kms *)card->crtcs[i].user, "cannot read the card's events", code);
		}
	}
	return 0;
}

bool kms_watch_card(struct card *card, sd_event *loop, struct error *error) {
	int result = sd_event_add_io(loop, &card->events, card->fd, EPOLLIN, on_card_readable, card);
	if (result < 0) {
		return error_set(error, "cannot watch %s: %s", card->path, strerror(-result));
	}
	// Ahead of clients; of a flip's timer when both are due after the process was stopped; and of the search
	// for displays, so that a lost one's last event never reaches its successor.
	sd_event_source_set_priority(card->events, SD_EVENT_PRIORITY_IMPORTANT - 1);
	return true;
}

static void kms_set_power(struct display *display) {
	struct kms *kms = (struct kms *)display;
	struct route *route = &kms->scanout.route;
	int result = display->is_off ? route_pause(route) : route_start(route, kms->framebuffer);
	backlight_set_power(&display->backlight, !display->is_off);
	kms->has_slept = true;
	if (result < 0) {
		kms->power_result = result;
		display_timer_set(kms->timer, 0);
	}
}

// With the CRTC off, the next display starts with a full modeset, which trains the link again.
static void kms_stop(struct display *display) {
	struct kms *kms = (struct kms *)display;
	sd_event_source_set_enabled(kms->timer, SD_EVENT_OFF);
	card_stop_crtc(kms->scanout.route.card, kms->scanout.route.crtc);
}

static void kms_destroy(struct display *display) {
	struct kms *kms = (struct kms *)display;
	sd_event_source_disable_unref(kms->timer);
	// First, because removing the framebuffer that is on screen would turn the screen off.
	if (display->state != DISPLAY_LOST) {
		scanout_hand_back(&kms->scanout);
	}
	if (display->is_off) {
		backlight_set_power(&display->backlight, true);
	}
	kms->scanout.route.crtc->user = NULL;
	scanout_finish(&kms->scanout);
	display_finish(display);
	free(kms);
}

static const struct display_backend kms_backend = {
	.present = kms_present,
	.set_power = kms_set_power,
	.stop = kms_stop,
	.destroy = kms_destroy,
};

static void describe(
	struct display *display, const struct scanout *scanout, const struct connector *connector) {
	const struct route *route = &scanout->route;
	display->output = (struct display_output){
		.backend = route->is_atomic ? "atomic" : "legacy",
		.width = route->mode.hdisplay,
		.height = route->mode.vdisplay,
		.refresh_ns = mode_refresh_ns(&route->mode),
		.format = scanout->format,
		.panel_rotation = connector_panel_rotation(connector),
	};
	snprintf(display->output.name, sizeof(display->output.name), "%s", connector->name);
	for (int i = 0; i < DISPLAY_BUFFERS; i++) {
		display->surfaces[i] = scanout->buffers[i].surface;
	}
	char folder[sizeof(route->card->path) + sizeof(connector->name)];
	snprintf(folder, sizeof(folder), "%s-%s", basename(route->card->path), connector->name);
	backlight_init(
		&display->backlight, connector->settings->backlight, folder, connector_is_built_in(connector));
}

struct display *kms_create(
	sd_event *loop, const struct connector *connector, struct crtc *crtc, struct error *error) {
	struct kms *kms = calloc(1, sizeof(*kms));
	if (!kms) {
		error_set(error, "out of memory");
		return NULL;
	}
	if (!scanout_init(&kms->scanout, connector, crtc, error) ||
		!display_init(&kms->display, &kms_backend, loop, error) ||
		!display_timer_create(loop, &kms->timer, on_timer, kms, error)) {
		kms_destroy(&kms->display);
		return NULL;
	}
	crtc->user = &kms->display;
	kms->first_choice = connector->mode;
	kms->is_connected = connector->is_connected;
	kms->framebuffer = kms->scanout.buffers[0].framebuffer;
	describe(&kms->display, &kms->scanout, connector);
	backlight_set_power(&kms->display.backlight, true); // a daemon that was killed may have left it off
	return &kms->display;
}

const char *kms_outdated_by(const struct display *display, const struct connector *connector) {
	const struct kms *kms = (const struct kms *)display;
	const struct route *route = &kms->scanout.route;
	if (route->card != connector->card || route->connector != connector->info->connector_id ||
		kms->is_connected != connector->is_connected) {
		return "its connection has changed";
	}
	if (!mode_timings_equal(&kms->first_choice, &connector->mode)) {
		return "it has a new mode";
	}
	return !display->is_off && connector_link_is_bad(connector) ? "its link has gone bad" : NULL;
}
