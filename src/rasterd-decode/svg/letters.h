// The characters of a <text> element, each with its style and what its attributes say about its place.
#pragma once

#include "rasterd-decode/svg/import.h"

// The <text>, or an element inside it.
struct svg_span {
	struct svg_context context;
	const struct svg_span *parent;
	double shift, opacity; // these take in the spans around it; the first is its baseline-shift, downwards
	double baseline; // how far below its y the letters stand
	bool is_visible;
};

enum svg_placement { SVG_X, SVG_Y, SVG_DX, SVG_DY, SVG_ROTATE, SVG_PLACEMENT_COUNT };

struct svg_letter {
	const struct svg_span *span;
	char utf8[5];
	float placement[SVG_PLACEMENT_COUNT]; // NAN where none is given
};

struct svg_letters {
	struct array letters; // of struct svg_letter, with white space collapsed
	struct array spans; // of pointers, the first being to the <text>'s
	bool shows; // any span is visible
};

struct svg_letters svg_letters_read(const struct svg_context *text);
void svg_letters_finish(struct svg_letters *letters);
