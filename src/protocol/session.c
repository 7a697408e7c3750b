#include "protocol/session.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "protocol/jobs.h"
#include "protocol/methods/methods.h"
#include "protocol/methods/output_methods.h"
#include "protocol/preparation.h"
#include "protocol/reply.h"

enum { MAX_UNREAD_BYTES = 4 << 20, TURN_NS = 500000 };

// Steps, one for each state. Each returns false if it has to wait.

static bool is_blank(struct line line) {
	while (line.size && (*line.text == ' ' || *line.text == '\t' || *line.text == '\r')) {
		line = (struct line){ line.text + 1, line.size - 1 };
	}
	return line.size == 0;
}

static bool read_request(struct session *session) {
	jobs_dismiss_worker(session);
	if (connection_backlog_bytes(session->connection) > MAX_UNREAD_BYTES) {
		return false;
	}
	enum memory_use before = memory_use_for(MEMORY_REQUEST);
	enum connection_status status = connection_read_line(session->connection, &session->line);
	memory_use_for(before);
	if (status == CONNECTION_WAITING) {
		return false;
	}
	if (status == CONNECTION_ENDED) {
		session->state = SESSION_CLOSING;
		session->events = 0;
		const struct protocol_options *options = &session->protocol->options;
		input_forget_client(options->screen.input, session);
		if (scene_remove_owned(options->scene, (uintptr_t)session)) {
			options->screen.changed(options->screen.context, false);
		}
		jobs_free_blobs(session);
		return true;
	}
	if (status == CONNECTION_READY && is_blank(session->line)) {
		return true;
	}
	session->state = SESSION_UPLOADING;
	session->upload = (struct upload){ 0 };
	session->outcome = (struct outcome){ 0 };
	session->blobs.request++;
	patience_renew(session);
	if (status == CONNECTION_LINE_TOO_LONG) {
		request_refuse(&session->request,
			fault_create(FAULT_LIMIT_EXCEEDED, "",
				"a line holds at most %d MiB; send bulk data with blob.put", CONNECTION_MAX_LINE >> 20));
	} else if (status == CONNECTION_OUT_OF_MEMORY || !jobs_parse(session)) {
		request_refuse(&session->request, fault_out_of_memory());
	}
	return true;
}

void session_act(struct session *session) {
	const struct request *request = &session->request;
	for (struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (call->method->act) {
			call->answer = call->method->act(session, call);
		}
	}
	const struct outcome *outcome = &session->outcome;
	bool waits = request->wait && !outcome->not_shown && !outcome->frame.number;
	session->state = waits ? SESSION_AWAITING_FRAME : SESSION_SHOWN;
}

static void ask_for_loan(struct session *session) {
	const struct request *request = &session->request;
	for (struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (call->method->post) {
			call->method->post(session, call);
		}
	}
	const struct protocol_screen *screen = &session->protocol->options.screen;
	session->state = SESSION_AWAITING_LOAN;
	session->loan_ticket = screen->ask_for_frame(screen->context);
}

static bool commit(struct session *session) {
	const struct request *request = &session->request;
	const struct protocol_options *options = &session->protocol->options;
	patience_end(session);
	if (request->failed) {
		preparation_drop(session);
		upload_undo(&session->request, &session->blobs);
		session->state = SESSION_REPLYING;
		return true;
	}
	if (session->transaction) {
		json_t *warnings = json_incref(scene_transaction_warnings(session->transaction));
		if (scene_transaction_commit(session->transaction) == SCENE_OVERTAKEN) {
			json_decref(warnings);
			preparation_start(session);
			return true;
		}
		session->transaction = NULL;
		patience_supersede_others(session);
		session->outcome.warnings = warnings;
		session->outcome.revision = scene_revision(options->scene);
		session->outcome.not_shown =
			options->screen.changed(options->screen.context, request->replaces_scene);
	}
	if (request->subscribes) {
		session->events = request->events;
	}
	if (request->needs_frame) {
		ask_for_loan(session);
	} else {
		session_act(session);
	}
	return true;
}

static bool receive_blobs(struct session *session) {
	enum memory_use before = memory_use_for(MEMORY_REQUEST);
	bool has_all = upload_receive(session);
	memory_use_for(before);
	if (!has_all) {
		return false;
	}
	preparation_gather(session);
	session->state = SESSION_COMMITTING;
	if ((session->transaction || session->request.has_slow_call) && !session->request.failed) {
		preparation_start(session);
	}
	return true;
}

static bool ask_for_picture(struct session *session) {
	if (!session->request.screenshot || connection_is_deaf(session->connection)) {
		session->state = SESSION_REPLYING;
		return true;
	}
	struct protocol *protocol = session->protocol;
	if (STAILQ_EMPTY(&protocol->picture_queue)) {
		output_take_picture(session);
	}
	STAILQ_INSERT_TAIL(&protocol->picture_queue, session, picture_link);
	session->state = SESSION_AWAITING_PICTURE;
	return false;
}

static bool develop_picture(struct session *session) {
	worker_job *develop = session->request.screenshot->method->develop;
	session->state = SESSION_REPLYING;
	if (develop && session->outcome.picture.pixels && !jobs_run(session, develop, false)) {
		develop(session);
	}
	return true;
}

static bool reply(struct session *session) {
	reply_send(session);
	json_decref(session->outcome.warnings);
	session->outcome.warnings = NULL;
	session->state = SESSION_READING;
	jobs_free_request(session);
	return true;
}

static bool step(struct session *session) {
	switch (session->state) {
	case SESSION_READING:
		return read_request(session);
	case SESSION_UPLOADING:
		return receive_blobs(session);
	case SESSION_COMMITTING:
		return commit(session);
	case SESSION_SHOWN:
		return ask_for_picture(session);
	case SESSION_DEVELOPING:
		return develop_picture(session);
	case SESSION_REPLYING:
		return reply(session);
	case SESSION_CLOSING:
		jobs_dismiss_worker(session);
		if (connection_backlog_count(session->connection) == 0) {
			session_destroy(session);
		}
		return false;
	case SESSION_AWAITING_LOAN:
	case SESSION_AWAITING_FRAME:
	case SESSION_AWAITING_PICTURE:
		return false;
	}
	return false;
}

// A turn ends between requests only, so that a quick transaction is never overtaken.
void session_advance(void *context) {
	struct session *session = context;
	reply_send_overflow(session);
	uint64_t turn_end = clock_now_ns() + TURN_NS;
	while (!worker_is_busy(session->worker) && step(session)) {
		if (session->state == SESSION_READING && clock_now_ns() > turn_end) {
			connection_yield(session->connection);
			return;
		}
	}
}

void session_resume(struct session *session, enum session_state state) {
	session->state = state;
	connection_yield(session->connection);
}

bool session_create(struct protocol *protocol, int fd) {
	struct session *session = calloc(1, sizeof(*session));
	if (!session) {
		return false;
	}
	session->protocol = protocol;
	session->streams.noun = "stream";
	session->connection = connection_create(protocol->loop, fd, session_advance, session);
	if (!session->connection) {
		free(session);
		return false;
	}
	LIST_INSERT_HEAD(&protocol->sessions, session, link);
	protocol->session_count++;
	return true;
}

void session_destroy(struct session *session) {
	worker_destroy(session->worker);
	preparation_drop(session);
	request_finish(&session->request);
	blob_set_finish(&session->blobs);
	shelf_finish(&session->streams);
	json_decref(session->outcome.warnings);
	free(session->outcome.picture.pixels);
	free(session->mirrored.pixels);
	idle_finish(&session->idle);
	patience_finish(&session->patience);
	connection_destroy(session->connection);
	LIST_REMOVE(session, link);
	session->protocol->session_count--;
	free(session);
}
