// Turns touches into events that name nodes, and into pressed states, scrolling, panning and orbiting.
//
// It writes to the live trees, so it runs on the thread that has the frame:
//     gestures_step_back(gestures);
//     frame_update(frame, time_ns);
//     gestures_run(gestures, frame, &job, &reports, &news);
//     frame_draw(frame, &job);
#pragma once

#include <jansson.h>

#include "base/array.h"
#include "frame/frame.h"
#include "input/report.h"

enum news_kind { NEWS_PRESS, NEWS_DRAG, NEWS_RELEASE, NEWS_TAP, NEWS_CANCEL, NEWS_GESTURE };

struct news_item {
	enum news_kind kind;
	json_t *params; // NULL if memory ran out
};

// Returns NULL when out of memory.
struct gestures *gestures_create(void);
// Comes before the frame is destroyed. Takes NULL.
void gestures_destroy(struct gestures *gestures);

// Gives pressed nodes their own values back, so that commits find them as they were left.
void gestures_step_back(struct gestures *gestures);

struct gesture_outcome {
	bool has_changed; // the picture
	bool glides; // so it will change again with time
};

// Takes an array of touches and pointer reports, and adds news_items to another.
struct gesture_outcome gestures_run(struct gestures *gestures, struct frame *frame,
	const struct frame_job *job, const struct array *reports, struct array *news);

// The results of `pick` and `node.locate`, from a frame that has been placed. `layer` is NULL for any in the
// first. The second gives JSON's null if the node does not show, and false if no touch can reach it.
json_t *gestures_pick(struct frame *frame, const char *layer, struct point at);
json_t *gestures_locate(struct frame *frame, const char *layer, const char *id);
