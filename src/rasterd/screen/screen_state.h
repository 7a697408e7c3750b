// What the parts of the screen share: screen.c puts it together, screen_schedule.c decides what the painter
// does and when, and screen_requests.c serves the protocol.
#pragma once

#include "rasterd/screen/blanking.h"
#include "rasterd/screen/frame_times.h"
#include "rasterd/screen/outputs.h"
#include "rasterd/screen/painter.h"
#include "rasterd/screen/screen.h"
#include "rasterd/screen/wall_watch.h"

// What the outputs hold, whichever they are and even if there are none.
enum screen_state {
	SCREEN_OUTDATED, // nothing that will do, so a frame is due
	SCREEN_LIVE, // the latest frame
	SCREEN_STARVED, // a frame ran out of memory; it is tried again after a while, or after a commit
	SCREEN_DARKENING, // it is blanked, and a black frame is due
	SCREEN_DARK,
};

// The last frame of the scene to be presented.
struct latest_frame {
	uint64_t revision, time_ns, duration_ns, next_change_ns;
	bool animating;
	bool is_on_its_way;
};

struct screen {
	struct scene *scene;
	struct protocol *protocol;
	struct frame *frame;
	struct painter *painter;
	struct outputs *outputs;
	struct relay *relay;
	struct blanking blanking;
	struct wall_watch wall;
	sd_event_source *alarm; // for the next change of a picture that stands still until then, or the next try

	enum screen_state state;
	struct latest_frame latest;
	bool replaced; // the scene was, since the current or last frame began
	uint64_t revision_taken; // by any kind of painting
	uint64_t next_intake_ns; // of commits, while nothing is drawn
	uint64_t tasks_started, last_ticket; // a ticket is the number of the task that a loan waits for
	bool wants_picture;
	struct picture_order order;
	uint64_t progress; // the painter's, when the watchdog last asked

	struct frame_times times;
	uint64_t missed_vblanks, cancelled_frames, tiles_drawn;
};

// Starts a painting, if the painter is free and there is something to do.
void screen_schedule(struct screen *screen);
// What the outputs show has to be drawn again.
void screen_outdate(struct screen *screen);
// "no display" or "blanked", or NULL.
const char *screen_why_not_shown(const struct screen *screen);

int screen_handle_alarm(sd_event_source *source, uint64_t now, void *screen);
painter_handler screen_handle_painted;
void screen_handle_shown(void *context, const struct display_flip *flip);
