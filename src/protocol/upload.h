// blob.put. A request's blobs enter the connection's set as they arrive, and are undone if it fails.
#pragma once

#include "protocol/request.h"

// Zeroed at the start of a request.
struct upload {
	size_t call; // the one whose bytes are next
	size_t received; // of those
	uint64_t bytes; // in all its blobs, and those that they displace
};

// How many raw bytes follow this message, however wrong it is otherwise.
uint64_t upload_payload_size(json_t *message);
bool upload_check(struct request *request, struct call *call);

// Returns false while it waits for the client. Once a call has failed, the bytes are skipped instead,
// so that the error does not wait for them.
bool upload_receive(
	struct upload *upload, struct request *request, struct connection *connection, struct blob_set *blobs);
// Leaves the request's own blobs for request_finish() to free.
void upload_undo(struct request *request, struct blob_set *blobs);
