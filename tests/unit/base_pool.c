#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

#include "base/pool.h"
#include "base/util.h"
#include "support/check.h"

enum { MOST_TASKS = 200 };

struct tally {
	int threads;
	int calls[MOST_TASKS];
	atomic_bool busy[POOL_MAX_THREADS];
	atomic_int faults;
};

static void count_call(void *context, size_t index, int worker) {
	struct tally *tally = context;
	if (worker < 0 || worker >= tally->threads || atomic_exchange(&tally->busy[worker], true)) {
		tally->faults++;
		return;
	}
	tally->calls[index]++;
	tally->busy[worker] = false;
}

static void every_index_runs_once_on_a_worker_of_its_own(void **state) {
	static const int team_sizes[] = { 1, 2, 3, 8 };
	for (size_t i = 0; i < LENGTH(team_sizes); i++) {
		struct pool *pool = pool_create(team_sizes[i]);
		assert_int_equal(pool_threads(pool), team_sizes[i]);
		for (size_t round = 0; round < 3000; round++) {
			struct tally tally = { .threads = team_sizes[i] };
			size_t count = round % MOST_TASKS;
			pool_run(pool, count, count_call, &tally);
			assert_int_equal(tally.faults, 0);
			for (size_t k = 0; k < MOST_TASKS; k++) {
				assert_int_equal(tally.calls[k], k < count);
			}
		}
		pool_destroy(pool);
	}
}

struct meeting {
	pthread_barrier_t barrier;
	atomic_int deaf_to_signals;
};

static void meet(void *context, size_t index, int worker) {
	struct meeting *meeting = context;
	sigset_t blocked;
	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	meeting->deaf_to_signals += sigismember(&blocked, SIGTERM);
	pthread_barrier_wait(&meeting->barrier);
}

// The barrier opens only if all four threads are in a task at once.
static void sleeping_members_wake_and_leave_signals_to_the_caller(void **state) {
	struct pool *pool = pool_create(4);
	struct meeting meeting = { 0 };
	pthread_barrier_init(&meeting.barrier, NULL, 4);
	for (int round = 1; round <= 5; round++) {
		usleep(5000);
		pool_run(pool, 4, meet, &meeting);
		assert_int_equal(meeting.deaf_to_signals, 3 * round);
	}
	pthread_barrier_destroy(&meeting.barrier);
	pool_destroy(pool);
}

static void assert_team_size(int asked, int expected) {
	struct pool *pool = pool_create(asked);
	assert_int_equal(pool_threads(pool), expected);
	pool_destroy(pool);
}

static void the_team_fits_the_usable_cpus_and_the_limit(void **state) {
	cpu_set_t cpus;
	assert_int_equal(sched_getaffinity(0, sizeof(cpus), &cpus), 0);
	assert_team_size(0, MIN(CPU_COUNT(&cpus), POOL_MAX_THREADS));
	assert_team_size(POOL_MAX_THREADS + 1, POOL_MAX_THREADS);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_index_runs_once_on_a_worker_of_its_own),
		cmocka_unit_test(sleeping_members_wake_and_leave_signals_to_the_caller),
		cmocka_unit_test(the_team_fits_the_usable_cpus_and_the_limit),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
