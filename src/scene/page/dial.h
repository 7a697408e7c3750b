// What lets a text show the time.
#pragma once

#include "scene/page/lettering.h"

extern const struct property_table clock_table;

// From the `clock` of a lettering that outlives it. Returns NULL with the reader's error set.
struct dial *dial_create(struct reader *reader, const struct place *place, const struct lettering *lettering,
	struct text_layout **layout);
void dial_destroy(struct dial *dial);
// Of the time that it shows. Returns NULL when out of memory.
struct text_layout *dial_lay_out(const struct dial *dial);

// Gives a text that has a dial the layout for a moment of Unix time. Returns whether that is a new one, and
// tells until when it holds.
bool dial_turn(struct shared_text *text, int64_t wall_ns, int64_t *until_ns);
