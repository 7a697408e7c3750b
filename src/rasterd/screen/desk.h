// Lays the outputs out on the desktop: the one picture that is drawn, of which each shows a rectangle.
//
// The page, which layers share unless they name an output, is at its top left. Outputs with a scene of their
// own come after that.
#pragma once

#include "display/settings.h"
#include "frame/frame.h"

// Outputs at one position mirror the first of them, but for those that a layer names.
struct desk_output {
	char name[DISPLAY_NAME_SIZE];
	int x, y; // on the page
	bool is_present;
	bool keeps_room; // in a page that spans several, even while it is not present
	bool is_named; // by a layer
	struct raster_target target; // desk_arrange() sets its `rect`
};

// It holds no pointer into itself, so it may be copied.
struct desk {
	struct desk_output outputs[DISPLAY_MAX_OUTPUTS];
	size_t count;
	int width, height;
	struct frame_region regions[1 + DISPLAY_MAX_OUTPUTS];
	size_t region_count;
};

// With no output present, the last size and regions stay.
void desk_arrange(struct desk *desk);
// Notes which outputs the frame's layers name. Returns true if that has changed.
bool desk_follow_layers(struct desk *desk, const struct frame *frame, uint64_t time_ns);
// Returns NULL unless it is present.
const struct desk_output *desk_find(const struct desk *desk, const char *name);
