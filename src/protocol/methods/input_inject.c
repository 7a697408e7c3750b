// Input that a client makes up.
#include <libevdev/libevdev.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "protocol/methods/input_methods.h"
#include "scene/reading/property.h"

enum { MAX_EVENTS = 10000, MAX_SLOT = 31, FARTHEST = 1000000, NO_ACTION = 99 };
#define MAX_SECONDS 1e10

enum event_type { TYPE_TOUCH, TYPE_POINTER, TYPE_KEY, TYPE_TEXT, TYPE_AXIS };
enum action { ACTION_DOWN, ACTION_UP, ACTION_MOVE, ACTION_OTHER };

struct event_code {
	uint16_t type, code;
};

struct event {
	uint32_t type, action, slot, code;
	struct event_code name;
	double time, x, y, dx, dy, value;
	const char *text;
};

static bool read_text(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	value->string = json_string_value(json);
	return reader_expect(reader, place, json, value->string, "a string");
}

// The property's range is that of the kernel's event types that it takes.
static bool read_code_name(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	const char *name = json_string_value(json) ?: "";
	const int type = libevdev_event_type_from_code_name(name);
	const struct event_code found = { type, libevdev_event_code_from_code_name(name) };
	memcpy(value, &found, sizeof(found));
	return reader_expect(reader, place, json, type >= property->min && type <= property->max,
		property->max == EV_KEY ? "the name of a key or button, such as KEY_A or BTN_LEFT"
								: "the name of an axis, such as ABS_X or REL_DIAL");
}

#define EVENT(member) FIELD(struct event, member)
#define PIXELS .min = -FARTHEST, .max = FARTHEST

static const struct property common_properties[] = {
	{ "type", read_choice, EVENT(type), CHOICES("touch", "pointer", "key", "text", "axis") },
	{ "time", read_real, EVENT(time), .initial.real = NAN, .max = MAX_SECONDS },
};
static const struct property_table common_table = { PROPERTIES(common_properties) };

static const struct property place_properties[] = {
	{ "x", read_real, EVENT(x), .initial.real = NAN, PIXELS },
	{ "y", read_real, EVENT(y), .initial.real = NAN, PIXELS },
};
static const struct property_table place_table = { PROPERTIES(place_properties), .base = &common_table };

static const struct property touch_properties[] = {
	{ "action", read_choice, EVENT(action), CHOICES("down", "up", "move", "cancel"),
		.flags = PROPERTY_REQUIRED },
	{ "slot", read_count, EVENT(slot), .max = MAX_SLOT },
};

static const struct property pointer_properties[] = {
	{ "action", read_choice, EVENT(action), CHOICES("down", "up", "move", "scroll"),
		.flags = PROPERTY_REQUIRED },
	{ "name", read_code_name, EVENT(name), .min = EV_KEY, .max = EV_KEY },
	{ "dx", read_real, EVENT(dx), PIXELS },
	{ "dy", read_real, EVENT(dy), PIXELS },
};

static const struct property key_properties[] = {
	{ "action", read_choice, EVENT(action), .initial.index = NO_ACTION, CHOICES("down", "up") },
	{ "name", read_code_name, EVENT(name), .min = EV_KEY, .max = EV_KEY },
	{ "code", read_count, EVENT(code), .min = 1, .max = KEY_MAX },
};

static const struct property text_properties[] = {
	{ "text", read_text, EVENT(text), .flags = PROPERTY_REQUIRED },
};

static const struct property axis_properties[] = {
	{ "name", read_code_name, EVENT(name), .min = EV_REL, .max = EV_ABS, .flags = PROPERTY_REQUIRED },
	{ "value", read_real, EVENT(value), PIXELS, .flags = PROPERTY_REQUIRED },
};

static const struct property_table event_tables[] = {
	[TYPE_TOUCH] = { "a touch event", PROPERTIES(touch_properties), .base = &place_table },
	[TYPE_POINTER] = { "a pointer event", PROPERTIES(pointer_properties), .base = &place_table },
	[TYPE_KEY] = { "a key event", PROPERTIES(key_properties), .base = &common_table },
	[TYPE_TEXT] = { "a text event", PROPERTIES(text_properties), .base = &common_table },
	[TYPE_AXIS] = { "an axis event", PROPERTIES(axis_properties), .base = &common_table },
};

static bool read_event(struct reader *reader, const struct place *place, json_t *json, struct event *event) {
	union value type;
	*event = (struct event){ 0 };
	if (!read_type(reader, place, json, "an event", &common_properties[0], &type) ||
		!properties_read(reader, place, json, &event_tables[type.index], event)) {
		return false;
	}
	event->code = event->code ?: event->name.code;
	if (event->type == TYPE_TOUCH && event->action == ACTION_DOWN && isnan(event->x + event->y)) {
		return property_missing(reader, place, "a finger that comes down", isnan(event->x) ? "x" : "y");
	}
	return event->type != TYPE_KEY || event->code || property_missing(reader, place, "a key event", "name");
}

static bool check_events(struct reader *reader, const json_t *params) {
	const struct place *place = PLACE_KEY(NULL, "events");
	const json_t *list = json_object_get(params, "events");
	if (!list) {
		return property_missing(reader, NULL, "input.inject", "events");
	}
	size_t count = 0;
	for (size_t i = 0; i < json_array_size(list); i++) {
		struct event event;
		if (!read_event(reader, PLACE_INDEX(place, i), json_array_get(list, i), &event)) {
			return false;
		}
		count += event.text ? strlen(event.text) : 1;
		if (count > MAX_EVENTS) {
			return reader_too_many(reader, place, "a request", MAX_EVENTS, "events and bytes of text");
		}
	}
	return reader_expect(reader, place, list, json_is_array(list), "an array");
}

bool inject_check(struct request *request, struct call *call) {
	struct scene_error error;
	if (!check_events(&(struct reader){ .error = &error }, call->params)) {
		return request_fail(request, call, fault_from_scene(&error));
	}
	call->answer = json_object();
	return true;
}

static struct input_report report_of(const struct event *event) {
	static const enum input_type types[][ACTION_OTHER + 1] = {
		[TYPE_TOUCH] = { INPUT_TOUCH_DOWN, INPUT_TOUCH_UP, INPUT_TOUCH_MOVE, INPUT_TOUCH_CANCEL },
		[TYPE_POINTER] = { INPUT_POINTER_BUTTON, INPUT_POINTER_BUTTON, INPUT_POINTER_MOVE,
			INPUT_POINTER_SCROLL },
	};
	const enum input_type unplaced = event->type == TYPE_AXIS ? INPUT_AXIS : INPUT_KEY;
	return (struct input_report){
		.type = event->type < LENGTH(types) ? types[event->type][event->action] : unplaced,
		.time_ns = isnan(event->time) ? clock_now_ns() : (uint64_t)(event->time * 1e9),
		.device = "injected",
		.is_injected = true,
		.x = event->x,
		.y = event->y,
		.slot = (int)event->slot,
		.code = event->type == TYPE_POINTER && !event->code ? BTN_LEFT : event->code,
		.name = libevdev_event_code_get_name(event->name.type, event->name.code) ?: "",
		.pressed = event->action != ACTION_UP,
		.is_wheel = true,
		.scroll_x = event->dx,
		.scroll_y = event->dy,
		.value = event->value,
	};
}

static void feed(struct input *input, const struct event *event, const void *client) {
	struct input_report report = report_of(event);
	report.client = client;
	if (event->text) {
		input_type_text(input, report, event->text);
		return;
	}
	input_feed(input, report);
	if (event->action == NO_ACTION) {
		report.pressed = false;
		input_feed(input, report);
	}
}

// A client that makes only one request, as `rasterctl call` does, means to leave its fingers as they are.
void inject_post(struct session *session, struct call *call) {
	const void *client = session->has_injected ? session : NULL;
	const json_t *list = json_object_get(call->params, "events");
	struct scene_error unused;
	for (size_t i = 0; i < json_array_size(list); i++) {
		struct event event;
		if (read_event(&(struct reader){ .error = &unused }, NULL, json_array_get(list, i), &event)) {
			feed(session->protocol->options.screen.input, &event, client);
		}
	}
	session->has_injected = true;
}
