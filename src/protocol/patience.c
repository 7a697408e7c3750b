#include "protocol/patience.h"

#include <string.h>

#include "protocol/methods/methods.h"
#include "protocol/session.h"

// Ordinary requests are over sooner than these, and so succeed even when they race, or their client is hasty.
enum { LOOK_US = 100000, LOOKS_WHEN_SUPERSEDED = 10, LOOKS_AFTER_HANG_UP = 20 };

static const char *layer_of_call(const struct call *call) {
	return json_string_value(json_object_get(call->params, "layer")) ?: "main";
}

static bool does(const struct call *call, enum scene_method operation) {
	return call->method->changes_scene && call->method->operation == operation;
}

static const char *find_only_layer(const struct request *request) {
	const char *layer = NULL;
	for (const struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (!call->method->changes_scene) {
			continue;
		}
		if (layer && strcmp(layer, layer_of_call(call)) != 0) {
			return NULL;
		}
		layer = layer_of_call(call);
	}
	return request->replaces_scene ? layer : NULL;
}

// A client that asks for no reply, or that has closed its side first, means the work to be done without it.
static bool is_abandoned(struct session *session) {
	struct patience *patience = &session->patience;
	const enum connection_peer peer = connection_peer(session->connection);
	patience->has_half_closed |= peer == PEER_HALF_CLOSED;
	return peer == PEER_GONE && !patience->has_half_closed && session->request.expects_reply &&
		++patience->looks_since_hang_up > LOOKS_AFTER_HANG_UP;
}

static int look(sd_event_source *timer, uint64_t now, void *context) {
	(void)now;
	struct session *session = context;
	struct patience *patience = &session->patience;
	patience->looks++;
	if (is_abandoned(session) || (patience->is_superseded && patience->looks >= LOOKS_WHEN_SUPERSEDED)) {
		session->cancel = true;
		return 0;
	}
	sd_event_source_set_time_relative(timer, LOOK_US);
	return sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

// With no memory for the timer, the work is just finished.
void patience_begin(struct session *session) {
	struct patience *patience = &session->patience;
	patience->layer = find_only_layer(&session->request);
	if (patience->timer ||
		sd_event_add_time(
			session->protocol->loop, &patience->timer, CLOCK_MONOTONIC, 0, LOOK_US / 4, look, session) >= 0) {
		sd_event_source_set_time_relative(patience->timer, LOOK_US);
		sd_event_source_set_enabled(patience->timer, SD_EVENT_ONESHOT);
	}
}

static void explain(struct request *request, bool is_superseded) {
	for (struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (call->failed) {
			json_decref(call->fault);
			call->fault = is_superseded
				? fault_create(FAULT_SUPERSEDED, "", "a later request has replaced or removed the layer")
				: fault_create(FAULT_ABORTED, "", "given up, because the client has gone");
		}
	}
}

void patience_end(struct session *session) {
	struct patience *patience = &session->patience;
	if (patience->timer) {
		sd_event_source_set_enabled(patience->timer, SD_EVENT_OFF);
	}
	if (session->cancel && session->request.failed) {
		explain(&session->request, patience->is_superseded);
		if (!patience->is_superseded) {
			connection_abandon(session->connection);
		}
	}
	session->cancel = false;
	patience->layer = NULL;
}

void patience_supersede_others(const struct session *session) {
	const struct request *request = &session->request;
	for (const struct call *call = request->calls; call < request->calls + request->count; call++) {
		if (!does(call, SCENE_SET) && !does(call, SCENE_LAYER_REMOVE)) {
			continue;
		}
		struct session *other;
		LIST_FOREACH(other, &session->protocol->sessions, link) {
			struct patience *patience = &other->patience;
			patience->is_superseded |= patience->layer && patience->arrival < session->patience.arrival &&
				strcmp(patience->layer, layer_of_call(call)) == 0;
		}
	}
}

void patience_renew(struct session *session) {
	struct patience *patience = &session->patience;
	patience->arrival = ++session->protocol->arrivals;
	patience->looks = patience->looks_since_hang_up = 0;
	patience->is_superseded = false;
}

void patience_finish(struct patience *patience) {
	sd_event_source_disable_unref(patience->timer);
}
