// What outputs.c and outputs_flip.c share.
#pragma once

#include "rasterd/screen/outputs.h"

enum output_state {
	OUTPUT_ABSENT,
	OUTPUT_FREE,
	OUTPUT_ACQUIRED,
	OUTPUT_ABANDONED, // lost while its buffer is being drawn into
	OUTPUT_PRESENTED,
};

// It outlasts its displays, so that a screen which comes back is where it was, and as bright.
struct output {
	struct outputs *all;
	enum output_state state;
	struct display *display; // unless it is absent
	int brightness, configured_brightness; // in percent, or -1
};

struct outputs {
	const struct options *options;
	struct outputs_listener listener;
	struct displays *displays;
	sd_event_source *news; // tells the listener of all the changes in a turn of the loop at once
	bool is_off;

	struct desk desk;
	struct output items[DISPLAY_MAX_OUTPUTS]; // in the desk's order
	struct output_status statuses[DISPLAY_MAX_OUTPUTS];

	unsigned frames_held; // draws of the scene presented since the desk changed; it stops counting soon
	bool is_rearranged; // since the frame was acquired
	bool has_flipped; // on some output, as `flip` says, since it was presented
	struct display_flip flip;
};

void outputs_handle_shown(void *output, const struct display_flip *flip);
// Says shown() if no output is still to show the frame.
void outputs_check_shown(struct outputs *outputs);
