// The outputs that should have a display, by name, and how each has fared. Each search calls the roll anew.
#pragma once

#include "display/backend.h"
#include "display/settings.h"
#include "display/verdict.h"

struct roll_entry {
	char name[DISPLAY_NAME_SIZE]; // empty if the entry is free
	struct display_settings settings;
	struct display *display; // may be lost
	bool is_called; // in this search
	bool is_dismissed; // the display was lost through no fault
	bool has_had_display;
	int failures; // since it last showed a frame
	struct error failure;
	uint64_t retry_ns;
};

// Zeroed is empty.
struct roll {
	struct roll_entry entries[DISPLAY_MAX_OUTPUTS];
};

// Destroys the lost displays that nobody draws on.
void roll_begin(struct roll *roll);
// Dismisses a display that has other settings. Returns NULL if there are too many outputs.
struct roll_entry *roll_call(struct roll *roll, const char *name, const struct display_settings *settings);
// Dismisses the displays that were not called, and reports the failing ones.
void roll_end(struct roll *roll, const char *why_absent, struct verdicts *verdicts);
void roll_finish(struct roll *roll);

bool roll_is_live(const struct roll_entry *entry);
bool roll_needs_display(const struct roll_entry *entry);
void roll_fail(struct roll_entry *entry, const struct error *why);
void roll_dismiss(struct roll_entry *entry, const char *why);

bool roll_has_picture(const struct roll *roll);
// Whether a lost display has yet to be destroyed.
bool roll_is_changing(const struct roll *roll);
bool roll_is_stuck(const struct roll *roll);
