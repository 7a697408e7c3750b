// Turns curves into lines, and leaves out the points that would not show.
#pragma once

#include "vector/tracer.h"

// Calls `take` for each subpath.
void flatten_path(struct tracer *tracer, const struct path *path,
	void (*take)(struct tracer *tracer, struct polyline line));
