// The physics of one value that a finger moves: stretching past its limits, coasting, and springing back.
#pragma once

#include <stdbool.h>

struct axis {
	double value, min, max;
	double give; // it stretches ever less, and never this far, past a limit
	bool is_angle; // with no limits, so that whole turns count for nothing
	double grain; // the most that it can change unseen
};

struct glide {
	double velocity; // per second
	double lag; // the seconds in which that falls to 1/e
};

// Moves it with a finger.
void axis_drag(struct axis *axis, double change);

// After a finger has let go.
struct glide glide_flick(const struct axis *axis, double velocity);
// For a click of a wheel, which adds to the distance that `earlier` has left to go.
struct glide glide_nudge(const struct axis *axis, struct glide earlier, double distance);
// The path does not depend on how time is divided. Returns false once it is at rest.
bool glide_step(struct glide *glide, struct axis *axis, double seconds);
