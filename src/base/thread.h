#pragma once

#include <pthread.h>

// Like pthread_create(), but the thread takes no signals: those are for the program's own threads.
int thread_start(pthread_t *thread, void *(*run)(void *), void *context);

// Linux 6.12 and later let a thread that wakes take the CPU from one with longer turns, and need no privilege
// to set them. No thread's share of the CPU changes. Older kernels ignore both calls.

// For the calling thread, and those that it starts from now on.
void thread_take_long_turns(void);
// For the calling thread alone.
void thread_take_short_turns(void);

// Has the kernel see now, and not at its next tick, whether another thread is owed this CPU. Unlike
// sched_yield(), it gives up nothing.
void thread_let_others_in(void);
