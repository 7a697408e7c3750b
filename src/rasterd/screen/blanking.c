#include "rasterd/screen/blanking.h"

#include "base/clock.h"

enum { ACCURACY_US = 10000 };

void blanking_configure(struct blanking *blanking) {
	const uint64_t after_us = (uint64_t)blanking->options->blank_after * 1000000;
	sd_event_source_set_time(blanking->timer, blanking->active_ns / 1000 + after_us);
	sd_event_source_set_enabled(
		blanking->timer, after_us > 0 && !blanking_is_on(blanking) ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
}

void blanking_set(struct blanking *blanking, enum screen_power power) {
	if (power == SCREEN_BLANK_AS_CONFIGURED) {
		power = blanking->options->blanking == OPTIONS_BLANK_BLACK ? SCREEN_BLACK : SCREEN_OFF;
	}
	const bool has_changed = power != blanking->power;
	blanking->power = power;
	blanking->active_ns = clock_now_ns();
	blanking_configure(blanking);
	if (has_changed) {
		blanking->changed(blanking->context);
	}
}

bool blanking_swallows(struct blanking *blanking, const struct input_report *report) {
	const enum waking_verdict verdict = waking_judge(&blanking->waking, report, blanking_is_on(blanking));
	if (verdict == WAKING_WAKE || !blanking_is_on(blanking)) {
		blanking_set(blanking, SCREEN_AWAKE);
	}
	return verdict != WAKING_PASS;
}

static int handle_idle(sd_event_source *source, uint64_t now, void *context) {
	(void)source, (void)now;
	blanking_set(context, SCREEN_BLANK_AS_CONFIGURED);
	return 0;
}

bool blanking_start(struct blanking *blanking, sd_event *loop) {
	if (sd_event_add_time(
			loop, &blanking->timer, CLOCK_MONOTONIC, UINT64_MAX, ACCURACY_US, handle_idle, blanking) < 0) {
		return false;
	}
	blanking_set(blanking, SCREEN_AWAKE);
	return true;
}

void blanking_finish(struct blanking *blanking) {
	blanking->timer = sd_event_source_disable_unref(blanking->timer);
}
