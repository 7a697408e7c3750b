// Notices steps of the wall clock, as when NTP first sets it or the machine resumes.
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

// It stays where it is in memory. Zeroed needs no finishing.
struct wall_watch {
	void (*stepped)(void *context);
	void *context;
	sd_event_source *source;
};

// Takes one whose first two fields are set. Returns false, with errno set, if it cannot.
bool wall_watch_start(struct wall_watch *watch, sd_event *loop);
void wall_watch_finish(struct wall_watch *watch);
