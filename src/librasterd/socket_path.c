#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rasterd.h"

static const char *nonempty_variable(const char *name) {
	const char *value = secure_getenv(name);
	return value && *value ? value : NULL;
}

char *rasterd_socket_path(const char *path, enum rasterd_role role) {
	if (!path) {
		path = nonempty_variable("RASTERD_SOCKET");
	}
	if (path) {
		return strdup(path);
	}
	const char *folder = nonempty_variable("XDG_RUNTIME_DIR");
	if (folder) {
		char *own;
		if (asprintf(&own, "%s/rasterd.sock", folder) < 0) {
			return NULL;
		}
		if (role == RASTERD_ROLE_DAEMON || access(own, F_OK) == 0) {
			return own;
		}
		free(own);
	}
	return strdup(RASTERD_SYSTEM_SOCKET);
}
