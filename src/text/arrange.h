// Aligns lines in their box, puts their clusters in the order in which they are seen, and lists what to draw.
#pragma once

#include "text/layout.h"
#include "text/lines.h"

// Fails when out of memory.
bool arrange_lines(struct text_layout *layout, const struct lines *lines, const struct shaping *shaping,
	const struct text_request *request);
