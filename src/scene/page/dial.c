#include "scene/page/dial.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "text/clock.h"

#define SECOND_NS INT64_C(1000000000)

struct dial {
	struct wall_clock *clock;
	struct clock_reading reading;
	const struct lettering *lettering;
};

struct clock_settings {
	const char *format, *zone, *locale;
};

static const struct property clock_properties[] = {
	{ "format", read_short_string, FIELD(struct clock_settings, format), .initial.string = "%H:%M",
		.takes = TAKES_STRING },
	{ "time_zone", read_short_string, FIELD(struct clock_settings, zone), .takes = TAKES_STRING },
	{ "locale", read_short_string, FIELD(struct clock_settings, locale), .takes = TAKES_STRING },
};
const struct property_table clock_table = { "a clock", PROPERTIES(clock_properties) };

static bool set_up(struct reader *reader, const struct place *place, const json_t *json, struct dial *dial) {
	struct clock_settings settings;
	struct error hint;
	if (!properties_read(reader, place, (json_t *)json, &clock_table, &settings)) {
		return false;
	}
	dial->clock = wall_clock_create(settings.format);
	if (!dial->clock) {
		return reader_out_of_memory(reader);
	}
	if (settings.zone && !wall_clock_set_zone(dial->clock, settings.zone, &hint)) {
		return reader_invalid(reader, PLACE_KEY(place, "time_zone"), "no time zone %s; %s",
			quote(settings.zone).text, hint.message);
	}
	if (settings.locale && !wall_clock_set_locale(dial->clock, settings.locale, &hint)) {
		return reader_invalid(reader, PLACE_KEY(place, "locale"), "no locale %s; %s",
			quote(settings.locale).text, hint.message);
	}
	return wall_clock_read(dial->clock, time(NULL), &dial->reading) ||
		reader_too_many(reader, PLACE_KEY(place, "format"), "a clock's text", CLOCK_MAX_TEXT - 2, "bytes");
}

static struct text_layout *lay_out(const struct dial *dial, const char *text, struct error *error) {
	const struct text_settings *settings = &dial->lettering->settings;
	struct text_request request = text_settings_request(settings);
	request.spans = &(struct text_span){ .text = text, .style = settings->style };
	request.span_count = 1;
	return text_layout_create(dial->lettering->fonts, &request, error);
}

struct text_layout *dial_lay_out(const struct dial *dial) {
	return lay_out(dial, dial->reading.text, &(struct error){ 0 });
}

struct dial *dial_create(struct reader *reader, const struct place *place, const struct lettering *lettering,
	struct text_layout **layout) {
	struct dial *dial = calloc(1, sizeof(*dial));
	if (!dial) {
		(void)reader_out_of_memory(reader);
		return NULL;
	}
	dial->lettering = lettering;
	if (set_up(reader, PLACE_KEY(place, "clock"), lettering->settings.clock, dial)) {
		struct error cause;
		*layout = lay_out(dial, dial->reading.text, &cause);
		if (*layout) {
			return dial;
		}
		reader_pass_on(reader, place, SCENE_ERROR_LIMIT_EXCEEDED, &cause);
	}
	dial_destroy(dial);
	return NULL;
}

void dial_destroy(struct dial *dial) {
	if (dial) {
		wall_clock_destroy(dial->clock);
		free(dial);
	}
}

bool dial_turn(struct shared_text *text, int64_t wall_ns, int64_t *until_ns) {
	struct dial *dial = text->dial;
	const int64_t second = MAX(wall_ns, 0) / SECOND_NS;
	struct text_layout *layout = NULL;
	if (second < dial->reading.from || second >= dial->reading.until) {
		struct clock_reading reading;
		struct error error;
		wall_clock_read(dial->clock, second, &reading);
		if (strcmp(reading.text, dial->reading.text) != 0 &&
			!(layout = lay_out(dial, reading.text, &error))) {
			// For lack of memory, so it tries again soon.
			*until_ns = (second + 1) * SECOND_NS;
			return false;
		}
		dial->reading = reading;
	}
	if (layout) {
		text_layout_destroy(text->layout);
		text->layout = layout;
	}
	*until_ns = dial->reading.until * SECOND_NS;
	return layout;
}
