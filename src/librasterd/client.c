#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "inbox.h"

struct rasterd {
	struct rasterd_stream stream;
	struct rasterd_inbox inbox;
	struct rasterd_letter *lent; // what the last rasterd_receive() pointed into
	int64_t requests;
};

struct rasterd *rasterd_connect(const char *path, struct rasterd_error *error) {
	char *resolved = rasterd_socket_path(path, RASTERD_ROLE_CLIENT);
	struct rasterd *daemon = calloc(1, sizeof(*daemon));
	if (!resolved || !daemon) {
		rasterd_fail_memory(error);
		goto fail;
	}
	if (!rasterd_stream_init(&daemon->stream, resolved, error)) {
		goto fail;
	}
	rasterd_inbox_init(&daemon->inbox);
	free(resolved);
	return daemon;

fail:
	free(daemon);
	free(resolved);
	return NULL;
}

void rasterd_disconnect(struct rasterd *daemon) {
	if (!daemon) {
		return;
	}
	rasterd_letter_destroy(daemon->lent);
	rasterd_inbox_finish(&daemon->inbox);
	rasterd_stream_finish(&daemon->stream);
	free(daemon);
}

int rasterd_fd(const struct rasterd *daemon) {
	return daemon->stream.fd;
}

short rasterd_poll_events(const struct rasterd *daemon) {
	return rasterd_stream_poll_events(&daemon->stream);
}

static char *quote(const char *text, struct rasterd_error *error) {
	json_t *string = json_string(text);
	char *quoted = json_dumps(string, JSON_ENCODE_ANY);
	json_decref(string);
	if (!quoted) {
		rasterd_fail(error, RASTERD_INVALID_PARAMS, "the name is not UTF-8");
	}
	return quoted;
}

// Returns the next request's line, which the caller frees.
static char *request_format(
	const struct rasterd *daemon, const char *method, const char *params, struct rasterd_error *error) {
	char *quoted = quote(method, error);
	if (!quoted) {
		return NULL;
	}
	char *line;
	int size = asprintf(&line, "{\"jsonrpc\":\"2.0\",\"id\":%" PRId64 ",\"method\":%s,\"params\":%s}\n",
		daemon->requests + 1, quoted, params ? params : "{}");
	free(quoted);
	if (size < 0) {
		rasterd_fail_memory(error);
		return NULL;
	}
	// JSON treats the two alike: as space between values, and as a mistake inside a string.
	for (char *newline = strchr(line, '\n'); newline[1]; newline = strchr(newline, '\n')) {
		*newline = '\r';
	}
	return line;
}

int64_t rasterd_send(
	struct rasterd *daemon, const char *method, const char *params, struct rasterd_error *error) {
	if (strcmp(method, "blob.put") == 0) {
		return rasterd_fail(
			error, RASTERD_INVALID_REQUEST, "blob.put needs its bytes: use rasterd_put_blob()");
	}
	char *line = request_format(daemon, method, params, error);
	if (!line) {
		return 0;
	}
	size_t size = strlen(line);
	char *room = rasterd_queue_reserve(&daemon->stream.output, size + 1);
	if (room) {
		memcpy(room, line, size + 1);
		daemon->stream.output.end += size;
		rasterd_stream_flush(&daemon->stream);
	}
	free(line);
	return room ? ++daemon->requests : rasterd_fail_memory(error);
}

static int64_t now_ms(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Returns as rasterd_receive() does.
static int await_letter(struct rasterd *daemon, int64_t id, int timeout_ms, struct rasterd_letter **letter,
	struct rasterd_error *error) {
	int64_t deadline = now_ms() + timeout_ms;
	for (;;) {
		if (!rasterd_inbox_fill(&daemon->inbox, &daemon->stream.input, error)) {
			return -1;
		}
		*letter = rasterd_inbox_take(&daemon->inbox, id);
		if (*letter) {
			return 1;
		}
		int64_t left = deadline - now_ms();
		int status = rasterd_stream_pump(&daemon->stream, timeout_ms < 0 ? -1 : (int)MAX(left, 0), error);
		if (status <= 0) {
			return status;
		}
	}
}

int rasterd_receive(
	struct rasterd *daemon, struct rasterd_message *message, int timeout_ms, struct rasterd_error *error) {
	rasterd_letter_destroy(daemon->lent);
	daemon->lent = NULL;
	int status = await_letter(daemon, 0, timeout_ms, &daemon->lent, error);
	const struct rasterd_letter *letter = daemon->lent;
	if (letter) {
		*message = (struct rasterd_message){
			.event = letter->event,
			.id = letter->id,
			.json = letter->json,
			.error = letter->error,
			.image = letter->image.pixels ? &letter->image : NULL,
		};
	}
	return status;
}

// Moves the result and the image of a successful reply to whichever of the two is not NULL.
static bool await_reply(struct rasterd *daemon, int64_t id, char **result, struct rasterd_image *image,
	struct rasterd_error *error) {
	struct rasterd_letter *reply;
	if (id == 0 || await_letter(daemon, id, -1, &reply, error) <= 0) {
		return false;
	}
	bool succeeded = !reply->error;
	if (!succeeded && error) {
		*error = *reply->error;
	}
	if (succeeded && result) {
		*result = reply->json;
		reply->json = NULL;
	}
	if (succeeded && image) {
		*image = reply->image;
		reply->image.pixels = NULL;
	}
	rasterd_letter_destroy(reply);
	return succeeded;
}

bool rasterd_call(struct rasterd *daemon, const char *method, const char *params, char **result,
	struct rasterd_error *error) {
	return await_reply(daemon, rasterd_send(daemon, method, params, error), result, NULL, error);
}

bool rasterd_screenshot(struct rasterd *daemon, struct rasterd_image *image, struct rasterd_error *error) {
	return await_reply(daemon, rasterd_send(daemon, "screenshot", NULL, error), NULL, image, error);
}

// Passes `memfd`, or if that is -1, the bytes.
static bool put_blob(struct rasterd *daemon, const char *name, const void *bytes, size_t size, int memfd,
	struct rasterd_error *error) {
	char *quoted = quote(name, error);
	if (!quoted) {
		return false;
	}
	char *params;
	int length = memfd < 0 ? asprintf(&params, "{\"name\":%s,\"size\":%zu}", quoted, size)
						   : asprintf(&params, "{\"name\":%s,\"fd\":true}", quoted);
	free(quoted);
	if (length < 0) {
		return rasterd_fail_memory(error);
	}
	char *line = request_format(daemon, "blob.put", params, error);
	bool sent = line && rasterd_stream_write(&daemon->stream, line, strlen(line), memfd, error) &&
		rasterd_stream_write(&daemon->stream, bytes, size, -1, error);
	free(line);
	free(params);
	return sent && await_reply(daemon, ++daemon->requests, NULL, NULL, error);
}

bool rasterd_put_blob(
	struct rasterd *daemon, const char *name, const void *bytes, size_t size, struct rasterd_error *error) {
	return put_blob(daemon, name, bytes, size, -1, error);
}

bool rasterd_put_blob_fd(struct rasterd *daemon, const char *name, int memfd, struct rasterd_error *error) {
	if (fcntl(memfd, F_GETFD) < 0) {
		return rasterd_fail(error, RASTERD_INVALID_PARAMS, "%d is not an open descriptor", memfd);
	}
	return put_blob(daemon, name, NULL, 0, memfd, error);
}
