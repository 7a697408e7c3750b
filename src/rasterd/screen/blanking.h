// Decides when the screen is blanked: on command, or after a time without input, until there is some.
#pragma once

#include "protocol/protocol.h"
#include "rasterd/config/options.h"
#include "rasterd/screen/waking.h"

// It stays where it is in memory. Zeroed needs no finishing.
struct blanking {
	const struct options *options;
	void (*changed)(void *context);
	void *context;
	enum screen_power power; // never SCREEN_BLANK_AS_CONFIGURED
	uint64_t active_ns; // when there last was input, or a waking
	sd_event_source *timer;
	struct waking waking;
};

// Takes one whose first three fields are set. Returns false when out of memory.
bool blanking_start(struct blanking *blanking, sd_event *loop);
void blanking_finish(struct blanking *blanking);
// Follows the options' new values.
void blanking_configure(struct blanking *blanking);

void blanking_set(struct blanking *blanking, enum screen_power power);
// Hears of all input. Returns true for what is to do nothing but wake the screen.
bool blanking_swallows(struct blanking *blanking, const struct input_report *report);

static inline bool blanking_is_on(const struct blanking *blanking) {
	return blanking->power != SCREEN_AWAKE;
}
