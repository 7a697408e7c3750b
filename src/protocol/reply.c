#include "protocol/reply.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/log.h"
#include "protocol/methods.h"

enum { MAX_UNREAD_MESSAGES = 4096, LOG_BURST = 100, LOG_PERIOD_S = 10 };

// Takes over `message`. The line has a newline in place of a terminator, and is NULL when out of memory.
static char *format_line(json_t *message, size_t *size) {
	char *line = json_dumps(message, JSON_COMPACT | JSON_REAL_PRECISION(15));
	json_decref(message);
	*size = line ? strlen(line) + 1 : 0;
	if (line) {
		line[*size - 1] = '\n';
	}
	return line;
}

static void send_message(struct session *session, json_t *message) {
	size_t size;
	char *line = format_line(message, &size);
	connection_send(session->connection, line, size);
}

// Takes over `body`.
static json_t *reply_create(json_t *id, const char *kind, json_t *body) {
	return json_pack("{s:s, s:O, s:o}", "jsonrpc", "2.0", "id", id, kind, body);
}

static json_t *call_fault(const struct call *call) {
	if (!call->failed) {
		return fault_create(FAULT_ABORTED, "", "aborted, because another request in the batch failed");
	}
	return call->fault ? json_incref(call->fault) : fault_out_of_memory();
}

// Returns false if there has been too much lately.
static bool may_log(struct protocol *protocol) {
	uint64_t now = clock_now_ns() / 1000000000;
	if (now >= protocol->log_period_end) {
		protocol->log_period_end = now + LOG_PERIOD_S;
		protocol->log_count = 0;
	}
	return protocol->log_count < LOG_BURST;
}

static void count_log_line(struct protocol *protocol) {
	if (++protocol->log_count == LOG_BURST) {
		log_warning("clients fail too often; no more of it is logged for up to %d seconds", LOG_PERIOD_S);
	}
}

static void log_failure(struct session *session, const struct call *call) {
	if (!may_log(session->protocol)) {
		return;
	}
	json_t *fault = call_fault(call);
	log_warning("%s from process %d failed: %s", call->method ? call->method->name : "a request",
		(int)connection_pid(session->connection), fault_message(fault));
	json_decref(fault);
	count_log_line(session->protocol);
}

static void log_warnings(struct session *session) {
	const json_t *warnings = session->outcome.warnings;
	for (size_t i = 0; i < json_array_size(warnings) && may_log(session->protocol); i++) {
		log_warning("a request from process %d: %s", (int)connection_pid(session->connection),
			json_string_value(json_array_get(warnings, i)));
		count_log_line(session->protocol);
	}
}

// The guilty go first, so that a long batch does not use up the log on the innocent.
static void log_failures(struct session *session, bool guilty) {
	for (size_t i = 0; i < session->request.count; i++) {
		const struct call *call = &session->request.calls[i];
		if ((!call->id || json_is_null(call->id)) && call->failed == guilty) {
			log_failure(session, call);
		}
	}
}

static json_t *answer(const struct session *session, const struct call *call) {
	if (session->request.failed || call->failed) {
		return reply_create(call->id, "error", call_fault(call));
	}
	if (call == session->request.screenshot && !session->outcome.picture.pixels) {
		return reply_create(call->id, "error", fault_out_of_memory());
	}
	const struct method *method = call->method;
	json_t *result = method->result ? method->result(session, call) : json_incref(call->answer);
	return result ? reply_create(call->id, "result", result)
				  : reply_create(call->id, "error", fault_out_of_memory());
}

static void send_batch(struct session *session) {
	json_t *replies = json_array();
	for (size_t i = 0; i < session->request.count && replies; i++) {
		const struct call *call = &session->request.calls[i];
		if (call->id && json_array_append_new(replies, answer(session, call)) < 0) {
			json_decref(replies);
			replies = NULL;
		}
	}
	if (replies && json_array_size(replies) == 0) {
		json_decref(replies);
		return;
	}
	send_message(session, replies);
}

void reply_send(struct session *session) {
	const struct request *request = &session->request;
	log_failures(session, true);
	if (request->failed) {
		log_failures(session, false);
	} else if (!request->first_answered_change) {
		log_warnings(session);
	}
	if (request->is_batch) {
		send_batch(session);
	} else if (request->single.id) {
		send_message(session, answer(session, &request->single));
	}
	struct raster_surface *picture = &session->outcome.picture;
	if (picture->pixels) {
		connection_send(session->connection, picture->pixels, picture->pitch * (size_t)picture->height);
		picture->pixels = NULL;
	}
}

void reply_refuse_client(int fd, json_t *fault) {
	size_t size;
	char *line = format_line(reply_create(json_null(), "error", fault), &size);
	if (line) {
		send(fd, line, size, MSG_NOSIGNAL);
	}
	free(line);
}

void reply_notify(struct session *session, const char *name, json_t *params) {
	send_message(session, json_pack("{s:s, s:s, s:o}", "jsonrpc", "2.0", "method", name, "params", params));
}

void reply_send_event(struct session *session, const char *name, json_t *params) {
	reply_send_overflow(session);
	if (!params || session->missed_events ||
		connection_backlog_count(session->connection) >= MAX_UNREAD_MESSAGES) {
		session->missed_events++;
		return;
	}
	reply_notify(session, name, json_incref(params));
}

void reply_send_overflow(struct session *session) {
	if (session->missed_events && connection_backlog_count(session->connection) < MAX_UNREAD_MESSAGES / 2) {
		reply_notify(session, "overflow", json_pack("{s:I}", "count", (json_int_t)session->missed_events));
		session->missed_events = 0;
	}
}
