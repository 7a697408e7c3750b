#include "protocol/reply.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "base/log.h"
#include "protocol/message.h"
#include "protocol/methods/methods.h"

enum { MAX_UNREAD_MESSAGES = 4096 };

static void send_message(struct session *session, struct message *message) {
	size_t size;
	char *line = message_end(message, &size);
	connection_send(session->connection, line, size);
}

// Takes over `body`, and closes the object that it ends.
static void add_last_member(struct message *message, const char *key, json_t *body) {
	message_add(message, key);
	message_add_json(message, body);
	message_add(message, "}");
	json_decref(body);
}

static void begin_reply(struct message *message, const json_t *id) {
	message_add(message, "{\"jsonrpc\":\"2.0\",\"id\":");
	message_add_json(message, id);
}

static json_t *call_fault(const struct call *call) {
	if (!call->failed) {
		return fault_create(FAULT_ABORTED, "", "aborted, because another request in the batch failed");
	}
	return call->fault ? json_incref(call->fault) : fault_out_of_memory();
}

static void log_failure(struct session *session, const struct call *call) {
	json_t *fault = call_fault(call);
	log_warning("%s from process %d failed: %s", call->method ? call->method->name : "a request",
		(int)connection_pid(session->connection), fault_message(fault));
	json_decref(fault);
}

static void log_warnings(struct session *session) {
	const json_t *warnings = session->outcome.warnings;
	for (size_t i = 0; i < json_array_size(warnings); i++) {
		log_warning("a request from process %d: %s", (int)connection_pid(session->connection),
			json_string_value(json_array_get(warnings, i)));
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

static json_t *call_result(const struct session *session, const struct call *call) {
	if (call == session->request.screenshot && !session->outcome.picture.pixels) {
		return NULL;
	}
	return call->method->result ? call->method->result(session, call) : json_incref(call->answer);
}

static void add_answer(struct message *message, const struct session *session, const struct call *call) {
	begin_reply(message, call->id);
	if (session->request.failed || call->failed) {
		add_last_member(message, ",\"error\":", call_fault(call));
		return;
	}
	const bool is_change = call->method->changes_scene;
	json_t *result =
		is_change && !call->wait && !session->outcome.warnings ? NULL : call_result(session, call);
	// A change has been committed by now, so with no memory for more it still gets its revision.
	if (!result && is_change) {
		message_add(message, ",\"result\":{\"revision\":");
		message_add_integer(message, (int64_t)session->outcome.revision);
		message_add(message, "}}");
	} else {
		add_last_member(message, result ? ",\"result\":" : ",\"error\":", result ?: fault_out_of_memory());
	}
}

static void send_answers(struct session *session) {
	const struct request *request = &session->request;
	struct message message = { 0 };
	size_t count = 0;
	for (const struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (call->id) {
			message_add(&message, count++ ? "," : request->is_batch ? "[" : "");
			add_answer(&message, session, call);
		}
	}
	if (count) {
		message_add(&message, request->is_batch ? "]" : "");
		send_message(session, &message);
	}
}

void reply_send(struct session *session) {
	const struct request *request = &session->request;
	log_failures(session, true);
	if (request->failed) {
		log_failures(session, false);
	} else if (!request->first_answered_change) {
		log_warnings(session);
	}
	send_answers(session);
	struct raster_surface *picture = &session->outcome.picture;
	if (picture->pixels) {
		connection_send(session->connection, picture->pixels, picture->pitch * (size_t)picture->height);
		picture->pixels = NULL;
	}
}

void reply_refuse_client(int fd, json_t *fault) {
	struct message message = { 0 };
	begin_reply(&message, json_null());
	add_last_member(&message, ",\"error\":", fault);
	size_t size;
	char *line = message_end(&message, &size);
	if (line) {
		send(fd, line, size, MSG_NOSIGNAL);
	}
	free(line);
}

void reply_notify(struct session *session, const char *name, json_t *params) {
	struct message message = { 0 };
	message_add(&message, "{\"jsonrpc\":\"2.0\",\"method\":\"");
	message_add(&message, name);
	add_last_member(&message, "\",\"params\":", params);
	send_message(session, &message);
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
