// The properties of text, and how they are gathered for one layout.
#pragma once

#include "scene/reading/property.h"
#include "text/text.h"

// It borrows strings from the JSON that it was read from.
struct text_settings {
	struct text_style style;
	struct text_request request; // but for its spans and its size
	float size[2];
	const json_t *text, *clock;
	struct marquee marquee; // a negative gap follows the font
	float offset[2], rotation; // of a span
};

// Their fields are in a text_settings, not in the element.
extern const struct property font_properties[9], text_properties[12];
extern const struct property_table text_table; // both of those
extern const struct property_table text_span_table;
property_reader read_short_string;

void text_settings_init(struct text_settings *settings);
// Stores the text properties of a node, which have been checked, and hold no null. `json` may be NULL.
void text_settings_apply(struct reader *reader, json_t *json, struct text_settings *settings);
// All but its spans.
struct text_request text_settings_request(const struct text_settings *settings);
// Returns NULL with the reader's error set.
struct text_layout *text_settings_lay_out(struct reader *reader, const struct place *place,
	const struct text_settings *settings, struct text_fonts *fonts);
