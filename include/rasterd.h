// librasterd: the C client of rasterd. Link with -lrasterd.
//
//     struct rasterd_error error;
//     struct rasterd *daemon = rasterd_connect(NULL, &error);
//     if (!daemon || !rasterd_call(daemon, "scene.set", "{\"scene\": {\"background\": \"navy\"}}", NULL,
//     &error)) {
//         fprintf(stderr, "%s\n", error.message);
//     }
//     rasterd_disconnect(daemon);
//
// Parameters, results and events are JSON text, so that any JSON library will do; docs/protocol.md lists
// them. One thread at a time may use a connection. Nothing here raises SIGPIPE or gives up on EINTR.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// These numbers are stable. The negative ones are JSON-RPC's own.
enum rasterd_code {
	RASTERD_PARSE_ERROR = -32700, // not JSON
	RASTERD_INVALID_REQUEST = -32600,
	RASTERD_METHOD_NOT_FOUND = -32601,
	RASTERD_INVALID_PARAMS = -32602, // also any mistake in a scene, or in a file that it names
	RASTERD_ABORTED = 1, // another request in the batch failed
	RASTERD_LIMIT_EXCEEDED = 2,
	RASTERD_OUT_OF_RESOURCES = 3, // memory, descriptors or threads
	RASTERD_CONNECTION_FAILED = 4, // from this library; the connection is of no further use
};

// A function that fails fills in its `error`, unless that is NULL.
struct rasterd_error {
	int code; // an enum rasterd_code
	char message[1024]; // one line, with the place and the cause
	char path[512]; // the place alone, such as children[2].material; may be empty
};

// Sockets

#define RASTERD_SYSTEM_SOCKET "/run/rasterd/rasterd.sock"

enum rasterd_role { RASTERD_ROLE_CLIENT, RASTERD_ROLE_DAEMON };

// Returns `path` unless that is NULL, else $RASTERD_SOCKET, else $XDG_RUNTIME_DIR/rasterd.sock for a user's
// own daemon, else /run/rasterd/rasterd.sock. A daemon is a user's own if $XDG_RUNTIME_DIR is set; a client
// takes the user to have one if that socket exists. Free the result, which is NULL when out of memory.
char *rasterd_socket_path(const char *path, enum rasterd_role role);

// `path` is NULL for the default socket. Returns NULL on failure.
struct rasterd *rasterd_connect(const char *path, struct rasterd_error *error);
// What the connection put on screen stays there. Accepts NULL.
void rasterd_disconnect(struct rasterd *daemon);

// Calls that wait for their reply. Events that arrive meanwhile are kept for rasterd_receive().

// `params` is a JSON object, which may span lines, or NULL. Unless `result` is NULL, a successful call
// leaves the result there as JSON text, which the caller frees.
bool rasterd_call(struct rasterd *daemon, const char *method, const char *params, char **result,
	struct rasterd_error *error);

// Uploads bytes that this connection's scenes can then name in a `src`.
bool rasterd_put_blob(
	struct rasterd *daemon, const char *name, const void *bytes, size_t size, struct rasterd_error *error);
// The same without a copy. `memfd` is sealed with F_SEAL_WRITE and F_SEAL_SHRINK, and stays the caller's.
bool rasterd_put_blob_fd(struct rasterd *daemon, const char *name, int memfd, struct rasterd_error *error);

struct rasterd_image {
	int width, height;
	uint32_t *pixels; // 0xffRRGGBB, in packed rows from the top
};

// Gets what the display shows now. The caller frees image->pixels.
bool rasterd_screenshot(struct rasterd *daemon, struct rasterd_image *image, struct rasterd_error *error);

// Events, and calls that do not wait. In your own loop, poll rasterd_fd() for rasterd_poll_events(), and
// call rasterd_receive() with a timeout of 0 until it returns 0. Do that before each poll too, since a
// call that waits may have read messages ahead.

int rasterd_fd(const struct rasterd *daemon);
// POLLIN, with POLLOUT while requests are waiting to be sent.
short rasterd_poll_events(const struct rasterd *daemon);

// Queues a request and never blocks. Returns the id that its reply will have, or 0 on failure.
int64_t rasterd_send(
	struct rasterd *daemon, const char *method, const char *params, struct rasterd_error *error);

// The pointers are good until the next rasterd_receive() or rasterd_disconnect().
struct rasterd_message {
	const char *event; // the name of an event, such as "touch"; NULL in a reply
	int64_t id; // of a reply
	const char *json; // the event's parameters or the reply's result; NULL if the request failed
	const struct rasterd_error *error; // why it failed, or NULL
	const struct rasterd_image *image; // in the reply to a screenshot, or NULL
};

// Sends what is queued and takes the next message, waiting up to `timeout_ms` for it (-1: for ever).
// Returns 1 with a message, 0 with none, or -1 on failure. Events come after a call to "subscribe".
int rasterd_receive(
	struct rasterd *daemon, struct rasterd_message *message, int timeout_ms, struct rasterd_error *error);

#ifdef __cplusplus
}
#endif
