#include "protocol/upload.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static bool read_size(const json_t *value, uint64_t *size) {
	double number = json_number_value(value);
	if (!json_is_number(value) || number < 0 || number != floor(number)) {
		return false;
	}
	*size = (uint64_t)fmin(number, 0x1p63);
	return true;
}

uint64_t upload_payload_size(json_t *message) {
	const char *method = json_string_value(json_object_get(message, "method"));
	uint64_t size = 0;
	if (method && strcmp(method, "blob.put") == 0) {
		read_size(json_object_get(json_object_get(message, "params"), "size"), &size);
	}
	return size;
}

static const char *call_blob_name(const struct call *call) {
	return json_string_value(json_object_get(call->params, "name"));
}

bool upload_check(struct request *request, struct call *call) {
	json_t *name = json_object_get(call->params, "name");
	json_t *size = json_object_get(call->params, "size");
	json_t *fd = json_object_get(call->params, "fd");
	json_t *fault;
	if (!name) {
		fault = fault_create(FAULT_MISSING_PROPERTY, "name", "a blob needs a name");
	} else if (json_string_length(name) == 0 || json_string_length(name) > BLOB_MAX_NAME) {
		fault =
			fault_create(FAULT_INVALID_VALUE, "name", "expected a string of 1 to %d bytes", BLOB_MAX_NAME);
	} else if (fd && !json_is_boolean(fd)) {
		fault = fault_create(FAULT_INVALID_VALUE, "fd", "expected true or false");
	} else if (size && json_is_true(fd)) {
		fault = fault_create(FAULT_INVALID_VALUE, "size", "give \"size\" or \"fd\", not both");
	} else if (!size && !json_is_true(fd)) {
		fault = fault_create(FAULT_MISSING_PROPERTY, "size", "a blob needs \"size\" or \"fd\": true");
	} else if (size && !read_size(size, &(uint64_t){ 0 })) {
		fault = fault_create(FAULT_INVALID_VALUE, "size", "expected a whole number of bytes");
	} else {
		call->uploads = true;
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
	return true;
}

static bool begin_blob(
	struct request *request, struct call *call, struct connection *connection, struct blob_set *blobs) {
	if (!json_is_true(json_object_get(call->params, "fd"))) {
		return add_blob(request, call, blobs, call->payload_size, -1);
	}
	int fd = connection_take_fd(connection);
	if (fd < 0) {
		return request_fail(
			request, call, fault_create(FAULT_INVALID_VALUE, "fd", "no descriptor came with the request"));
	}
	uint64_t size;
	struct error error;
	bool added = blob_measure_memfd(fd, &size, &error)
		? add_blob(request, call, blobs, size, fd)
		: request_fail(request, call, fault_create(FAULT_INVALID_VALUE, "fd", "%s", error.message));
	close(fd);
	return added;
}

bool upload_receive(
	struct upload *upload, struct request *request, struct connection *connection, struct blob_set *blobs) {
	for (; upload->call < request->count; upload->call++, upload->received = 0) {
		struct call *call = &request->calls[upload->call];
		if (request->failed || !call->uploads ||
			(!call->blob && !begin_blob(request, call, connection, blobs))) {
			connection_skip(connection, call->payload_size);
			continue;
		}
		size_t size = (size_t)call->payload_size;
		enum connection_status status =
			connection_read_bytes(connection, call->blob->bytes, size, &upload->received);
		if (status == CONNECTION_WAITING) {
			return false;
		}
		if (status == CONNECTION_ENDED) {
			request_fail(request, call,
				fault_create(FAULT_INVALID_VALUE, "size", "the stream ended after %zu of %zu bytes",
					upload->received, size));
		}
		upload->bytes += call->blob->size + (call->displaced ? call->displaced->size : 0);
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
