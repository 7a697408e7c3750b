#include "rasterd/service.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "protocol/methods/status.h"
#include "rasterd/boot.h"
#include "rasterd/screen/screen.h"

enum { LOOK_DELAY_US = 250000, FEEDS_PER_PERIOD = 8, ACCURACY_US = 10000 };

// Any activity leads to a look at the status a little later, so an idle daemon does not wake for it.
struct service {
	struct screen *screen;
	const struct protocol *protocol;
	sd_event_source *activity, *look, *feed;
	uint64_t feed_interval_us;
	unsigned missed_feeds;
	bool has_booted;
	struct status_line line; // as last sent
};

bool service_is_managed(void) {
	return getenv("NOTIFY_SOCKET");
}

void service_report_failure(const struct error *error) {
	struct error clean = *error;
	text_clean(clean.message);
	sd_notifyf(false, "STATUS=%s", clean.message);
}

static int arm(sd_event_source *timer, uint64_t delay_us) {
	sd_event_source_set_time_relative(timer, delay_us);
	return sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

static int handle_activity(sd_event_source *source, void *context) {
	(void)source;
	return arm(((struct service *)context)->look, LOOK_DELAY_US);
}

static int handle_look(sd_event_source *source, uint64_t now, void *context) {
	(void)source, (void)now;
	struct service *service = context;
	struct screen_status screen = status_of_screen(service->protocol);
	if (!service->has_booted && (screen.frames || screen.not_shown)) {
		service->has_booted = true;
		boot_confirm();
	}
	struct status_line line = status_describe(service->protocol);
	if (strcmp(line.text, service->line.text) != 0) {
		service->line = line;
		sd_notifyf(false, "STATUS=%s", line.text);
	}
	bool looks_again = !service->has_booted || service_is_managed();
	return sd_event_source_set_enabled(service->activity, looks_again ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
}

static int handle_feed(sd_event_source *source, uint64_t now, void *context) {
	(void)now;
	struct service *service = context;
	if (screen_is_healthy(service->screen)) {
		service->missed_feeds = 0;
		sd_notify(false, "WATCHDOG=1");
	} else if (++service->missed_feeds == FEEDS_PER_PERIOD / 2) {
		log_error("frames do not reach the display, so the watchdog is no longer fed");
	}
	return arm(source, service->feed_interval_us);
}

static int add_sources(struct service *service, sd_event *loop) {
	uint64_t period_us;
	int status = sd_event_add_post(loop, &service->activity, handle_activity, service);
	if (status >= 0) {
		sd_event_source_set_enabled(service->activity, SD_EVENT_OFF);
		status = sd_event_add_time_relative(
			loop, &service->look, CLOCK_MONOTONIC, LOOK_DELAY_US, ACCURACY_US, handle_look, service);
	}
	if (status >= 0 && sd_watchdog_enabled(false, &period_us) > 0) {
		service->feed_interval_us = period_us / FEEDS_PER_PERIOD;
		status = sd_event_add_time_relative(
			loop, &service->feed, CLOCK_MONOTONIC, 0, ACCURACY_US, handle_feed, service);
		// However busy the clients keep the loop.
		status =
			status < 0 ? status : sd_event_source_set_priority(service->feed, SD_EVENT_PRIORITY_IMPORTANT);
	}
	return status;
}

struct service *service_create(
	sd_event *loop, struct screen *screen, const struct protocol *protocol, struct error *error) {
	struct service *service = malloc(sizeof(*service));
	if (!service) {
		error_set(error, "out of memory");
		return NULL;
	}
	*service = (struct service){ .screen = screen, .protocol = protocol };
	int status = add_sources(service, loop);
	if (status < 0) {
		error_set(error, "cannot set a timer: %s", strerror(-status));
		service_destroy(service);
		return NULL;
	}
	sd_notify(false, "READY=1");
	return service;
}

void service_destroy(struct service *service) {
	if (!service) {
		return;
	}
	sd_notify(false, "STOPPING=1");
	sd_event_source_disable_unref(service->activity);
	sd_event_source_disable_unref(service->look);
	sd_event_source_disable_unref(service->feed);
	free(service);
}

void service_begin_reload(void) {
	sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, clock_now_ns() / 1000);
}

void service_end_reload(struct service *service) {
	service->line = status_describe(service->protocol);
	sd_notifyf(false, "READY=1\nSTATUS=%s", service->line.text);
}
