// Shapes one of Pango's items: a stretch of a paragraph with one font, script and direction.
#pragma once

#include "text/cluster.h"
#include "text/pango.h"

// The spans, end to end.
struct characters {
	const struct text_span *spans;
	int count;
	// One for each character, and one for the end.
	gunichar *codes;
	uint32_t *owners; // the index of its span
	PangoLogAttr *breaks;
};

// The item begins at the character `start`, and its clusters as `model`. Fails when out of memory.
bool item_shape(struct shaping *shaping, const struct characters *characters, const PangoItem *item,
	int start, struct face *face, const struct cluster *model);
