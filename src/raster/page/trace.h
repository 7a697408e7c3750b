// Flattens a path, and draws it with a pen.
#pragma once

#include "raster/page/pen.h"

// Zeroed is empty. Its memory is kept from one path to the next.
struct tracing {
	struct outline outline;
	struct pen_memory memory;
};

struct trace_target {
	int width, height; // of the surface
	struct area tiles; // that are wanted, if they are also marked
	const uint8_t *marks; // as a job's `tiles`
	const atomic_bool *cancel; // or NULL
	pen_receiver *receive;
	void *context;
};

// Returns false when out of memory.
bool trace_path(struct tracing *tracing, const struct raster_path *path, const struct trace_target *target);
void tracing_finish(struct tracing *tracing);

// Whether its chains are of dots rather than edges.
bool path_is_hairline(const struct raster_path *path);
