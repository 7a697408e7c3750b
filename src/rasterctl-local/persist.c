// The commands that change the boot scene: show --persist, and forget.
#include <stdlib.h>
#include <string.h>

#include "base/paths.h"
#include "boot/saved.h"
#include "command/remote.h"
#include "command/showing.h"
#include "rasterctl-local/commands.h"

static bool locate_state(struct rasterd *daemon, char folder[PATH_MAX], struct error *error) {
	json_t *info = remote_ask(daemon, "info", json_object(), error);
	if (!info) {
		return false;
	}
	const char *state = json_string_value(json_object_get(info, "state"));
	bool ok = state || error_set(error, "this daemon keeps no boot scene; start it with --state DIR");
	snprintf(folder, PATH_MAX, "%s", state ?: "");
	json_decref(info);
	return ok;
}

static bool add_to_draft(void *draft, const struct scene_source *source, struct error *error) {
	return saved_draft_add(draft, source, error);
}

static bool commit_draft(void *draft, const json_t *params, struct error *error) {
	return saved_draft_commit(draft, params, error);
}

static bool send_and_save(struct showing showing, const char *folder, struct error *error) {
	struct saved_draft draft;
	showing.saver = &(struct showing_saver){ add_to_draft, commit_draft, &draft };
	bool ok = saved_draft_init(&draft, folder, error) && showing_send(&showing, error);
	saved_draft_finish(&draft);
	return ok;
}

bool command_persist(const struct options *options, struct error *error) {
	struct showing showing;
	if (!showing_init(&showing, options, error)) {
		return false;
	}
	char folder[PATH_MAX];
	bool ok = locate_state(showing.daemon, folder, error) && send_and_save(showing, folder, error);
	showing_finish(&showing);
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
		daemon ? locate_state(daemon, folder, error) : socket && strcmp(socket, RASTERD_SYSTEM_SOCKET) == 0;
	free(socket);
	rasterd_disconnect(daemon);
	return is_found && saved_remove(folder, options->layer, error);
}
