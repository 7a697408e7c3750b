// What lets a text show the time: all that it takes to lay it out again, on the frame's threads.
#pragma once

#include "scene/text_settings.h"

extern const struct property_table clock_table;

// From the settings' `clock`, which also gives their text. Returns NULL with the reader's error set.
struct dial *dial_create(struct reader *reader, const struct place *place,
	const struct text_settings *settings, struct text_fonts *fonts, struct text_layout **layout);
void dial_destroy(struct dial *dial);

// Gives a text that has a dial the layout for a moment of Unix time. Returns whether that is a new one, and
// tells until when it holds.
bool dial_turn(struct shared_text *text, int64_t wall_ns, int64_t *until_ns);
