#include "protocol/request.h"

#include <stdlib.h>
#include <string.h>

#include "base/shared.h"
#include "base/util.h"
#include "protocol/methods/methods.h"
#include "protocol/syntax.h"
#include "protocol/upload.h"

bool request_fail(struct request *request, struct call *call, json_t *fault) {
	if (call->failed) {
		json_decref(fault);
		return false;
	}
	request->failed = call->failed = true;
	call->fault = fault;
	return false;
}

json_t *call_fail(struct call *call, json_t *fault) {
	call->failed = true;
	call->fault = fault;
	return NULL;
}

void request_refuse(struct request *request, json_t *fault) {
	request->is_batch = false;
	request->calls = &request->single;
	request->count = 1;
	request->single.id = json_null();
	request_fail(request, &request->single, fault);
}

const char *object_unknown_key(json_t *object, const char *const *known) {
	const char *key;
	json_t *value;
	json_object_foreach(object, key, value) {
		const char *const *name = known;
		while (*name && strcmp(*name, key) != 0) {
			name++;
		}
		if (!*name) {
			return key;
		}
	}
	return NULL;
}

static bool is_usable_id(const json_t *id) {
	return json_is_string(id) || json_is_number(id) || json_is_null(id);
}

// Returns what is wrong with the members that JSON-RPC defines, or NULL.
static const char *check_envelope(json_t *message, const char **path) {
	static const char *const members[] = { "jsonrpc", "id", "method", "params", NULL };
	*path = "";
	if (!json_is_object(message)) {
		return "a request is an object, with \"jsonrpc\" and \"method\"";
	}
	*path = "jsonrpc";
	const char *version = json_string_value(json_object_get(message, *path));
	if (!version || strcmp(version, "2.0") != 0) {
		return "expected \"2.0\"";
	}
	*path = "id";
	json_t *id = json_object_get(message, *path);
	if (id && !is_usable_id(id)) {
		return "expected a string or a number";
	}
	*path = "method";
	if (!json_is_string(json_object_get(message, *path))) {
		return "expected a string";
	}
	*path = object_unknown_key(message, members);
	return *path ? "unknown member of a request" : NULL;
}

static bool parse_call(struct request *request, struct call *call, json_t *message) {
	call->id = json_object_get(message, "id");
	request->expects_reply |= call->id != NULL;
	call->payload_size = upload_payload_size(message);
	const char *path;
	const char *mistake = check_envelope(message, &path);
	if (mistake) {
		call->id = is_usable_id(call->id) ? call->id : json_null();
		return request_fail(request, call, fault_create(FAULT_INVALID_REQUEST, path, "%s", mistake));
	}
	const char *name = json_string_value(json_object_get(message, "method"));
	call->method = method_find(name);
	if (!call->method) {
		return request_fail(request, call, method_not_found(name));
	}
	call->params = json_object_get(message, "params");
	// Client libraries write "no arguments" in all these ways.
	if (json_is_null(call->params) || (json_is_array(call->params) && json_array_size(call->params) == 0)) {
		call->params = NULL;
	}
	if (call->params && !json_is_object(call->params)) {
		return request_fail(request, call, fault_create(FAULT_INVALID_VALUE, "params", "expected an object"));
	}
	return method_check(request, call);
}

static bool allocate_batch(struct request *request) {
	size_t count = json_array_size(request->document);
	request->calls = count && count <= REQUEST_MAX_CALLS ? calloc(count, sizeof(*request->calls)) : NULL;
	if (request->calls) {
		request->count = count;
		return true;
	}
	if (count == 0) {
		request_refuse(request, fault_create(FAULT_INVALID_REQUEST, "", "the batch is empty"));
	} else if (count > REQUEST_MAX_CALLS) {
		request_refuse(request,
			fault_create(FAULT_LIMIT_EXCEEDED, "", "a batch holds at most %d requests", REQUEST_MAX_CALLS));
	} else {
		request_refuse(request, fault_out_of_memory());
	}
	uint64_t *total = &request->single.payload_size;
	for (size_t i = 0; i < count; i++) {
		uint64_t size = upload_payload_size(json_array_get(request->document, i));
		*total += MIN(size, UINT64_MAX - *total);
	}
	return false;
}

void request_parse(struct request *request, struct line line, const atomic_bool *cancel) {
	struct parsed_line parsed = syntax_parse(line, cancel);
	if (!parsed.document) {
		request_refuse(request, parsed.fault);
		return;
	}
	request->document = parsed.document;
	request->is_batch = json_is_array(parsed.document);
	request->calls = &request->single;
	request->count = 1;
	if (request->is_batch && !allocate_batch(request)) {
		json_decref(parsed.fault);
		return;
	}
	if (parsed.failed) {
		request_fail(request, &request->calls[parsed.member], parsed.fault);
	}
	for (size_t i = 0; i < request->count; i++) {
		json_t *message = request->is_batch ? json_array_get(parsed.document, i) : parsed.document;
		parse_call(request, &request->calls[i], message);
	}
}

void request_finish(struct request *request) {
	for (size_t i = 0; i < request->count; i++) {
		struct call *call = &request->calls[i];
		json_decref(call->fault);
		json_decref(call->answer);
		json_decref(call->src);
		json_decref(call->update);
		shared_unref(call->made);
		blob_destroy(call->displaced);
	}
	if (request->is_batch) {
		free(request->calls);
	}
	json_decref(request->document);
	*request = (struct request){ 0 };
}
