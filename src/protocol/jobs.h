// The work of a session that is slow for some requests, and the thread that then does it.
#pragma once

#include "base/worker.h"
#include "protocol/session.h"

// Runs a quick job now, and a slow one on the worker. Fails only if there is no thread for it.
bool jobs_run(struct session *session, worker_job *job, bool quick);
// For a session whose worker, if it has one, is idle.
void jobs_dismiss_worker(struct session *session);

// Makes its line into its request. Fails like jobs_run().
bool jobs_parse(struct session *session);
void jobs_free_request(struct session *session);
// With no thread for it, they are left to session_destroy().
void jobs_free_blobs(struct session *session);
