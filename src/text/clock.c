#include "text/clock.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "text/pango.h"

// Every zone in use is whole quarters of an hour from UTC, and changes on one.
enum { MINUTE = 60, QUARTER_HOUR = 15 * MINUTE, FURTHEST_LOOK = 26 * 60 * MINUTE };

struct wall_clock {
	GTimeZone *zone;
	locale_t locale;
	char format[]; // after a space, so that strftime() gives nothing only for a text that is too long
};

struct wall_clock *wall_clock_create(const char *format) {
	size_t size = strlen(format) + 2;
	struct wall_clock *clock = malloc(sizeof(*clock) + size);
	if (!clock || !(clock->locale = newlocale(LC_ALL_MASK, "C", NULL))) {
		free(clock);
		return NULL;
	}
	clock->zone = g_time_zone_new_local();
	snprintf(clock->format, size, " %s", format);
	return clock;
}

void wall_clock_destroy(struct wall_clock *clock) {
	if (clock) {
		g_time_zone_unref(clock->zone);
		freelocale(clock->locale);
		free(clock);
	}
}

bool wall_clock_set_zone(struct wall_clock *clock, const char *name, struct error *error) {
	// GLib would open any path.
	bool is_name = *name && !strchr("/:", *name) && !strchr(name, '.');
	GTimeZone *zone = is_name ? g_time_zone_new_identifier(name) : NULL;
	if (!zone) {
		return error_set(error, "use a name such as \"Europe/Paris\", from `timedatectl list-timezones`");
	}
	g_time_zone_unref(clock->zone);
	clock->zone = zone;
	return true;
}

// Takes "fr_FR", "fr-FR" and "fr_FR.utf8" alike, and always finds the one in UTF-8.
bool wall_clock_set_locale(struct wall_clock *clock, const char *name, struct error *error) {
	char full[64];
	int length = (int)strcspn(name, ".@");
	bool fits = snprintf(full, sizeof(full), "%.*s.UTF-8%s", length, name, name + strcspn(name, "@")) <
		(int)sizeof(full);
	char *dash = fits ? memchr(full, '-', length) : NULL;
	if (dash) {
		*dash = '_';
	}
	locale_t locale =
		fits && !strpbrk(full, "/;=") ? newlocale(LC_TIME_MASK | LC_CTYPE_MASK, full, NULL) : NULL;
	if (!locale) {
		return error_set(
			error, "`locale -a` lists those that are installed, and `dpkg-reconfigure locales` adds more");
	}
	freelocale(clock->locale);
	clock->locale = locale;
	return true;
}

static bool write_time(const struct wall_clock *clock, int64_t second, char text[CLOCK_MAX_TEXT]) {
	int interval = g_time_zone_find_interval(clock->zone, G_TIME_TYPE_UNIVERSAL, second);
	int offset = g_time_zone_get_offset(clock->zone, interval);
	time_t local = (time_t)(second + offset);
	struct tm parts = { 0 };
	gmtime_r(&local, &parts);
	parts.tm_isdst = g_time_zone_is_dst(clock->zone, interval);
	parts.tm_gmtoff = offset;
	parts.tm_zone = g_time_zone_get_abbreviation(clock->zone, interval);
	size_t length = strftime_l(text, CLOCK_MAX_TEXT, clock->format, &parts, clock->locale);
	memmove(text, text + 1, length);
	text[length > 0 ? length - 1 : 0] = '\0';
	return length > 0;
}

static bool says_the_same(const struct wall_clock *clock, int64_t second, const char *text) {
	char later[CLOCK_MAX_TEXT];
	write_time(clock, second, later);
	return strcmp(later, text) == 0;
}

bool wall_clock_read(const struct wall_clock *clock, int64_t second, struct clock_reading *reading) {
	bool fits = write_time(clock, second, reading->text);
	reading->from = second;
	reading->until = second + 1;
	// Text that outlasts a second shows no seconds, and text that outlasts a minute no minutes.
	for (int64_t step = MINUTE;
		 reading->until < second + FURTHEST_LOOK && says_the_same(clock, reading->until, reading->text);
		 step = QUARTER_HOUR) {
		reading->until += step - reading->until % step;
	}
	return fits;
}
