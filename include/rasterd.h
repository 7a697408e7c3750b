// librasterd: the C client of rasterd. Link with -lrasterd.
//
//     struct rasterd_error error;
//     struct rasterd *daemon = rasterd_connect(NULL, &error);
//     const char *params = "{\"scene\": {\"background\": \"navy\"}}";
//     if (!daemon || !rasterd_call(daemon, "scene.set", params, NULL, &error)) {
//         fprintf(stderr, "%s\n", error.message);
//     }
//     rasterd_disconnect(daemon);
//
// Parameters, results and events are JSON text, so that any JSON library will do; docs/protocol.md lists
// them, and docs/clients.md has examples.
// One thread at a time may use a connection. Nothing here raises SIGPIPE or gives up on EINTR.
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
	RASTERD_CONNECTION_FAILED = 4, // from this library; see rasterd_reconnect()
};

// A function that fails fills in its `error`, unless that is NULL.
struct rasterd_error {
	int code; // an enum rasterd_code
	char message[1024]; // one line, with the place and the cause
	char path[512]; // the place alone, such as children[2].material; may be empty
};

// Of the library, such as "0.1.0". The method "info" gives the daemon's.
const char *rasterd_version(void);

// Sockets

#define RASTERD_SYSTEM_SOCKET "/run/rasterd/rasterd.sock"

enum rasterd_role { RASTERD_ROLE_CLIENT, RASTERD_ROLE_DAEMON };

// Returns `path` unless that is NULL, else $RASTERD_SOCKET, else $XDG_RUNTIME_DIR/rasterd.sock for a user's
// own daemon, else /run/rasterd/rasterd.sock. A daemon is a user's own if $XDG_RUNTIME_DIR is set; a client
// takes the user to have one if that socket exists. Free the result, which is NULL when out of memory.
char *rasterd_socket_path(const char *path, enum rasterd_role role);

// `path` is NULL for the default socket. Returns NULL on failure.
struct rasterd *rasterd_connect(const char *path, struct rasterd_error *error);
// What the connection put on screen stays there, but for transient layers. Closes its streams. Accepts NULL.
void rasterd_disconnect(struct rasterd *daemon);

// After RASTERD_CONNECTION_FAILED, tries to connect again for up to `timeout_ms` (0: once; -1: for ever).
// rasterd_fd() changes. Blobs, the subscription and unread messages are gone, and streams carry on.
bool rasterd_reconnect(struct rasterd *daemon, int timeout_ms, struct rasterd_error *error);

#define RASTERD_RUN_ID_SIZE 33

// Gets a string that is new each time the daemon starts. If it has changed, the daemon has lost your scene.
bool rasterd_run_id(struct rasterd *daemon, char id[RASTERD_RUN_ID_SIZE], struct rasterd_error *error);

// Calls that wait for their reply. Events that arrive meanwhile are kept for rasterd_receive().

// `params` is a JSON object, which may span lines, or NULL. Unless `result` is NULL, a successful call
// leaves the result there as JSON text, which the caller frees.
bool rasterd_call(struct rasterd *daemon, const char *method, const char *params, char **result,
	struct rasterd_error *error);

// Uploads bytes that this connection's scenes can then name in a `src`.
bool rasterd_put_blob(
	struct rasterd *daemon, const char *name, const void *bytes, size_t size, struct rasterd_error *error);
// The same for the content of a file, which is read with the caller's own rights.
bool rasterd_put_file(
	struct rasterd *daemon, const char *name, const char *path, struct rasterd_error *error);
// The same without a copy. `memfd` is sealed with F_SEAL_WRITE and F_SEAL_SHRINK, and stays the caller's.
bool rasterd_put_blob_fd(struct rasterd *daemon, const char *name, int memfd, struct rasterd_error *error);

// Reads a scene file, an image or a model, as `rasterctl show` does, and uploads the files that the scene
// names; those that a model itself names are the caller's to put. Returns the params of the "scene.set" that
// shows it, which the caller frees, or NULL. `layer` may be NULL. Each file is a blob named as its `src` is,
// and stays until "blob.drop", another of that name, or the end of the connection.
char *rasterd_load_scene(
	struct rasterd *daemon, const char *layer, const char *path, struct rasterd_error *error);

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

struct rasterd_request {
	const char *method, *params;
	const void *bytes; // of a blob.put, whose params give the same size
	size_t size;
};

// Queues requests as one transaction, with one reply: an array of their results, or the error at fault.
int64_t rasterd_send_batch(struct rasterd *daemon, const struct rasterd_request *requests, size_t count,
	struct rasterd_error *error);

// Queues a packed update of the nodes that "node.bind" named `binding`. `layer` may be NULL, and `count` is
// of floats. They are copied only if the socket is full.
int64_t rasterd_send_packed(struct rasterd *daemon, const char *layer, const char *binding,
	const float *values, size_t count, struct rasterd_error *error);

// Every reply is to be taken, by rasterd_receive() or by this, which waits for it as rasterd_call() does.
// It fails for an `id` of 0, leaving `error` as the call that gave it did.
bool rasterd_await(struct rasterd *daemon, int64_t id, char **result, struct rasterd_error *error);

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

// The raw bytes that followed the reply last taken, or NULL. They are good until another is taken.
const void *rasterd_payload(const struct rasterd *daemon, size_t *size);

// Video. Acquire a buffer, fill it, present it, and so on.

enum rasterd_format { RASTERD_XRGB, RASTERD_I420, RASTERD_NV12 };
enum rasterd_matrix { RASTERD_MATRIX_BY_SIZE, RASTERD_BT601, RASTERD_BT709 };

struct rasterd_stream_options {
	const char *layer; // NULL for "main"
	const char *node, *texture; // where it shows: an image node's id, or else a texture's name
	enum rasterd_format format;
	int width, height;
	enum rasterd_matrix matrix;
	bool full_range; // Y goes from 0 to 255, rather than from 16 to 235
};

// The planes follow each other with no gaps, as in a raw video file, so one read() can fill them all.
struct rasterd_buffer {
	uint8_t *planes[3]; // NULL for those that the format lacks
	size_t pitches[3]; // the bytes in a row
	size_t size;
};

// Opening and closing wait for the daemon. The last frame stays on screen. Closing accepts NULL.
struct rasterd_stream *rasterd_stream_open(
	struct rasterd *daemon, const struct rasterd_stream_options *options, struct rasterd_error *error);
void rasterd_stream_close(struct rasterd_stream *stream);

// Gets a buffer that the daemon is not reading. Waits and returns as rasterd_receive() does.
int rasterd_stream_acquire(struct rasterd_stream *stream, struct rasterd_buffer *buffer, int timeout_ms,
	struct rasterd_error *error);
// Hands that buffer to the daemon, for its next frame. Returns as rasterd_send() does.
int64_t rasterd_stream_present(struct rasterd_stream *stream, struct rasterd_error *error);

#ifdef __cplusplus
}
#endif
