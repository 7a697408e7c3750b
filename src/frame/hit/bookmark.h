// Finding a spot again: by the way to it, or by its id.
#pragma once

#include "frame/hit/spot.h"

// It lasts through commits, provided that it is followed after each frame_update(): only then can no new
// node have the address of an old one. Zeroed is empty.
struct bookmark {
	uint64_t serial; // of the tree
	struct array nodes; // their addresses, from the spot up; they are compared, and never read
};

// Returns false when out of memory.
bool bookmark_set(struct bookmark *bookmark, struct spot spot);
void bookmark_finish(struct bookmark *bookmark);

// In both of these the painting may be NULL.

// None if it has been removed, hidden or given another parent.
struct spot bookmark_follow(const struct bookmark *bookmark, struct painting *painting);
// The first node that shows and has this id, or none.
struct spot spot_named(struct painting *painting, const char *layer, const char *id);
