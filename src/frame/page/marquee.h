// Text that is too wide for its box, and goes round in it.
#pragma once

#include "frame/page/draft.h"
#include "text/text.h"

// The end of the text leaves as its start comes in again, so it is drawn twice.
enum { MARQUEE_COPIES = 2 };

static inline bool marquee_runs(const struct element *element) {
	return element->type == ELEMENT_TEXT && text_layout_run(element->text->layout) != 0;
}

// Its box, with room above and below for all its ink.
struct bounds marquee_window(const struct element *element);
// Gives how far right each copy is moved, and returns how many there are: one, for any other text.
int marquee_plan(struct draft *draft, double shifts[MARQUEE_COPIES]);
