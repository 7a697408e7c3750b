// All that it takes to lay a text out again on the frame's threads, for its clock or an animation.
#pragma once

#include "scene/page/text_settings.h"

// Zeroed is empty.
struct lettering {
	struct text_settings settings; // it owns the strings of their style, and borrows their JSON
	struct text_fonts *fonts; // a reference
	uint64_t moved; // a bit for each float of the settings that an animation has set
};

bool lettering_init(struct reader *reader, struct lettering *lettering, const struct text_settings *settings,
	struct text_fonts *fonts);
void lettering_finish(struct lettering *lettering);

// These are for the properties of text that animate.

float *lettering_numbers(const struct shared_text *text, const struct property *property);
// Gives the start of a move towards `to`. Where a 0 stands for "as the text needs", `to` may not be reached
// by degrees, and the start is then the end.
void lettering_start(
	const struct shared_text *text, const struct property *property, const float *to, float *from);
bool lettering_has_moved(const struct shared_text *text, const struct property *property);
// Returns whether the text has a new layout.
bool lettering_move(struct shared_text *text, const struct property *property, const float *numbers);
// Leaves the property to the next text's own settings.
void lettering_release(struct shared_text *text, const struct property *property);
// Gives a text what animations have made of the one that it replaces.
void lettering_carry_over(const struct shared_text *old, struct shared_text *text);
