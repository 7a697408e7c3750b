// The bytes and descriptors that follow a line, and blob.put.
//
// A request's blobs enter the connection's set as they arrive, and are undone if it fails.
#pragma once

#include "protocol/request.h"

struct session;

// Zeroed at the start of a request.
struct upload {
	size_t call; // the one whose bytes are next
	bool has_begun; // that one
	size_t received; // of its bytes
	uint64_t bytes; // in all its blobs, and those that they displace
};

// How many raw bytes follow this message, however wrong it is otherwise.
uint64_t upload_payload_size(json_t *message);
// Returns false while it waits for the client. Once a call has failed, the bytes are skipped instead,
// so that the error does not wait for them.
bool upload_receive(struct session *session);
// Returns the next descriptor, if it is safe to map; else fails the call and returns -1.
int upload_take_memfd(struct session *session, struct call *call, bool may_change, uint64_t *size);

bool upload_check_name(struct request *request, struct call *call);
bool upload_check(struct request *request, struct call *call);
bool upload_begin_blob(struct session *session, struct call *call);
json_t *upload_drop_blob(struct session *session, struct call *call);
// Leaves the request's own blobs for request_finish() to free.
void upload_undo(struct request *request, struct blob_set *blobs);
