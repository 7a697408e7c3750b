#include "protocol/session.h"

#include <malloc.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/worker.h"
#include "protocol/methods/methods.h"
#include "protocol/methods/output_methods.h"
#include "protocol/reply.h"
#include "protocol/sources.h"

enum {
	QUICK_LINE_SIZE = 16 << 10, // parsed or freed in a fraction of a millisecond, like the next
	QUICK_BLOB_BYTES = 1 << 20,
	HUGE_LINE_SIZE = 1 << 20,
	MAX_UNREAD_BYTES = 4 << 20,
	TURN_NS = 500000,
};

static void advance(void *context);

// Jobs, which are slow for some requests

static void parse(void *context) {
	struct session *session = context;
	// A short line is always heard, since it may ask to free memory.
	enum memory_use before =
		memory_use_for(session->line.size > QUICK_LINE_SIZE ? MEMORY_REQUEST : MEMORY_SERVING);
	request_parse(&session->request, session->line, &session->cancel);
	memory_use_for(before);
}

static struct call *find_operation(struct request *request, unsigned operation) {
	struct call *call = request->calls;
	while (!call->method->changes_scene || operation-- > 0) {
		call++;
	}
	return call;
}

static void prepare_calls(struct session *session) {
	struct sources sources = { &session->blobs, session->protocol->options.assets, &session->cancel,
		&session->request };
	struct scene_resolver resolver = sources_resolver(&sources);
	struct request *request = &session->request;
	for (struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (call->method->prepare && !call->answer && !call->method->prepare(session, call, &resolver)) {
			return;
		}
	}
	struct scene_error error;
	if (session->transaction &&
		!scene_transaction_prepare(session->transaction, &resolver, &session->cancel, &error)) {
		request_fail(request, find_operation(request, error.operation), fault_from_scene(&error));
	}
}

// Whether all that it does is to remove things, or to replace whole scenes.
static bool brings_relief(const struct request *request) {
	const unsigned reliefs =
		1U << SCENE_SET | 1U << SCENE_NODE_REMOVE | 1U << SCENE_RESOURCE_DROP | 1U << SCENE_LAYER_REMOVE;
	for (const struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (call->method->changes_scene && !(reliefs >> call->method->operation & 1)) {
			return false;
		}
	}
	return true;
}

static void prepare(void *context) {
	struct session *session = context;
	enum memory_use before =
		memory_use_for(brings_relief(&session->request) ? MEMORY_RELIEF : MEMORY_REQUEST);
	prepare_calls(session);
	memory_use_for(before);
}

static void free_request(void *context) {
	struct session *session = context;
	request_finish(&session->request);
	// Parsed JSON is many small blocks, which the allocator would keep for ever.
	if (session->line.size > HUGE_LINE_SIZE) {
		malloc_trim(0);
	}
}

static void free_blobs(void *context) {
	struct session *session = context;
	blob_set_finish(&session->blobs);
}

static struct worker *hire_worker(struct session *session) {
	struct worker *spare = session->protocol->spare_worker;
	if (!spare) {
		return worker_create(session->protocol->loop, advance, session);
	}
	session->protocol->spare_worker = NULL;
	worker_assign(spare, session);
	return spare;
}

// One is kept, since starting a thread takes longer than a label or a frame of video does to prepare.
static void dismiss_worker(struct session *session) {
	if (session->protocol->spare_worker) {
		worker_destroy(session->worker);
	} else {
		session->protocol->spare_worker = session->worker;
	}
	session->worker = NULL;
}

// Runs a quick job now, and a slow one on the worker. Fails only if there is no thread for it.
static bool run(struct session *session, worker_job *job, bool quick) {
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

// Steps, one for each state. Each returns false if it has to wait.

static bool is_blank(struct line line) {
	while (line.size && (*line.text == ' ' || *line.text == '\t' || *line.text == '\r')) {
		line = (struct line){ line.text + 1, line.size - 1 };
	}
	return line.size == 0;
}

static bool read_request(struct session *session) {
	dismiss_worker(session);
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
		run(session, free_blobs, session->blobs.bytes <= QUICK_BLOB_BYTES);
		return true;
	}
	bool quick = session->line.size <= QUICK_LINE_SIZE;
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
	} else if (status == CONNECTION_OUT_OF_MEMORY || !run(session, parse, quick)) {
		request_refuse(&session->request, fault_out_of_memory());
	}
	return true;
}

static void gather_operations(struct session *session) {
	struct request *request = &session->request;
	for (size_t i = 0; i < request->count && !request->failed; i++) {
		struct call *call = &request->calls[i];
		if (!call->method->changes_scene) {
			continue;
		}
		if (!session->transaction) {
			session->transaction = scene_transaction_create(session->protocol->options.scene);
		}
		if (session->transaction) {
			scene_transaction_set_owner(session->transaction, (uintptr_t)session);
		}
		if (session->transaction && call->method->add) {
			call->method->add(session, call);
		} else if (!session->transaction ||
			!scene_transaction_add(session->transaction, call->method->operation, call->params)) {
			request_fail(request, call, fault_out_of_memory());
		}
	}
}

static void start_preparing(struct session *session) {
	bool quick = !session->request.has_slow_call && scene_transaction_is_quick(session->transaction);
	if (!run(session, prepare, quick)) {
		request_fail(&session->request, session->request.calls, fault_out_of_memory());
	} else if (!quick) {
		patience_begin(session);
	}
}

static void drop_transaction(struct session *session) {
	if (session->transaction) {
		scene_transaction_destroy(session->transaction);
		session->transaction = NULL;
	}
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
		drop_transaction(session);
		upload_undo(&session->request, &session->blobs);
		session->state = SESSION_REPLYING;
		return true;
	}
	if (session->transaction) {
		json_t *warnings = json_incref(scene_transaction_warnings(session->transaction));
		if (scene_transaction_commit(session->transaction) == SCENE_OVERTAKEN) {
			json_decref(warnings);
			start_preparing(session);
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
	gather_operations(session);
	session->state = SESSION_COMMITTING;
	if ((session->transaction || session->request.has_slow_call) && !session->request.failed) {
		start_preparing(session);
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
	if (develop && session->outcome.picture.pixels && !run(session, develop, false)) {
		develop(session);
	}
	return true;
}

static bool reply(struct session *session) {
	reply_send(session);
	json_decref(session->outcome.warnings);
	session->outcome.warnings = NULL;
	session->state = SESSION_READING;
	bool quick = session->line.size <= QUICK_LINE_SIZE && session->upload.bytes <= QUICK_BLOB_BYTES;
	if (!run(session, free_request, quick)) {
		free_request(session);
	}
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
static void advance(void *context) {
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
	session->connection = connection_create(protocol->loop, fd, advance, session);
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
	drop_transaction(session);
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
