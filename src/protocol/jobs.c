#include "protocol/jobs.h"

#include <malloc.h>

#include "base/memory.h"

enum {
	QUICK_LINE_SIZE = 16 << 10, // parsed or freed in a fraction of a millisecond, like the next
	QUICK_BLOB_BYTES = 1 << 20,
	HUGE_LINE_SIZE = 1 << 20,
};

static struct worker *hire_worker(struct session *session) {
	struct worker *spare = session->protocol->spare_worker;
	if (!spare) {
		return worker_create(session->protocol->loop, session_advance, session);
	}
	session->protocol->spare_worker = NULL;
	worker_assign(spare, session);
	return spare;
}

// One is kept, since starting a thread takes longer than a label or a frame of video does to prepare.
void jobs_dismiss_worker(struct session *session) {
	if (session->protocol->spare_worker) {
		worker_destroy(session->worker);
	} else {
		session->protocol->spare_worker = session->worker;
	}
	session->worker = NULL;
}

bool jobs_run(struct session *session, worker_job *job, bool quick) {
	if (quick) {
		job(session);
		return true;
	}
	if (!session->worker) {
		session->worker = hire_worker(session);
	}
	if (session->worker) {
		worker_start(session->worker, job);
	}
	return session->worker;
}

static void parse(void *context) {
	struct session *session = context;
	// A short line is always heard, since it may ask to free memory.
	enum memory_use before =
		memory_use_for(session->line.size > QUICK_LINE_SIZE ? MEMORY_REQUEST : MEMORY_SERVING);
	request_parse(&session->request, session->line, &session->cancel);
	memory_use_for(before);
}

bool jobs_parse(struct session *session) {
	return jobs_run(session, parse, session->line.size <= QUICK_LINE_SIZE);
}

static void free_request(void *context) {
	struct session *session = context;
	request_finish(&session->request);
	// Parsed JSON is many small blocks, which the allocator would keep for ever.
	if (session->line.size > HUGE_LINE_SIZE) {
		malloc_trim(0);
	}
}

void jobs_free_request(struct session *session) {
	bool quick = session->line.size <= QUICK_LINE_SIZE && session->upload.bytes <= QUICK_BLOB_BYTES;
	if (!jobs_run(session, free_request, quick)) {
		free_request(session);
	}
}

static void free_blobs(void *context) {
	struct session *session = context;
	blob_set_finish(&session->blobs);
}

void jobs_free_blobs(struct session *session) {
	jobs_run(session, free_blobs, session->blobs.bytes <= QUICK_BLOB_BYTES);
}
