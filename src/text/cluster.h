// Shaped text, which holds for any width and scale, so that lines can be filled again at little cost.
#pragma once

#include "text/face.h"
#include "text/text.h"

struct shaped_glyph {
	const struct glyph *glyph;
	struct point position; // from the start of its cluster
};

// What a reader takes for one character, or a ligature of several. No line breaks inside one.
struct cluster {
	const struct text_span *span;
	const struct face *face; // of its glyphs
	const struct face *first_face; // of its span's font, before any fallback
	uint32_t first_glyph, glyph_count;
	float advance;
	float spacing; // after it, unless it ends a line
	float hyphen; // the advance of a soft hyphen, which shows only at the end of a line
	struct point offset; // of the pen, before it
	uint8_t level; // odd ones run from right to left
	bool is_right_to_left; // its paragraph
	bool may_start_line, ends_paragraph;
	bool is_space, is_tab;
};

struct shaping {
	struct text_fonts *fonts;
	struct error *error;
	struct array clusters; // in the order of the text; every paragraph has at least one
	struct array glyphs; // of struct shaped_glyph
	struct array faces; // holds those in use
};
