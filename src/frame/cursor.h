// The pointer's arrow, over all layers.
#pragma once

#include "frame/frame.h"
#include "frame/page/listing.h"

// Zeroed is hidden.
struct cursor {
	struct frame_cursor place;
	struct area area;
	double scale;
	struct path arrow;
};

// Damages where it was and where it is.
void cursor_move(struct cursor *cursor, struct frame_cursor place, struct damage *damage);
void cursor_list(const struct cursor *cursor, struct listing *listing);
void cursor_finish(struct cursor *cursor);
