#pragma once

#include <pthread.h>
#include <stdint.h>

// Like pthread_create(), but the thread takes no signals: those are for the program's own threads.
int thread_start(pthread_t *thread, void *(*run)(void *), void *context);

// Linux 6.12 and later let a thread that wakes take the CPU from one with longer turns, and need no privilege
// to set them. No thread's share of the CPU changes. Older kernels ignore both calls.

// For the calling thread, and those that it starts from now on.
void thread_take_long_turns(void);
// For the calling thread alone.
void thread_take_short_turns(void);

// With every CPU busy, a thread that is owed one may wait for the kernel's next tick. Busy threads avoid that
// by calling thread_let_others_in() often, each with a time of its own that starts at 0. Unlike
// sched_yield(), it gives up nothing; and it does nothing unless others were expected within the last second.
void thread_expect_others(void);
void thread_let_others_in(uint64_t *last_ns);
