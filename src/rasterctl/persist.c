#include "rasterctl/persist.h"

#include <stdlib.h>
#include <string.h>

#include "base/paths.h"
#include "boot/saved.h"
#include "rasterctl/commands.h"
#include "rasterctl/remote.h"

bool persist_locate(struct rasterd *daemon, char folder[PATH_MAX], struct error *error) {
	struct rasterd_error failure;
	json_t *info = remote_send(daemon, "info", json_object(), &failure);
	if (!info) {
		return error_set(error, "%s", failure.message);
	}
	const char *state = json_string_value(json_object_get(info, "state"));
	bool ok = state || error_set(error, "this daemon keeps no boot scene; start it with --state DIR");
	snprintf(folder, PATH_MAX, "%s", state ?: "");
	json_decref(info);
	return ok;
}

// The service's boot scene can be removed while it is down.
bool command_forget(const struct options *options, struct error *error) {
	if (options->state) {
		return saved_remove(options->state, options->layer, error);
	}
	char folder[PATH_MAX] = SYSTEM_STATE;
	struct rasterd *daemon = remote_connect(options, error);
	char *socket = rasterd_socket_path(options->socket, RASTERD_ROLE_CLIENT);
	bool is_found =
		daemon ? persist_locate(daemon, folder, error) : socket && strcmp(socket, RASTERD_SYSTEM_SOCKET) == 0;
	free(socket);
	rasterd_disconnect(daemon);
	return is_found && saved_remove(folder, options->layer, error);
}
