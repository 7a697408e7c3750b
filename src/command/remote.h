// Talking to the daemon.
#pragma once

#include <jansson.h>
#include <rasterd.h>

#include "command/options.h"
#include "scene/file/file.h"

struct rasterd *remote_connect(const struct options *options, struct error *error);
// After a lost connection, says so and waits for the daemon to come back.
void remote_reconnect(struct rasterd *daemon);

// These take over `params`, which are NULL if they could not be built, and return the result or NULL.
json_t *remote_send(
	struct rasterd *daemon, const char *method, json_t *params, struct rasterd_error *failure);
// For a caller that needs only the message of a failure.
json_t *remote_ask(struct rasterd *daemon, const char *method, json_t *params, struct error *error);
// On a connection of its own. It adds --layer and --wait, and uploads what a `src` names, unless --assets.
json_t *remote_call(const struct options *options, const char *method, json_t *params, struct error *error);

// For a caller that needs no result either.
bool remote_tell(struct rasterd *daemon, const char *method, json_t *params, struct error *error);

// Its context is the daemon.
scene_source_visitor remote_upload_source;
