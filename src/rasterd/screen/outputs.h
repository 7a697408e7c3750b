// All the displays as one: they take each frame together, and it is shown once all of them show it.
#pragma once

#include "display/displays.h"
#include "protocol/protocol.h"
#include "rasterd/config/options.h"
#include "rasterd/screen/desk.h"

// All are called from the loop, never from inside an outputs_ function.
struct outputs_listener {
	void (*shown)(void *context, const struct display_flip *flip);
	// Which outputs there are, or what one of them is like.
	void (*changed)(void *context);
	void (*seat_changed)(void *context);
	void *context;
};

// Borrows the options. Having no display is not an error. Returns NULL with `error` set.
struct outputs *outputs_create(sd_event *loop, const struct options *options,
	const struct outputs_listener *listener, struct error *error);
// No thread may be drawing. Takes NULL.
void outputs_destroy(struct outputs *outputs);
// Follows the options' new values.
void outputs_configure(struct outputs *outputs);

struct displays *outputs_displays(const struct outputs *outputs);
// Of the outputs that are present.
size_t outputs_count(const struct outputs *outputs);
const struct desk *outputs_desk(const struct outputs *outputs);
// Takes over what a copy of the desk has learnt from desk_follow_layers().
void outputs_follow_layers(struct outputs *outputs, const struct desk *copy);
// The list lasts until the next call.
void outputs_describe(struct outputs *outputs, struct screen_status *status);

struct outputs_frame {
	uint64_t due_ns, refresh_ns; // of the latest and the slowest
	unsigned age; // as for frame_draw()
};

// Returns false unless there are outputs, and all are free. Their buffers are then in the desk's targets.
bool outputs_acquire(struct outputs *outputs, struct outputs_frame *frame);
// `damage` is NULL for a picture that is no draw of the scene. Ends in shown(), unless all are lost first.
void outputs_present(struct outputs *outputs, const struct frame_damage *damage);
void outputs_release(struct outputs *outputs);

// It holds for those that come later too.
void outputs_set_power(struct outputs *outputs, bool is_on);
// In percent. `name` is NULL for all that have a backlight. An output keeps it when it is plugged in again.
bool outputs_set_brightness(struct outputs *outputs, const char *name, int percent, struct error *error);
