#pragma once

#include <pthread.h>

// Like pthread_create(), but the thread takes no signals: those are for the program's own threads.
int thread_start(pthread_t *thread, void *(*run)(void *), void *context);
