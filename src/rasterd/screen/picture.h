// Screenshots. They are drawn afresh, since a display's memory is never read.
#pragma once

#include "rasterd/screen/desk.h"

struct picture_order {
	char output[DISPLAY_NAME_SIZE]; // as a viewer sees it; the whole desktop if there is none of this name
	bool is_black;
};

// Takes a job for the desktop. Returns as frame_draw() does, and only on success has the picture packed
// pixels, from malloc().
int picture_take(struct raster_surface *picture, const struct picture_order *order, const struct desk *desk,
	struct frame *frame, struct frame_job job);
