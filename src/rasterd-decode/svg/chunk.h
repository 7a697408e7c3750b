// Text is cut into chunks wherever it has an x of its own, and each chunk becomes a text node.
#pragma once

#include "rasterd-decode/svg/letters.h"

enum { SVG_MAX_OVERLAYS = 8 };

struct svg_chunk {
	const struct svg_letter *letters;
	size_t count;
	const struct svg_span *owner; // the innermost that holds all of them but spaces
	bool shows; // any of them
	struct point start; // on the baseline
	double end_y; // the pen's
	double width; // a guess
	// A span of a text node can have only a colour, so each one with a gradient is a node over the first.
	const struct svg_span *overlays[SVG_MAX_OVERLAYS];
	size_t overlay_count;
};

// The first chunk of the letters, with the pen at `y`.
struct svg_chunk svg_chunk_take(const struct svg_letter *letters, size_t count, double y);
// The `text` and the font of its node, or of the node of one of its overlays.
json_t *svg_chunk_content(const struct svg_chunk *chunk, const struct svg_span *overlay);
