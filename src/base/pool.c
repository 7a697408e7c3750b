#include "base/pool.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/thread.h"
#include "base/util.h"

// Long enough to bridge the gaps between the loops of one frame, since waking a thread takes as long.
enum { SPIN_NS = 100 * 1000 };

// A number that threads can wait on.
struct beacon {
	_Alignas(64) atomic_uint value;
	atomic_uint sleepers;
};

struct member {
	struct pool *pool;
	pthread_t thread;
	int worker;
};

// The tasks that one thread starts on. Neighbouring tasks read the same data, so they stay together.
struct share {
	_Alignas(64) atomic_size_t next;
	size_t end;
};

struct pool {
	struct beacon round; // odd while a loop is open to members
	struct beacon inside; // members that may be reading the loop
	struct share shares[POOL_MAX_THREADS];
	atomic_uint runs;
	pool_task *task;
	void *context;
	atomic_bool stopping;
	int threads;
	struct member members[POOL_MAX_THREADS];
};

static void beacon_add(struct beacon *beacon, int amount) {
	atomic_fetch_add(&beacon->value, amount);
	if (atomic_load(&beacon->sleepers)) {
		syscall(SYS_futex, &beacon->value, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
	}
}

static void beacon_wait_while(struct beacon *beacon, unsigned value) {
	uint64_t deadline = clock_now_ns() + SPIN_NS;
	while (atomic_load(&beacon->value) == value) {
		if (clock_now_ns() < deadline) {
			continue;
		}
		atomic_fetch_add(&beacon->sleepers, 1);
		syscall(SYS_futex, &beacon->value, FUTEX_WAIT_PRIVATE, value, NULL, NULL, 0);
		atomic_fetch_sub(&beacon->sleepers, 1);
	}
}

static void take_tasks(struct pool *pool, int worker) {
	uint64_t let_in_ns = 0;
	for (int i = 0; i < pool->threads; i++) {
		struct share *share = &pool->shares[(worker + i) % pool->threads];
		for (size_t index; (index = atomic_fetch_add(&share->next, 1)) < share->end;) {
			pool->task(pool->context, index, worker);
			thread_let_others_in(&let_in_ns);
		}
	}
}

static void *member_main(void *data) {
	const struct member *member = data;
	struct pool *pool = member->pool;
	for (unsigned round = 0; !atomic_load(&pool->stopping);) {
		beacon_wait_while(&pool->round, round);
		beacon_add(&pool->inside, 1);
		round = atomic_load(&pool->round.value);
		if (round % 2) {
			take_tasks(pool, member->worker);
		}
		beacon_add(&pool->inside, -1);
	}
	return NULL;
}

static int usable_cpus(void) {
	cpu_set_t cpus;
	return sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ? CPU_COUNT(&cpus) : POOL_MAX_THREADS;
}

struct pool *pool_create(int threads) {
	struct pool *pool = aligned_alloc(_Alignof(struct pool), sizeof(*pool));
	if (!pool) {
		return NULL;
	}
	*pool = (struct pool){ .threads = 1 };
	threads = MIN(threads > 0 ? threads : usable_cpus(), POOL_MAX_THREADS);

	int error = 0;
	while (!error && pool->threads < threads) {
		struct member *member = &pool->members[pool->threads];
		*member = (struct member){ .pool = pool, .worker = pool->threads };
		error = thread_start(&member->thread, member_main, member);
		pool->threads += !error;
	}

	if (error) {
		pool_destroy(pool);
		errno = error;
		return NULL;
	}
	return pool;
}

void pool_destroy(struct pool *pool) {
	if (!pool) {
		return;
	}
	atomic_store(&pool->stopping, true);
	beacon_add(&pool->round, 2);
	for (int i = 1; i < pool->threads; i++) {
		pthread_join(pool->members[i].thread, NULL);
	}
	free(pool);
}

int pool_threads(const struct pool *pool) {
	return pool->threads;
}

uint64_t pool_progress(const struct pool *pool) {
	uint64_t progress = (uint64_t)atomic_load(&pool->runs) << 32;
	for (int i = 0; i < pool->threads; i++) {
		progress += atomic_load(&pool->shares[i].next);
	}
	return progress;
}

void pool_run(struct pool *pool, size_t count, pool_task *task, void *context) {
	atomic_fetch_add_explicit(&pool->runs, 1, memory_order_relaxed);
	pool->task = task;
	pool->context = context;
	for (int i = 0; i < pool->threads; i++) {
		atomic_store_explicit(&pool->shares[i].next, count * i / pool->threads, memory_order_relaxed);
		pool->shares[i].end = count * (i + 1) / pool->threads;
	}
	if (count <= 1) {
		take_tasks(pool, 0);
		return;
	}
	beacon_add(&pool->round, 1);
	take_tasks(pool, 0);
	// Closing the round means that a member which wakes late is not waited for.
	atomic_fetch_add(&pool->round.value, 1);
	for (unsigned inside; (inside = atomic_load(&pool->inside.value));) {
		beacon_wait_while(&pool->inside, inside);
	}
}
