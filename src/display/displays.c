// Whatever happens sets off one search, which compares the displays that exist with those that should.
#include "display/displays.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/util.h"
#include "display/cards.h"
#include "display/console.h"
#include "display/headless.h"
#include "display/kms.h"
#include "display/modes.h"
#include "display/roll.h"

// Waits double from the shortest to the longest.
enum { MIN_RETRY_MS = 50, MAX_RETRY_MS = 1000, MIN_REPROBE_MS = 1000, MAX_REPROBE_MS = 60000 };

struct displays {
	sd_event *loop;
	struct displays_config config;
	struct displays_listener listener;
	struct seat *seat;
	struct console console;
	struct cards cards;
	struct roll roll;
	struct error problem;

	// No event tells that DRM master is free, nor always that an EDID can be read at last.
	sd_event_source *search, *reprobe;
	int retry_ms, reprobe_ms;

	// Of the search under way.
	struct verdicts verdicts;
	bool has_guessed_mode;
};

static void adopt(
	struct displays *displays, struct roll_entry *entry, struct display *display, const struct error *error) {
	if (!display) {
		roll_fail(entry, error);
		return;
	}
	entry->display = display;
	entry->has_had_display = true;
	display->owner = displays->search;
	displays->listener.added(displays->listener.context, display);
}

static void offer_headless(struct displays *displays, const char *name) {
	struct display_settings settings = *display_settings_find(&displays->config, name);
	snprintf(settings.name, sizeof(settings.name), "%s", name);
	if (!settings.mode.width) {
		settings.mode.width = displays->config.headless_width;
		settings.mode.height = displays->config.headless_height;
	}
	if (settings.use == DISPLAY_OFF) {
		verdicts_add(&displays->verdicts, VERDICT_TURNED_OFF, "%s is turned off", name);
		return;
	}
	struct roll_entry *entry = roll_call(&displays->roll, name, &settings);
	if (entry && roll_needs_display(entry)) {
		struct error error;
		adopt(displays, entry, headless_create(displays->loop, &settings, &error), &error);
	}
}

static void search_headless(struct displays *displays) {
	static const char first[] = "headless";
	offer_headless(displays, first);
	for (size_t i = 0; i < displays->config.count; i++) {
		const char *name = displays->config.outputs[i].name;
		if (strncmp(name, first, strlen(first)) == 0 && strcmp(name, first) != 0) {
			offer_headless(displays, name);
		}
	}
	roll_end(&displays->roll, "the configuration no longer asks for it", &displays->verdicts);
}

static void offer_connector(void *context, const struct connector *connector) {
	struct displays *displays = context;
	struct roll_entry *entry =
		connector->is_wanted ? roll_call(&displays->roll, connector->name, connector->settings) : NULL;
	if (!entry) {
		card_stop_connector(connector->card, connector->info);
		return;
	}
	displays->has_guessed_mode |= mode_is_a_guess(&connector->mode);
	const char *change = roll_is_live(entry) ? kms_outdated_by(entry->display, connector) : NULL;
	if (change) {
		roll_dismiss(entry, change);
	}
	if (!roll_needs_display(entry)) {
		return;
	}
	struct crtc *crtc = card_choose_crtc(connector->card, connector->info);
	if (!crtc) {
		verdicts_add(&displays->verdicts, VERDICT_NO_CRTC, "%s has no free CRTC", connector->name);
		return;
	}
	struct error error;
	adopt(displays, entry, kms_create(displays->loop, connector, crtc, &error), &error);
}

// A desktop's console is not ours to take, and someone who typed the command needs theirs to read why
// there is no picture.
static bool should_take_console(const struct displays *displays, bool is_another_master) {
	return !displays->console.tried && !seat_is_managed(displays->seat) &&
		(roll_has_picture(&displays->roll) || (!is_another_master && !console_started_us()));
}

static void announce_seat(const struct displays *displays) {
	if (displays->listener.seat_changed) {
		displays->listener.seat_changed(displays->listener.context);
	}
}

static void take_console(struct displays *displays) {
	console_take(&displays->console);
	seat_claim(displays->seat, displays->console.is_deaf ? SEAT_KEYBOARDS : SEAT_SCREENS);
	announce_seat(displays);
}

static void search_cards(struct displays *displays) {
	bool is_another_master = cards_update(&displays->cards, displays->config.card, &displays->verdicts);
	struct card *card;
	LIST_FOREACH(card, &displays->cards.list, link) {
		if (!card->is_given_up) {
			connectors_visit(card, &displays->config, &displays->verdicts, offer_connector, displays);
		}
	}
	const char *why =
		seat_is_active(displays->seat) ? "it is unplugged or turned off" : "the seat was taken away";
	roll_end(&displays->roll, why, &displays->verdicts);
	if (should_take_console(displays, is_another_master)) {
		take_console(displays);
	}
}

static void set_ever_later(sd_event_source *timer, int *wait_ms, int shortest, int longest) {
	*wait_ms = CLAMP(*wait_ms * 2, shortest, longest);
	display_timer_set(timer, clock_now_ns() + (uint64_t)*wait_ms * 1000000);
}

static void plan_next_search(struct displays *displays) {
	if (!*displays->problem.message) {
		displays->retry_ms = 0;
	} else if (sd_event_source_get_enabled(displays->search, NULL) == 0) {
		set_ever_later(displays->search, &displays->retry_ms, MIN_RETRY_MS, MAX_RETRY_MS);
	}
	if (!displays->has_guessed_mode) {
		displays->reprobe_ms = 0;
		sd_event_source_set_enabled(displays->reprobe, SD_EVENT_OFF);
	} else if (sd_event_source_get_enabled(displays->reprobe, NULL) == 0) {
		set_ever_later(displays->reprobe, &displays->reprobe_ms, MIN_REPROBE_MS, MAX_REPROBE_MS);
	}
}

static void state_problem(struct displays *displays) {
	struct error problem;
	verdicts_sum_up(&displays->verdicts, roll_has_picture(&displays->roll), &problem);
	if (*problem.message && strcmp(problem.message, displays->problem.message) != 0) {
		log_info("%s", problem.message);
	}
	displays->problem = problem;
}

static int on_search(sd_event_source *source, uint64_t time_us, void *context) {
	(void)source, (void)time_us;
	struct displays *displays = context;
	displays->verdicts = (struct verdicts){ 0 };
	displays->has_guessed_mode = false;
	roll_begin(&displays->roll);
	if (displays->seat) {
		search_cards(displays);
	} else {
		search_headless(displays);
	}
	if (roll_is_changing(&displays->roll)) {
		return 0; // another search follows when the lost display can be destroyed
	}
	state_problem(displays);
	plan_next_search(displays);
	if (displays->listener.status_changed) {
		displays->listener.status_changed(displays->listener.context);
	}
	return 0;
}

static int on_reprobe(sd_event_source *source, uint64_t time_us, void *context) {
	struct displays *displays = context;
	cards_doubt(&displays->cards);
	return on_search(source, time_us, context);
}

static void on_seat(void *context) {
	struct displays *displays = context;
	cards_give_up(&displays->cards);
	display_timer_set(displays->search, 0);
	announce_seat(displays);
}

static bool displays_init(struct displays *displays, struct error *error) {
	if (!display_timer_create(displays->loop, &displays->search, on_search, displays, error) ||
		!display_timer_create(displays->loop, &displays->reprobe, on_reprobe, displays, error)) {
		return false;
	}
	sd_event_source_set_priority(displays->search, SD_EVENT_PRIORITY_IMPORTANT + 1); // after the seat's news
	display_timer_set(displays->search, 0);
	if (displays->config.headless_width) {
		return true;
	}
	displays->seat = seat_create(displays->loop, on_seat, displays, error);
	return displays->seat &&
		cards_init(&displays->cards, displays->loop, displays->seat, displays->search, error);
}

struct displays *displays_create(sd_event *loop, const struct displays_config *config,
	const struct displays_listener *listener, struct error *error) {
	struct displays *displays = calloc(1, sizeof(*displays));
	if (!displays) {
		error_set(error, "out of memory");
		return NULL;
	}
	displays->loop = loop;
	displays->config = *config;
	displays->listener = *listener;
	if (!displays_init(displays, error)) {
		displays_destroy(displays);
		return NULL;
	}
	return displays;
}

void displays_destroy(struct displays *displays) {
	if (!displays) {
		return;
	}
	roll_finish(&displays->roll);
	// The console can draw itself again only once the cards have no master.
	cards_finish(&displays->cards);
	console_restore(&displays->console);
	seat_destroy(displays->seat);
	sd_event_source_disable_unref(displays->search);
	sd_event_source_disable_unref(displays->reprobe);
	free(displays);
}

void displays_configure(struct displays *displays, const struct displays_config *config) {
	displays->config = *config;
	cards_doubt(&displays->cards);
	display_timer_set(displays->search, 0);
}

const char *displays_problem(const struct displays *displays) {
	return *displays->problem.message ? displays->problem.message : NULL;
}

bool displays_are_stuck(const struct displays *displays) {
	return roll_is_stuck(&displays->roll);
}

struct seat *displays_seat(const struct displays *displays) {
	return displays->seat;
}
