#include "base/thread.h"

#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { LONG_TURN_NS = 20000000, SHORT_TURN_NS = 100000, RESET_ON_FORK = 1 };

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

static void set_turns(uint64_t length_ns, uint64_t flags) {
	struct scheduling settings = { 0 };
	if (syscall(SYS_sched_getattr, 0, &settings, sizeof(settings), 0) == 0 &&
		settings.policy == SCHED_OTHER) {
		settings.runtime = length_ns;
		settings.flags |= flags;
		syscall(SYS_sched_setattr, 0, &settings, 0);
	}
}

void thread_take_long_turns(void) {
	set_turns(LONG_TURN_NS, 0);
}

void thread_take_short_turns(void) {
	set_turns(SHORT_TURN_NS, RESET_ON_FORK);
}

// Asking for this clock brings the scheduler's accounts up to date.
void thread_let_others_in(void) {
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(struct timespec){ 0 });
}
