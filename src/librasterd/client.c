// Connecting, and waiting for messages.
#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/version.h"

enum { RECONNECT_PAUSE_MS = 100 };

const char *rasterd_version(void) {
	return RASTERD_VERSION;
}

struct rasterd *rasterd_connect(const char *path, struct rasterd_error *error) {
	char *resolved = rasterd_socket_path(path, RASTERD_ROLE_CLIENT);
	struct rasterd *daemon = calloc(1, sizeof(*daemon));
	if (!resolved || !daemon) {
		rasterd_fail_memory(error);
		goto fail;
	}
	if (!rasterd_wire_init(&daemon->wire, resolved, error)) {
		goto fail;
	}
	rasterd_inbox_init(&daemon->inbox, 0, rasterd_streams_hear, daemon);
	daemon->path = resolved;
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
	rasterd_streams_reset(daemon);
	while (!LIST_EMPTY(&daemon->streams)) {
		rasterd_stream_close(LIST_FIRST(&daemon->streams));
	}
	rasterd_letter_destroy(daemon->lent);
	rasterd_letter_destroy(daemon->awaited);
	rasterd_inbox_finish(&daemon->inbox);
	rasterd_wire_finish(&daemon->wire);
	free(daemon->path);
	free(daemon);
}

// A deadline is -1 for never, and so is what is left of it.

static int64_t deadline_after(int timeout_ms) {
	return timeout_ms < 0 ? -1 : (int64_t)(clock_now_ns() / 1000000) + timeout_ms;
}

static int time_left(int64_t deadline) {
	int64_t left = deadline < 0 ? -1 : deadline - deadline_after(0);
	return deadline < 0 ? -1 : (int)MAX(left, 0);
}

bool rasterd_reconnect(struct rasterd *daemon, int timeout_ms, struct rasterd_error *error) {
	int64_t deadline = deadline_after(timeout_ms);
	struct rasterd_wire wire;
	while (!rasterd_wire_init(&wire, daemon->path, error)) {
		int left = time_left(deadline);
		if (left == 0) {
			return false;
		}
		usleep(1000 * MIN((unsigned)left, (unsigned)RECONNECT_PAUSE_MS));
	}
	rasterd_wire_finish(&daemon->wire);
	daemon->wire = wire;
	rasterd_inbox_finish(&daemon->inbox);
	rasterd_inbox_init(&daemon->inbox, daemon->requests, rasterd_streams_hear, daemon);
	rasterd_streams_reset(daemon);
	return true;
}

int rasterd_fd(const struct rasterd *daemon) {
	return daemon->wire.fd;
}

short rasterd_poll_events(const struct rasterd *daemon) {
	return rasterd_wire_poll_events(&daemon->wire);
}

int rasterd_pump_until(struct rasterd *daemon, bool (*is_done)(void *context), void *context, int timeout_ms,
	struct rasterd_error *error) {
	int64_t deadline = deadline_after(timeout_ms);
	for (;;) {
		if (!rasterd_inbox_fill(&daemon->inbox, &daemon->wire.input, error)) {
			return -1;
		}
		if (is_done(context)) {
			return 1;
		}
		int status = rasterd_wire_pump(&daemon->wire, time_left(deadline), error);
		if (status <= 0) {
			return status;
		}
	}
}

static bool has_letter(void *context) {
	const struct rasterd_inbox *inbox = context;
	return !STAILQ_EMPTY(&inbox->letters);
}

int rasterd_receive(
	struct rasterd *daemon, struct rasterd_message *message, int timeout_ms, struct rasterd_error *error) {
	rasterd_letter_destroy(daemon->lent);
	int status = rasterd_pump_until(daemon, has_letter, &daemon->inbox, timeout_ms, error);
	const struct rasterd_letter *letter = daemon->latest = daemon->lent =
		status > 0 ? rasterd_inbox_take(&daemon->inbox, 0) : NULL;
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

struct expectation {
	const struct rasterd_inbox *inbox;
	int64_t id;
};

static bool has_reply(void *context) {
	const struct expectation *expected = context;
	return expected->inbox->replies >= expected->id;
}

bool rasterd_await(struct rasterd *daemon, int64_t id, char **result, struct rasterd_error *error) {
	struct expectation expected = { &daemon->inbox, MIN(id, daemon->requests) };
	if (id == 0 || rasterd_pump_until(daemon, has_reply, &expected, -1, error) <= 0) {
		return false;
	}
	rasterd_letter_destroy(daemon->awaited);
	struct rasterd_letter *reply = rasterd_inbox_take(&daemon->inbox, id);
	daemon->latest = daemon->awaited = reply;
	if (!reply) {
		return rasterd_fail(error, RASTERD_INVALID_REQUEST, "no reply with that id is to come");
	}
	if (reply->error && error) {
		*error = *reply->error;
	}
	if (!reply->error && result) {
		*result = reply->json;
		reply->json = NULL;
	}
	return !reply->error;
}

const void *rasterd_payload(const struct rasterd *daemon, size_t *size) {
	*size = daemon->latest ? daemon->latest->payload_size : 0;
	return daemon->latest ? daemon->latest->payload : NULL;
}

bool rasterd_call(struct rasterd *daemon, const char *method, const char *params, char **result,
	struct rasterd_error *error) {
	return rasterd_await(daemon, rasterd_send(daemon, method, params, error), result, error);
}

bool rasterd_screenshot(struct rasterd *daemon, struct rasterd_image *image, struct rasterd_error *error) {
	if (!rasterd_call(daemon, "screenshot", NULL, NULL, error)) {
		return false;
	}
	*image = daemon->awaited->image;
	daemon->awaited->payload = NULL;
	daemon->latest = NULL;
	return true;
}

bool rasterd_run_id(struct rasterd *daemon, char id[RASTERD_RUN_ID_SIZE], struct rasterd_error *error) {
	char *text = NULL;
	if (!rasterd_call(daemon, "info", NULL, &text, error)) {
		return false;
	}
	json_t *info = json_loads(text, 0, NULL);
	const char *run = json_string_value(json_object_get(info, "run"));
	snprintf(id, RASTERD_RUN_ID_SIZE, "%s", run ? run : "");
	json_decref(info);
	free(text);
	return *id || rasterd_fail_memory(error);
}
