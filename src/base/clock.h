#pragma once

#include <stdint.h>
#include <time.h>

// The clock that KMS stamps its flips with, and libinput its events.
static inline uint64_t clock_now_ns(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// The Unix time at which that clock read 0.
static inline int64_t clock_wall_offset_ns(void) {
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec - (int64_t)clock_now_ns();
}
