// Questions about what is where. The render thread answers them, since a mesh's first pick is slow.
#include "protocol/methods/input_methods.h"
#include "scene/reading/property.h"

struct where {
	float x, y;
};

static bool read_name(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property, (void)value;
	return reader_expect(reader, place, json, json_is_string(json), "a string");
}

static const struct property pick_properties[] = {
	{ "x", read_floats, FIELD(struct where, x), ANY_FLOAT, .flags = PROPERTY_REQUIRED },
	{ "y", read_floats, FIELD(struct where, y), ANY_FLOAT, .flags = PROPERTY_REQUIRED },
	{ .name = "layer", .read = read_name },
};
static const struct property_table pick_table = { "pick", PROPERTIES(pick_properties) };

static const struct property locate_properties[] = {
	{ "id", read_name, .flags = PROPERTY_REQUIRED },
	{ .name = "layer", .read = read_name },
};
static const struct property_table locate_table = { "node.locate", PROPERTIES(locate_properties) };

static bool check_params(struct request *request, struct call *call, const struct property_table *table) {
	struct scene_error error;
	struct reader reader = { .error = &error };
	return (call->params ? properties_read(&reader, NULL, call->params, table, &(struct where){ 0 })
						 : properties_check_required(&reader, NULL, NULL, table)) ||
		request_fail(request, call, fault_from_scene(&error));
}

static const char *string_in(const json_t *params, const char *key) {
	return json_string_value(json_object_get(params, key));
}

static void post(struct session *session, struct call *call, frame_question *question) {
	const struct protocol_screen *screen = &session->protocol->options.screen;
	screen->ask(screen->context, question, call->params, &call->answer);
}

bool pick_check(struct request *request, struct call *call) {
	return check_params(request, call, &pick_table);
}

static json_t *answer_pick(struct frame *frame, const json_t *params) {
	const struct point at = { (float)json_number_value(json_object_get(params, "x")),
		(float)json_number_value(json_object_get(params, "y")) };
	return gestures_pick(frame, string_in(params, "layer"), at);
}

void pick_post(struct session *session, struct call *call) {
	post(session, call, answer_pick);
}

bool locate_check(struct request *request, struct call *call) {
	return check_params(request, call, &locate_table);
}

static json_t *answer_locate(struct frame *frame, const json_t *params) {
	return gestures_locate(frame, string_in(params, "layer") ?: "main", string_in(params, "id"));
}

void locate_post(struct session *session, struct call *call) {
	post(session, call, answer_locate);
}

json_t *locate_act(struct session *session, struct call *call) {
	(void)session;
	const struct phrase id = quote(string_in(call->params, "id"));
	if (json_is_null(call->answer)) {
		return call_fail(call,
			fault_create(FAULT_NOT_FOUND, "id", "no node %s shows in the layer %s", id.text,
				quote(string_in(call->params, "layer") ?: "main").text));
	}
	if (json_is_false(call->answer)) {
		return call_fail(call,
			fault_create(
				FAULT_NOT_FOUND, "id", "no touch can reach %s: it is covered, or out of sight", id.text));
	}
	return call->answer;
}
