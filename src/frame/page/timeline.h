// Runs the animations of a tree's elements. Those that have ended cost nothing, until time goes back.
#pragma once

#include "frame/frame.h"
#include "scene/tree.h"

struct pool;

struct moment {
	int64_t time_ns; // on the tree's clock
	int64_t wall_ns; // in Unix time
};

// Zeroed is ready.
struct timeline {
	struct array runners; // the elements on the tree's `animated` list
	bool is_listed; // whether that is up to date
	int64_t rested_ns; // all on the tree's `rested` list have ended by this time
};

// For an element that an update has changed.
void timeline_touch(struct timeline *timeline, const struct element *element);
// Gives the elements their values, and marks their instances. Returns false when out of memory.
bool timeline_run(struct timeline *timeline, struct tree *tree, struct pool *pool, struct moment now);
void timeline_finish(struct timeline *timeline);

// Adds a frame_ending for each awaited animation that has ended. One that there is no memory for waits.
void timeline_report(struct tree *tree, int64_t time_ns, struct array *endings);
// When the first awaited animation ends, or INT64_MAX.
int64_t timeline_next_ending(const struct tree *tree);
