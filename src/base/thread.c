#include "base/thread.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"

enum { EXPECTATION_NS = 1000000000, LET_IN_NS = 200000 };
enum { SHORT_TURN_NS = 100000, RESET_ON_FORK = 1 };

// The kernel's struct sched_attr, which the C library has only lately come to declare.
struct scheduling {
	uint32_t size, policy;
	uint64_t flags;
	int32_t nice;
	uint32_t priority;
	uint64_t runtime, deadline, period;
};

int thread_start(pthread_t *thread, void *(*run)(void *), void *context) {
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	int error = pthread_create(thread, NULL, run, context);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return error;
}

static bool get_scheduling(struct scheduling *settings) {
	*settings = (struct scheduling){ 0 };
	return syscall(SYS_sched_getattr, 0, settings, sizeof(*settings), 0) == 0 &&
		settings->policy == SCHED_OTHER;
}

// Only just longer than the usual, since whoever misses the CPU may have to wait for much of one.
void thread_take_long_turns(void) {
	struct scheduling settings;
	if (get_scheduling(&settings)) {
		settings.runtime += settings.runtime / 8;
		syscall(SYS_sched_setattr, 0, &settings, 0);
	}
}

void thread_take_short_turns(void) {
	struct scheduling settings;
	if (get_scheduling(&settings)) {
		settings.runtime = SHORT_TURN_NS;
		settings.flags |= RESET_ON_FORK;
		syscall(SYS_sched_setattr, 0, &settings, 0);
	}
}

static _Atomic uint64_t expected_until_ns; // or 0

void thread_expect_others(void) {
	atomic_store_explicit(&expected_until_ns, clock_now_ns() + EXPECTATION_NS, memory_order_relaxed);
}

void thread_let_others_in(uint64_t *last_ns) {
	uint64_t until_ns = atomic_load_explicit(&expected_until_ns, memory_order_relaxed);
	if (until_ns == 0) {
		return;
	}
	const uint64_t now_ns = clock_now_ns();
	if (now_ns > until_ns) {
		atomic_compare_exchange_strong(&expected_until_ns, &until_ns, 0);
	} else if (now_ns - *last_ns > LET_IN_NS) {
		// Asking for this clock brings the scheduler's accounts up to date.
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(struct timespec){ 0 });
		*last_ns = now_ns;
	}
}
