// The render thread. It draws one picture at a time, and gives up a slow one when its scene is replaced.
#pragma once

#include <systemd/sd-event.h>

#include "base/error.h"
#include "frame/frame.h"

enum paint_kind {
	PAINT_FRAME,
	PAINT_SCREENSHOT,
	PAINT_NOTHING, // only takes in the commits, which would otherwise pile up
	PAINT_KIND_COUNT,
};

struct painting {
	enum paint_kind kind;
	struct raster_surface surface;
	unsigned age; // as for frame_draw()
	uint64_t time_ns;

	// Once it is done:
	int status; // of frame_draw()
	uint64_t revision, duration_ns, next_change_ns;
	bool animating;
	struct frame_damage damage;
};

// Called from the loop. It may start the next painting.
typedef void painter_handler(void *context, struct painting painting);

// Borrows the frame. Returns NULL with `error` set.
struct painter *painter_create(
	sd_event *loop, struct frame *frame, painter_handler *done, void *context, struct error *error);
// Cancels what is being drawn. Takes NULL.
void painter_destroy(struct painter *painter);

bool painter_is_busy(const struct painter *painter);
void painter_start(struct painter *painter, struct painting painting);
// What is being drawn, if anything, is out of date.
void painter_hurry(struct painter *painter);
