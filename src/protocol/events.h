// Subscriptions, and the JSON of events.
#pragma once

#include "protocol/protocol.h"
#include "protocol/request.h"

// A subscription has the bit 1 << kind set for each kind in it.
enum event_kind {
	EVENT_TOUCH,
	EVENT_POINTER,
	EVENT_KEY,
	EVENT_AXIS,
	EVENT_SCAN,
	EVENT_PRESS,
	EVENT_DRAG,
	EVENT_RELEASE,
	EVENT_TAP,
	EVENT_CANCEL,
	EVENT_GESTURE,
	EVENT_IDLE,
	EVENT_ACTIVE,
	EVENT_FRAME,
	EVENT_OUTPUT,
	EVENT_ANIMATION,
	EVENT_EXPIRY,
	EVENT_KIND_COUNT
};

// Sends an event to those who subscribed. Takes over `params`; if they are NULL, it counts as missed.
void protocol_broadcast(struct protocol *protocol, enum event_kind kind, json_t *params);
bool protocol_is_subscribed_to(const struct protocol *protocol, enum event_kind kind);

const char *event_name(enum event_kind kind);

bool events_check_subscription(struct request *request, struct call *call);
json_t *events_list(unsigned subscription);

json_t *describe_time(uint64_t time_ns);
// Takes NULL.
json_t *describe_output(const struct output_status *output);
json_t *describe_outputs(const struct screen_status *status);
json_t *describe_frame(const struct shown_frame *frame);
