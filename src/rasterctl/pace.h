// Times are seconds of the monotonic clock, as the daemon's are.
#pragma once

#include <errno.h>
#include <time.h>

#include "base/clock.h"

static inline double pace_now(void) {
	return (double)clock_now_ns() / 1e9;
}

static inline void pace_sleep_until(double time) {
	struct timespec due = { .tv_sec = (time_t)time };
	due.tv_nsec = (long)((time - (double)due.tv_sec) * 1e9);
	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == EINTR) {
	}
}
