// The cards that the daemon holds, kept up to date with what udev reports.
#pragma once

#include <glob.h>

#include "display/card.h"

struct cards {
	sd_event *loop;
	struct seat *seat;
	sd_event_source *owner; // a timer, set off by each hotplug event
	bool allows_atomic;
	struct udev *udev;
	struct udev_monitor *monitor;
	sd_event_source *events;
	LIST_HEAD(, card) list;
};

// Finish it even after a failure.
bool cards_init(
	struct cards *cards, sd_event *loop, struct seat *seat, sd_event_source *owner, struct error *error);
// Takes a zeroed one.
void cards_finish(struct cards *cards);

// The paths of all cards, or of `only` if that is not empty. Says so in `verdicts` if there is none.
void cards_list(const char *only, glob_t *paths, struct verdicts *verdicts);
// Gives up the cards that are no longer ours, closes those once they are unused, and opens the new ones.
// Returns whether another program holds any.
bool cards_update(struct cards *cards, const char *only, struct verdicts *verdicts);
void cards_give_up(struct cards *cards);
// Has the next visit of the connectors ask the screens again.
void cards_doubt(struct cards *cards);
