// The events that come of input.
#include "base/text.h"
#include "base/util.h"
#include "protocol/events.h"
#include "protocol/methods/input_idle.h"

static const struct {
	enum event_kind kind;
	const char *action;
} inputs[] = {
	[INPUT_TOUCH_DOWN] = { EVENT_TOUCH, "down" },
	[INPUT_TOUCH_MOVE] = { EVENT_TOUCH, "move" },
	[INPUT_TOUCH_UP] = { EVENT_TOUCH, "up" },
	[INPUT_TOUCH_CANCEL] = { EVENT_TOUCH, "cancel" },
	[INPUT_POINTER_MOVE] = { EVENT_POINTER, "move" },
	[INPUT_POINTER_BUTTON] = { EVENT_POINTER, NULL },
	[INPUT_POINTER_SCROLL] = { EVENT_POINTER, "scroll" },
	[INPUT_KEY] = { EVENT_KEY, NULL },
	[INPUT_AXIS] = { EVENT_AXIS, NULL },
	[INPUT_SCAN] = { EVENT_SCAN, NULL },
};

static const enum event_kind news_events[] = {
	[NEWS_PRESS] = EVENT_PRESS,
	[NEWS_DRAG] = EVENT_DRAG,
	[NEWS_RELEASE] = EVENT_RELEASE,
	[NEWS_TAP] = EVENT_TAP,
	[NEWS_CANCEL] = EVENT_CANCEL,
	[NEWS_GESTURE] = EVENT_GESTURE,
};

static json_t *describe_meaning(const struct input_meaning *meaning) {
	static const char *const names[INPUT_MODIFIER_COUNT] = { "shift", "control", "alt", "super" };
	json_t *modifiers = json_array();
	for (size_t i = 0; i < LENGTH(names); i++) {
		if (meaning->modifiers & 1U << i) {
			json_array_append_new(modifiers, json_string(names[i]));
		}
	}
	return json_pack("{s:s, s:s, s:o}", "key", meaning->key, "text", meaning->text, "modifiers", modifiers);
}

static json_t *describe_details(const struct input_report *report) {
	const char *press = report->pressed ? "down" : "up";
	switch (report->type) {
	case INPUT_POINTER_BUTTON:
	case INPUT_KEY:
		return json_pack("{s:s, s:i, s:s}", "action", press, "code", report->code, "name", report->name);
	case INPUT_POINTER_SCROLL:
		return json_pack("{s:f, s:f}", "dx", report->scroll_x, "dy", report->scroll_y);
	case INPUT_AXIS:
		return json_pack(
			"{s:i, s:s, s:f}", "code", report->code, "name", report->name, "value", report->value);
	case INPUT_SCAN:
		return json_pack("{s:s}", "text", report->text);
	default:
		return input_is_touch(report) ? json_pack("{s:i}", "slot", report->slot) : json_object();
	}
}

// A device's name is any bytes.
static json_t *describe_device(const char *name) {
	char clean[128];
	snprintf(clean, sizeof(clean), "%s", name);
	text_clean(clean);
	return json_pack("{s:s}", "device", clean);
}

static json_t *describe_input(const struct input_report *report) {
	json_t *params = json_pack(
		"{s:s*, s:o}", "action", inputs[report->type].action, "time", describe_time(report->time_ns));
	int status = json_object_update_new(params,
		input_is_placed(report) ? json_pack("{s:f, s:f}", "x", report->x, "y", report->y)
								: describe_device(report->device));
	status |= json_object_update_new(params, describe_details(report));
	if (report->type == INPUT_KEY && !input_is_button(report->code)) {
		status |= json_object_update_new(params, describe_meaning(&report->meaning));
	}
	if (status) {
		json_decref(params);
		return NULL;
	}
	return params;
}

void protocol_input(struct protocol *protocol, const struct input_report *report) {
	if (report->type == INPUT_POINTER_GONE) {
		return;
	}
	if (report->type != INPUT_SCAN) {
		idle_interrupt(protocol);
	}
	if (protocol_is_subscribed_to(protocol, inputs[report->type].kind)) {
		protocol_broadcast(protocol, inputs[report->type].kind, describe_input(report));
	}
}

void protocol_gesture(struct protocol *protocol, struct news_item news) {
	protocol_broadcast(protocol, news_events[news.kind], news.params);
}
