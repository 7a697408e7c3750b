// A fixed team of threads that runs one parallel loop at a time.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { POOL_MAX_THREADS = 64 };

// `worker` is below pool_threads(), and no two running calls share one.
typedef void pool_task(void *context, size_t index, int worker);

// `threads` includes the caller of pool_run(); 0 is one for each CPU that the process may use.
// Returns NULL with errno set.
struct pool *pool_create(int threads);
void pool_destroy(struct pool *pool);
int pool_threads(const struct pool *pool);
// A number that changes whenever a task is begun. Any thread may ask.
uint64_t pool_progress(const struct pool *pool);

// Calls task for each index below count, and returns when all are done. One caller at a time.
void pool_run(struct pool *pool, size_t count, pool_task *task, void *context);
