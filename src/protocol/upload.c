#include "protocol/upload.h"

#include <math.h>
#include <unistd.h>

#include "protocol/methods/methods.h"
#include "protocol/session.h"

static bool read_size(const json_t *value, uint64_t *size) {
	double number = json_number_value(value);
	if (!json_is_number(value) || number < 0 || number != floor(number)) {
		return false;
	}
	*size = (uint64_t)fmin(number, 0x1p63);
	return true;
}

uint64_t upload_payload_size(json_t *message) {
	const json_t *given = json_object_get(json_object_get(message, "params"), "size");
	const char *name = given ? json_string_value(json_object_get(message, "method")) : NULL;
	const struct method *method = name ? method_find(name) : NULL;
	uint64_t size = 0;
	if (method && method->has_payload) {
		read_size(given, &size);
	}
	return size;
}

static const char *call_blob_name(const struct call *call) {
	return json_string_value(json_object_get(call->params, "name"));
}

bool upload_check_name(struct request *request, struct call *call) {
	json_t *name = json_object_get(call->params, "name");
	if (!name) {
		return request_fail(
			request, call, fault_create(FAULT_MISSING_PROPERTY, "name", "a blob needs a name"));
	}
	return (json_string_length(name) > 0 && json_string_length(name) <= BLOB_MAX_NAME) ||
		request_fail(request, call,
			fault_create(FAULT_INVALID_VALUE, "name", "expected a string of 1 to %d bytes", BLOB_MAX_NAME));
}

bool upload_check(struct request *request, struct call *call) {
	if (!upload_check_name(request, call)) {
		return false;
	}
	json_t *size = json_object_get(call->params, "size");
	json_t *fd = json_object_get(call->params, "fd");
	json_t *fault;
	if (fd && !json_is_boolean(fd)) {
		fault = fault_create(FAULT_INVALID_VALUE, "fd", "expected true or false");
	} else if (size && json_is_true(fd)) {
		fault = fault_create(FAULT_INVALID_VALUE, "size", "give \"size\" or \"fd\", not both");
	} else if (!size && !json_is_true(fd)) {
		fault = fault_create(FAULT_MISSING_PROPERTY, "size", "a blob needs \"size\" or \"fd\": true");
	} else if (size && !read_size(size, &(uint64_t){ 0 })) {
		fault = fault_create(FAULT_INVALID_VALUE, "size", "expected a whole number of bytes");
	} else {
		return true;
	}
	return request_fail(request, call, fault);
}

static bool check_room(
	struct request *request, struct call *call, const struct blob_set *blobs, uint64_t size) {
	const struct blob *old = blob_set_find(blobs, call_blob_name(call));
	json_t *fault;
	if (size > BLOB_MAX_SIZE) {
		fault = fault_create(
			FAULT_LIMIT_EXCEEDED, "size", "a blob holds at most %d GiB", (int)(BLOB_MAX_SIZE >> 30));
	} else if (blobs->bytes - (old ? old->size : 0) + size > BLOB_MAX_TOTAL) {
		fault = fault_create(FAULT_LIMIT_EXCEEDED, "size", "a connection's blobs hold at most %d GiB",
			(int)(BLOB_MAX_TOTAL >> 30));
	} else if (!old && blobs->count == BLOB_MAX_COUNT) {
		fault =
			fault_create(FAULT_LIMIT_EXCEEDED, "name", "a connection has at most %d blobs", BLOB_MAX_COUNT);
	} else if (old && old->request == blobs->request) {
		fault = fault_create(FAULT_INVALID_VALUE, "name", "the batch has already put this name");
	} else {
		return true;
	}
	return request_fail(request, call, fault);
}

static bool add_blob(
	struct request *request, struct call *call, struct blob_set *blobs, uint64_t size, int memfd) {
	if (!check_room(request, call, blobs, size)) {
		return false;
	}
	struct blob *blob = blob_create(call_blob_name(call), (size_t)size, memfd);
	struct blob *old = blob_set_find(blobs, call_blob_name(call));
	if (!blob || (!old && !blob_set_add(blobs, blob))) {
		blob_destroy(blob);
		return request_fail(request, call, fault_out_of_memory());
	}
	if (old) {
		blob_set_swap(blobs, old, blob);
		call->displaced = blob;
	}
	call->blob = old ? old : blob;
	call->blob->request = blobs->request;
	call->payload = call->blob->bytes;
	return true;
}

int upload_take_memfd(struct session *session, struct call *call, bool may_change, uint64_t *size) {
	int fd = connection_take_fd(session->connection);
	struct error error = { "no descriptor came with the request" };
	if (fd >= 0 && blob_measure_memfd(fd, may_change, size, &error)) {
		return fd;
	}
	if (fd >= 0) {
		close(fd);
	}
	request_fail(&session->request, call, fault_create(FAULT_INVALID_VALUE, "fd", "%s", error.message));
	return -1;
}

bool upload_begin_blob(struct session *session, struct call *call) {
	uint64_t size = call->payload_size;
	bool is_passed = json_is_true(json_object_get(call->params, "fd"));
	int fd = is_passed ? upload_take_memfd(session, call, false, &size) : -1;
	bool added = !call->failed && add_blob(&session->request, call, &session->blobs, size, fd);
	if (fd >= 0) {
		close(fd);
	}
	if (added) {
		session->upload.bytes += size + (call->displaced ? call->displaced->size : 0);
	}
	return added;
}

static bool receive_payload(struct session *session, struct call *call) {
	struct upload *upload = &session->upload;
	struct request *request = &session->request;
	if (!upload->has_begun &&
		(request->failed || !call->method->receive || !call->method->receive(session, call))) {
		connection_skip(session->connection, call->payload_size);
		return true;
	}
	upload->has_begun = true;
	size_t size = (size_t)call->payload_size;
	enum connection_status status = size
		? connection_read_bytes(session->connection, call->payload, size, &upload->received)
		: CONNECTION_READY;
	if (status == CONNECTION_ENDED) {
		request_fail(request, call,
			fault_create(FAULT_INVALID_VALUE, "size", "the stream ended after %zu of %zu bytes",
				upload->received, size));
	}
	return status != CONNECTION_WAITING;
}

bool upload_receive(struct session *session) {
	struct upload *upload = &session->upload;
	while (upload->call < session->request.count) {
		if (!receive_payload(session, &session->request.calls[upload->call])) {
			return false;
		}
		*upload = (struct upload){ .call = upload->call + 1, .bytes = upload->bytes };
	}
	return true;
}

void upload_undo(struct request *request, struct blob_set *blobs) {
	for (size_t i = 0; i < request->count; i++) {
		struct call *call = &request->calls[i];
		if (call->displaced) {
			blob_set_swap(blobs, call->blob, call->displaced);
		} else if (call->blob) {
			blob_set_remove(blobs, call->blob);
			call->displaced = call->blob;
		}
		call->blob = NULL;
	}
}

json_t *upload_drop_blob(struct session *session, struct call *call) {
	call->displaced = blob_set_find(&session->blobs, call_blob_name(call));
	if (call->displaced) {
		blob_set_remove(&session->blobs, call->displaced);
		session->upload.bytes += call->displaced->size;
	}
	return json_object();
}
