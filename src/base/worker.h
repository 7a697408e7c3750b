// A thread that runs one job at a time for an event loop, and reports back on the loop's thread.
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

typedef void worker_job(void *context);

// `done` follows each job, and may start another or destroy the worker. Returns NULL with errno set.
struct worker *worker_create(sd_event *loop, worker_job *done, void *context);
// Waits for the job, if there is one, without calling `done`. Takes NULL.
void worker_destroy(struct worker *worker);

// Changes what its jobs and `done` are given, while it is not busy.
void worker_assign(struct worker *worker, void *context);
void worker_start(struct worker *worker, worker_job *job);
// From worker_start() until `done` is called. False for NULL.
bool worker_is_busy(const struct worker *worker);
