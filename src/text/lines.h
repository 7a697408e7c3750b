// Fills lines with clusters, and deals with what does not fit.
#pragma once

#include "text/cluster.h"

struct cluster_range {
	uint32_t first, end;
};

struct line {
	struct cluster_range text, ellipsis;
	double width, ascent, descent;
	bool is_wrapped; // its paragraph goes on in the next line
};

// Lengths are the spans' own, to be multiplied by the scale.
struct lines {
	struct array items; // at least one
	double scale, width, height;
};

bool lines_fill(struct lines *lines, struct shaping *shaping, const struct text_request *request);
