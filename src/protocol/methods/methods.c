#include "protocol/methods/methods.h"

#include <string.h>

#include "base/util.h"
#include "protocol/events.h"
#include "protocol/methods/input_methods.h"
#include "protocol/methods/mirror.h"
#include "protocol/methods/output_methods.h"
#include "protocol/methods/queries.h"
#include "protocol/methods/status.h"
#include "protocol/methods/streams.h"
#include "protocol/session.h"
#include "protocol/upload.h"
#include "scene/reading/wording.h"

static bool check_change(struct request *request, struct call *call) {
	json_t *wait = json_object_get(call->params, "wait");
	if (wait && !json_is_boolean(wait)) {
		return request_fail(
			request, call, fault_create(FAULT_INVALID_VALUE, "wait", "expected true or false"));
	}
	call->wait = json_is_true(wait);
	if (call->id && !request->first_answered_change) {
		request->first_answered_change = call;
	}
	request->wait |= call->wait;
	request->replaces_scene |=
		call->method->operation == SCENE_SET || call->method->operation == SCENE_LAYER_REMOVE;
	return true;
}

static bool check_wait(struct request *request, struct call *call) {
	request->wait = call->wait = true;
	return true;
}

static json_t *wait_for_newest(struct session *session, struct call *call) {
	(void)call;
	const struct protocol *protocol = session->protocol;
	struct outcome *outcome = &session->outcome;
	outcome->revision = scene_revision(protocol->options.scene);
	outcome->not_shown = status_of_screen(protocol).not_shown;
	if (!outcome->not_shown && protocol->newest.revision == outcome->revision) {
		outcome->frame = protocol->newest;
	}
	return NULL;
}

static json_t *describe_outcome(const struct session *session, const struct call *call) {
	const struct outcome *outcome = &session->outcome;
	json_int_t revision = (json_int_t)outcome->revision;
	if (!call->wait) {
		return json_pack("{s:I}", "revision", revision);
	}
	const char *reason = outcome->not_shown ?: output_is_missing(session, call) ? "no such output" : NULL;
	if (reason) {
		return json_pack("{s:I, s:b, s:s}", "revision", revision, "shown", false, "reason", reason);
	}
	return json_pack("{s:I, s:b, s:I, s:o}", "revision", revision, "shown", true, "frame",
		(json_int_t)outcome->frame.number, "time", describe_time(outcome->frame.time_ns));
}

// A batch's warnings go in one reply only, since both can be many.
static json_t *change_result(const struct session *session, const struct call *call) {
	json_t *result = describe_outcome(session, call);
	json_t *warnings = call == session->request.first_answered_change ? session->outcome.warnings : NULL;
	if (warnings && json_object_set(result, "warnings", warnings) < 0) {
		json_decref(result);
		return NULL;
	}
	return result;
}

// From a small blob it is quick, but a file has to be read on another thread.
static bool add_packed(struct session *session, struct call *call) {
	const char *src = json_string_value(json_object_get(call->params, "src"));
	const struct blob *blob = src ? blob_set_find(&session->blobs, src) : NULL;
	bool ok = blob ? scene_transaction_add_packed(session->transaction, call->params, blob->size)
				   : scene_transaction_add(session->transaction, SCENE_NODE_UPDATE_PACKED, call->params);
	return ok || request_fail(&session->request, call, fault_out_of_memory());
}

static json_t *blob_result(const struct session *session, const struct call *call) {
	(void)session;
	return json_pack("{s:s, s:I}", "name", call->blob->name, "size", (json_int_t)call->blob->size);
}

static bool check_screenshot(struct request *request, struct call *call) {
	if (!call->id) {
		return request_fail(
			request, call, fault_create(FAULT_INVALID_REQUEST, "id", "a screenshot needs an id"));
	}
	if (request->screenshot) {
		return request_fail(
			request, call, fault_create(FAULT_LIMIT_EXCEEDED, "", "a batch holds at most one screenshot"));
	}
	request->screenshot = call;
	return true;
}

static json_t *screenshot_result(const struct session *session, const struct call *call) {
	(void)call;
	const struct raster_surface *picture = &session->outcome.picture;
	return json_pack("{s:i, s:i, s:s, s:I}", "width", picture->width, "height", picture->height, "format",
		"xrgb8888", "size", (json_int_t)picture->pitch * picture->height);
}

static json_t *subscribe_result(const struct session *session, const struct call *call) {
	(void)call;
	return json_pack("{s:o}", "events", events_list(session->events));
}

#define CHANGE(kind) \
	.changes_scene = true, .operation = (kind), .check = check_change, .result = change_result
#define PARAMS(...) .params = ((const char *const[]){ __VA_ARGS__, NULL })

static const struct method methods[] = {
	{ "scene.set", CHANGE(SCENE_SET) },
	{ "node.update", CHANGE(SCENE_NODE_UPDATE) },
	{ "node.add", CHANGE(SCENE_NODE_ADD) },
	{ "node.remove", CHANGE(SCENE_NODE_REMOVE) },
	{ "node.move", CHANGE(SCENE_NODE_MOVE) },
	{ "node.set_children", CHANGE(SCENE_NODE_SET_CHILDREN) },
	{ "node.bind", CHANGE(SCENE_NODE_BIND) },
	{ "node.update_packed", CHANGE(SCENE_NODE_UPDATE_PACKED), .add = add_packed },
	{ "resource.update", CHANGE(SCENE_RESOURCE_UPDATE) },
	{ "resource.set", CHANGE(SCENE_RESOURCE_SET) },
	{ "resource.drop", CHANGE(SCENE_RESOURCE_DROP) },
	{ "layer.set", CHANGE(SCENE_LAYER_SET) },
	{ "layer.remove", CHANGE(SCENE_LAYER_REMOVE) },

	{ "node.get", .needs_frame = true, .act = query_node },
	{ "text.measure", .prepare = query_text_size },
	{ "layer.list", PARAMS(NULL), .act = query_layers },

	{ "blob.put", PARAMS("name", "size", "fd"), .has_payload = true, .check = upload_check,
		.receive = upload_begin_blob, .result = blob_result },
	{ "blob.drop", PARAMS("name"), .check = upload_check_name, .act = upload_drop_blob },
	{ "stream.open", PARAMS("name", "format", "width", "height", "buffers", "matrix", "range"),
		.receive = stream_open_receive, .act = stream_open },
	{ "stream.present", PARAMS("stream", "buffer", "node", "texture", "layer", "wait"),
		CHANGE(SCENE_NODE_UPDATE), .add = stream_present_add, .act = stream_present },
	{ "stream.close", PARAMS("stream"), .receive = stream_close_receive, .act = stream_close },

	{ "pick", .needs_frame = true, .check = pick_check, .post = pick_post },
	{ "node.locate", .needs_frame = true, .check = locate_check, .post = locate_post, .act = locate_act },
	{ "input.inject", PARAMS("events"), .needs_frame = true, .check = inject_check, .post = inject_post },

	{ "screenshot.changes", PARAMS("output"), .check = check_screenshot, .receive = output_check_name,
		.develop = mirror_develop },
	{ "screenshot", PARAMS("output"), .check = check_screenshot, .receive = output_check_name,
		.result = screenshot_result },
	{ "stats", PARAMS(NULL), .result = status_stats },
	{ "info", PARAMS(NULL), .result = status_info },
	{ "schema", PARAMS(NULL), .prepare = status_schema },
	{ "output.list", PARAMS(NULL), .result = output_list },
	{ "output.blank", PARAMS("by"), .check = output_check_blank, .act = output_blank },
	{ "output.wake", PARAMS(NULL), .act = output_wake },
	{ "output.backlight", PARAMS("brightness", "output"), .check = output_check_backlight,
		.receive = output_check_name, .act = output_backlight },
	{ "wait", PARAMS(NULL), .check = check_wait, .act = wait_for_newest, .result = change_result },
	{ "subscribe", PARAMS("events", "idle_after"), .check = events_check_subscription, .act = idle_subscribe,
		.result = subscribe_result },
};

const struct method *method_find(const char *name) {
	for (size_t i = 0; i < LENGTH(methods); i++) {
		if (strcmp(methods[i].name, name) == 0) {
			return &methods[i];
		}
	}
	return NULL;
}

json_t *method_names(void) {
	json_t *names = json_array();
	for (size_t i = 0; i < LENGTH(methods); i++) {
		if (json_array_append_new(names, json_string(methods[i].name)) < 0) {
			json_decref(names);
			return NULL;
		}
	}
	return names;
}

json_t *method_not_found(const char *name) {
	struct suggestion suggestion = { .word = name };
	for (size_t i = 0; i < LENGTH(methods); i++) {
		suggestion_consider(&suggestion, methods[i].name);
	}
	return fault_create(FAULT_METHOD_NOT_FOUND, "method", "no method %s%s", quote(name).text,
		suggestion.best ? suggestion_phrase(&suggestion).text : "; \"info\" lists them");
}

bool method_check(struct request *request, struct call *call) {
	const struct method *method = call->method;
	const char *unknown = method->params ? object_unknown_key(call->params, method->params) : NULL;
	if (unknown) {
		return request_fail(request, call,
			fault_create(FAULT_UNKNOWN_PROPERTY, unknown, "unknown parameter of %s", method->name));
	}
	request->has_slow_call |= method->prepare != NULL;
	request->needs_frame |= method->needs_frame;
	return !method->check || method->check(request, call);
}
