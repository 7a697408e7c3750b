#include "display/roll.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"

enum {
	STUCK_FAILURES = 2, // the fault itself, and a rebuilding that did not help
	RETRY_STEP_NS = 500000000,
	MAX_RETRY_STEPS = 16,
};

static bool is_lost(const struct roll_entry *entry) {
	return entry->display && entry->display->state == DISPLAY_LOST;
}

bool roll_is_live(const struct roll_entry *entry) {
	return entry->display && !is_lost(entry);
}

void roll_fail(struct roll_entry *entry, const struct error *why) {
	entry->failure = *why;
	entry->retry_ns = clock_now_ns() + (uint64_t)entry->failures * RETRY_STEP_NS;
	entry->failures = MIN(entry->failures + 1, MAX_RETRY_STEPS);
}

void roll_dismiss(struct roll_entry *entry, const char *why) {
	if (roll_is_live(entry)) {
		struct error reason;
		error_set(&reason, "%s", why);
		entry->is_dismissed = true;
		display_lose(entry->display, &reason);
	}
}

static void review(struct roll_entry *entry) {
	struct display *display = entry->display;
	if (display->has_shown) {
		entry->failures = 0;
	}
	if (!is_lost(entry) || display->is_lent) {
		return;
	}
	if (!entry->is_dismissed) {
		roll_fail(entry, &display->why_lost);
	}
	display_destroy(display);
	entry->display = NULL;
	entry->is_dismissed = false;
}

void roll_begin(struct roll *roll) {
	for (size_t i = 0; i < LENGTH(roll->entries); i++) {
		roll->entries[i].is_called = false;
		if (roll->entries[i].display) {
			review(&roll->entries[i]);
		}
	}
}

static struct roll_entry *find(struct roll *roll, const char *name) {
	for (size_t i = 0; i < LENGTH(roll->entries); i++) {
		if (strcmp(roll->entries[i].name, name) == 0) {
			return &roll->entries[i];
		}
	}
	return NULL;
}

struct roll_entry *roll_call(struct roll *roll, const char *name, const struct display_settings *settings) {
	struct roll_entry *entry = find(roll, name) ?: find(roll, "");
	if (!entry) {
		return NULL;
	}
	if (!display_settings_equal(&entry->settings, settings)) {
		roll_dismiss(entry, "its settings have changed");
		entry->retry_ns = 0;
	}
	snprintf(entry->name, sizeof(entry->name), "%s", name);
	entry->settings = *settings;
	entry->is_called = true;
	return entry;
}

bool roll_needs_display(const struct roll_entry *entry) {
	return !entry->display && entry->retry_ns <= clock_now_ns();
}

void roll_end(struct roll *roll, const char *why_absent, struct verdicts *verdicts) {
	for (size_t i = 0; i < LENGTH(roll->entries); i++) {
		struct roll_entry *entry = &roll->entries[i];
		if (entry->is_called) {
			if (entry->failures > (roll_is_live(entry) ? 1 : 0)) {
				verdicts_add(verdicts, VERDICT_FAILING, "%s fails (%s)", entry->name, entry->failure.message);
			}
		} else if (entry->display) {
			roll_dismiss(entry, why_absent);
		} else {
			*entry = (struct roll_entry){ 0 };
		}
	}
}

void roll_finish(struct roll *roll) {
	for (size_t i = 0; i < LENGTH(roll->entries); i++) {
		display_destroy(roll->entries[i].display);
	}
}

static bool any(const struct roll *roll, bool (*holds)(const struct roll_entry *entry)) {
	for (size_t i = 0; i < LENGTH(roll->entries); i++) {
		if (holds(&roll->entries[i])) {
			return true;
		}
	}
	return false;
}

bool roll_has_picture(const struct roll *roll) {
	return any(roll, roll_is_live);
}

bool roll_is_changing(const struct roll *roll) {
	return any(roll, is_lost);
}

// A display that is switched off may be given no frame to prove itself with.
static bool keeps_failing(const struct roll_entry *entry) {
	return entry->failures >= STUCK_FAILURES && !(roll_is_live(entry) && entry->display->is_off);
}

static bool has_broken_down(const struct roll_entry *entry) {
	return entry->has_had_display && keeps_failing(entry);
}

// A screen that never lit is not worth restarting for while another one works.
bool roll_is_stuck(const struct roll *roll) {
	return any(roll, roll_has_picture(roll) ? has_broken_down : keeps_failing);
}
