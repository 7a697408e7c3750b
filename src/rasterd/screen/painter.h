// The render thread. It draws one picture at a time, and gives up a slow one when its scene is replaced.
#pragma once

#include <systemd/sd-event.h>

#include "base/error.h"
#include "frame/frame.h"
#include "rasterd/screen/desk.h"
#include "rasterd/screen/picture.h"
#include "rasterd/screen/relay.h"

enum paint_kind {
	PAINT_FRAME, // into the desk's targets, like the next
	PAINT_BLACK,
	PAINT_SCREENSHOT,
	PAINT_NOTHING, // only takes in the commits and lays them out
	PAINT_KIND_COUNT,
};

struct paint_task {
	enum paint_kind kind;
	struct desk desk; // it is arranged anew if other outputs are named by then
	struct picture_order order; // of a screenshot
	unsigned age; // as for frame_draw()
	uint64_t time_ns;
	uint64_t number; // from 1

	// Once it is done:
	int status; // of frame_draw()
	uint64_t revision, duration_ns, next_change_ns;
	bool animating, is_rearranged;
	struct raster_surface picture; // the screenshot, from malloc(); it has no pixels after a failure
	struct frame_damage damage;
};

// Called from the loop. It may start the next task, which overwrites this one.
typedef void painter_handler(void *context, struct paint_task *task);

// Borrows the frame and the relay. Returns NULL with `error` set.
struct painter *painter_create(sd_event *loop, struct frame *frame, struct relay *relay,
	painter_handler *done, void *context, struct error *error);
// Cancels what is being drawn. Takes NULL.
void painter_destroy(struct painter *painter);

bool painter_is_busy(const struct painter *painter);
void painter_start(struct painter *painter, const struct paint_task *task);
// It changes for as long as painting gets on.
uint64_t painter_progress(const struct painter *painter);
// What is being drawn, if anything, is out of date.
void painter_hurry(struct painter *painter);
