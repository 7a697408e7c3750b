// The time of day as text, in any time zone and locale. It touches neither the process's zone nor its locale.
#pragma once

#include <stdint.h>

#include "base/error.h"

enum { CLOCK_MAX_TEXT = 1 << 10 };

// What a clock says from one second of Unix time until another.
struct clock_reading {
	char text[CLOCK_MAX_TEXT]; // valid UTF-8
	int64_t from, until;
};

// `format` is strftime()'s. It is in the system's zone and the C locale. Returns NULL when out of memory.
struct wall_clock *wall_clock_create(const char *format);
void wall_clock_destroy(struct wall_clock *clock);
bool wall_clock_set_zone(struct wall_clock *clock, const char *name, struct error *error);
bool wall_clock_set_locale(struct wall_clock *clock, const char *name, struct error *error);

// Any number of threads may read at once. Returns false, with empty text, if that would be too long.
bool wall_clock_read(const struct wall_clock *clock, int64_t second, struct clock_reading *reading);
