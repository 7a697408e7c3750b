#include "protocol/methods/input_idle.h"

#include "base/clock.h"
#include "protocol/events.h"
#include "protocol/reply.h"
#include "protocol/session.h"

enum { DEFAULT_SECONDS = 60, MAX_SECONDS = 10000000, ACCURACY_US = 1000 };

bool idle_check(struct request *request, struct call *call) {
	const json_t *after = json_object_get(call->params, "idle_after");
	return !after || (json_number_value(after) > 0 && json_number_value(after) <= MAX_SECONDS) ||
		request_fail(request, call,
			fault_create(
				FAULT_INVALID_VALUE, "idle_after", "expected seconds above 0, up to %d", MAX_SECONDS));
}

static void start_waiting(struct idle *idle) {
	idle->has_come = false;
	sd_event_source_set_time(idle->timer, clock_now_ns() / 1000 + (uint64_t)(idle->seconds * 1e6));
	sd_event_source_set_enabled(idle->timer, SD_EVENT_ONESHOT);
}

static void tell(struct session *session, enum event_kind kind, json_t *params) {
	if (session->events & 1U << kind) {
		reply_send_event(session, event_name(kind), params);
	}
	json_decref(params);
}

static int handle_timer(sd_event_source *source, uint64_t now, void *context) {
	(void)source, (void)now;
	struct session *session = context;
	session->idle.has_come = true;
	tell(session, EVENT_IDLE,
		json_pack("{s:f, s:o}", "seconds", session->idle.seconds, "time", describe_time(clock_now_ns())));
	return 0;
}

json_t *idle_subscribe(struct session *session, struct call *call) {
	struct idle *idle = &session->idle;
	idle_finish(idle);
	if (!(session->events & (1U << EVENT_IDLE | 1U << EVENT_ACTIVE))) {
		return NULL;
	}
	const json_t *after = json_object_get(call->params, "idle_after");
	idle->seconds = after ? json_number_value(after) : DEFAULT_SECONDS;
	if (sd_event_add_time(session->protocol->loop, &idle->timer, CLOCK_MONOTONIC, UINT64_MAX, ACCURACY_US,
			handle_timer, session) < 0) {
		return call_fail(call, fault_out_of_memory());
	}
	start_waiting(idle);
	return NULL;
}

void idle_interrupt(struct protocol *protocol) {
	struct session *session;
	LIST_FOREACH(session, &protocol->sessions, link) {
		if (session->idle.has_come) {
			tell(session, EVENT_ACTIVE, json_pack("{s:o}", "time", describe_time(clock_now_ns())));
		}
		if (session->idle.timer) {
			start_waiting(&session->idle);
		}
	}
}

void idle_finish(struct idle *idle) {
	sd_event_source_disable_unref(idle->timer);
	*idle = (struct idle){ 0 };
}
