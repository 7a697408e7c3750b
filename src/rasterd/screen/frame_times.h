// How long the latest frames took to draw. Zeroed is empty.
#pragma once

#include "protocol/protocol.h"

enum { FRAME_TIMES_KEPT = 256 };

struct frame_times {
	uint32_t microseconds[FRAME_TIMES_KEPT];
	uint64_t count;
};

void frame_times_add(struct frame_times *times, uint64_t duration_ns);
// Fills in the figures in milliseconds, unless there has been no frame.
void frame_times_describe(const struct frame_times *times, struct screen_status *status);
