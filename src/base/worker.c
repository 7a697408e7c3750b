#include "base/worker.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/thread.h"

struct worker {
	pthread_t thread;
	sem_t wake;
	_Atomic(worker_job *) job; // waking with none ends the thread
	int finished;
	sd_event_source *source;
	bool busy;
	worker_job *done;
	void *context;
};

static void *run_jobs(void *context) {
	struct worker *worker = context;
	for (;;) {
		TEMP_FAILURE_RETRY(sem_wait(&worker->wake));
		worker_job *job = worker->job;
		if (!job) {
			return NULL;
		}
		job(worker->context);
		worker->job = NULL;
		eventfd_write(worker->finished, 1);
	}
}

static int report(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)events;
	struct worker *worker = context;
	// Loading the job is also what makes its writes visible to this thread.
	if (eventfd_read(fd, &(eventfd_t){ 0 }) == 0 && !worker->job) {
		worker->busy = false;
		worker->done(worker->context);
	}
	return 0;
}

static void worker_free(struct worker *worker) {
	sd_event_source_disable_unref(worker->source);
	if (worker->finished >= 0) {
		close(worker->finished);
	}
	sem_destroy(&worker->wake);
	free(worker);
}

struct worker *worker_create(sd_event *loop, worker_job *done, void *context) {
	struct worker *worker = malloc(sizeof(*worker));
	if (!worker) {
		return NULL;
	}
	*worker = (struct worker){ .done = done, .context = context };
	sem_init(&worker->wake, false, 0);
	worker->finished = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	int cause = worker->finished < 0
		? errno
		: -sd_event_add_io(loop, &worker->source, worker->finished, EPOLLIN, report, worker);
	if (cause <= 0) {
		cause = thread_start(&worker->thread, run_jobs, worker);
	}
	if (cause) {
		worker_free(worker);
		errno = cause;
		return NULL;
	}
	return worker;
}

void worker_destroy(struct worker *worker) {
	if (!worker) {
		return;
	}
	sem_post(&worker->wake);
	pthread_join(worker->thread, NULL);
	worker_free(worker);
}

void worker_assign(struct worker *worker, void *context) {
	assert(!worker->busy);
	worker->context = context;
}

void worker_start(struct worker *worker, worker_job *job) {
	assert(!worker->busy);
	worker->busy = true;
	worker->job = job;
	sem_post(&worker->wake);
}

bool worker_is_busy(const struct worker *worker) {
	return worker && worker->busy;
}
