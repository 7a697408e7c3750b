#include "command/remote.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"

enum { PAUSE_US = 100000 };

struct rasterd *remote_connect(const struct options *options, struct error *error) {
	struct rasterd_error failure;
	struct rasterd *daemon = rasterd_connect(options->socket, &failure);
	if (!daemon) {
		error_set(error, "%s", failure.message);
	}
	return daemon;
}

void remote_reconnect(struct rasterd *daemon) {
	log_warning("lost the daemon; waiting for it to come back");
	// One that has all the clients it can take accepts the connection, and then closes it.
	do {
		usleep(PAUSE_US);
	} while (!rasterd_reconnect(daemon, -1, NULL) || !rasterd_call(daemon, "info", NULL, NULL, NULL));
}

json_t *remote_send(
	struct rasterd *daemon, const char *method, json_t *params, struct rasterd_error *failure) {
	char *text = json_dumps(params, JSON_COMPACT);
	json_decref(params);
	// These stand unless the call fails in its own way.
	*failure = (struct rasterd_error){ RASTERD_INVALID_PARAMS,
		.message = "an argument is not UTF-8, or memory ran out" };
	char *reply = NULL;
	json_t *result = text && rasterd_call(daemon, method, text, &reply, failure)
		? json_loads(reply, JSON_DECODE_ANY, NULL)
		: NULL;
	free(reply);
	free(text);
	return result;
}

json_t *remote_ask(struct rasterd *daemon, const char *method, json_t *params, struct error *error) {
	struct rasterd_error failure;
	json_t *result = remote_send(daemon, method, params, &failure);
	if (!result) {
		error_set(error, "%s", failure.message);
	}
	return result;
}

bool remote_tell(struct rasterd *daemon, const char *method, json_t *params, struct error *error) {
	json_t *result = remote_ask(daemon, method, params, error);
	const bool ok = result;
	json_decref(result);
	return ok;
}

bool remote_upload_source(void *daemon, const struct scene_source *source, struct error *error) {
	struct rasterd_error failure;
	return rasterd_put_blob(daemon, source->name, source->bytes.data, source->bytes.size, &failure) ||
		error_set(error, "cannot upload \"%s\": %s", source->name, failure.message);
}

static json_t *add_options(const struct options *options, json_t *params) {
	if ((options->layer && json_object_set_new(params, "layer", json_string(options->layer)) < 0) ||
		((options->given & OPTION_WAIT) && json_object_set_new(params, "wait", json_true()) < 0)) {
		json_decref(params);
		return NULL;
	}
	return params;
}

json_t *remote_call(const struct options *options, const char *method, json_t *params, struct error *error) {
	struct scene_file arguments = { .path = options->command, .document = add_options(options, params) };
	struct rasterd *daemon = remote_connect(options, error);
	json_t *result = NULL;
	if (daemon &&
		((options->given & OPTION_ASSETS) ||
			scene_file_visit_sources(&arguments, remote_upload_source, daemon, error))) {
		result = remote_ask(daemon, method, json_incref(arguments.document), error);
	}
	rasterd_disconnect(daemon);
	json_decref(arguments.document);
	return result;
}
