#include "protocol/events.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "protocol/methods/input_idle.h"

static const char *const names[EVENT_KIND_COUNT] = { "touch", "pointer", "key", "axis", "scan", "press",
	"drag", "release", "tap", "cancel", "gesture", "idle", "active", "frame", "output", "animation",
	"expiry" };

const char *event_name(enum event_kind kind) {
	return names[kind];
}

static unsigned event_bit(const char *name) {
	for (unsigned kind = 0; name && kind < EVENT_KIND_COUNT; kind++) {
		if (strcmp(names[kind], name) == 0) {
			return 1U << kind;
		}
	}
	return 0;
}

bool events_check_subscription(struct request *request, struct call *call) {
	json_t *list = json_object_get(call->params, "events");
	if (list && !json_is_array(list)) {
		return request_fail(
			request, call, fault_create(FAULT_INVALID_VALUE, "events", "expected a list of names"));
	}
	request->subscribes = true;
	request->events = list ? 0 : (1U << EVENT_KIND_COUNT) - 1;
	for (size_t i = 0; i < json_array_size(list); i++) {
		unsigned bit = event_bit(json_string_value(json_array_get(list, i)));
		if (!bit) {
			char path[32];
			snprintf(path, sizeof(path), "events[%zu]", i);
			struct error text = { "expected one of" };
			for (size_t kind = 0; kind < EVENT_KIND_COUNT; kind++) {
				error_set(&text, "%s%s %s", text.message, kind ? "," : "", names[kind]);
			}
			return request_fail(request, call, fault_create(FAULT_INVALID_VALUE, path, "%s", text.message));
		}
		request->events |= bit;
	}
	return idle_check(request, call);
}

json_t *events_list(unsigned subscription) {
	json_t *list = json_array();
	for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++) {
		if ((subscription & 1U << kind) && json_array_append_new(list, json_string(names[kind])) < 0) {
			json_decref(list);
			return NULL;
		}
	}
	return list;
}

json_t *describe_time(uint64_t time_ns) {
	return json_real(round((double)time_ns / 1e3) / 1e6);
}

json_t *describe_output(const struct output_status *output) {
	if (!output) {
		return json_null();
	}
	const struct raster_target *target = output->target;
	// clang-format off
	return json_pack("{s:s, s:s, s:i, s:i, s:f, s:i, s:s, s:[i, i, i, i], s:o}",
		"name", output->name,
		"backend", output->backend,
		"width", output->width,
		"height", output->height,
		"refresh_hz", round(1e12 / (double)output->refresh_ns) / 1e3,
		"rotation", (int)target->rotation * 90,
		"format", target->format == RASTER_RGB565 ? "rgb565" : "xrgb8888",
		"rect", target->rect.x, target->rect.y, target->rect.width, target->rect.height,
		"brightness", output->brightness < 0 ? json_null() : json_integer(output->brightness));
	// clang-format on
}

json_t *describe_outputs(const struct screen_status *status) {
	json_t *list = json_array();
	for (size_t i = 0; i < status->output_count; i++) {
		if (json_array_append_new(list, describe_output(&status->outputs[i])) < 0) {
			json_decref(list);
			return NULL;
		}
	}
	return list;
}

json_t *describe_frame(const struct shown_frame *frame) {
	return json_pack("{s:I, s:o, s:I, s:b}", "frame", (json_int_t)frame->number, "time",
		describe_time(frame->time_ns), "revision", (json_int_t)frame->revision, "animating",
		frame->animating);
}
