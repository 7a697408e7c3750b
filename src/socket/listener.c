#include "socket/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "base/log.h"
#include "rasterd.h"

enum { ACCEPT_RETRY_US = 100000 };

struct listener {
	int fd;
	struct sockaddr_un address;
	struct stat file; // zeroed unless we made it
	sd_event_source *source, *retry;
	listener_handler *handler;
	void *context;
};

static int socket_create(void) {
	return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static bool fail_to_listen(const char *path, const char *cause, struct error *error) {
	return error_set(error, "cannot listen on %s: %s", path, cause);
}

static bool remove_stale_socket(const struct sockaddr_un *address, struct error *error) {
	const char *path = address->sun_path;
	struct stat file;
	if (lstat(path, &file) < 0) {
		return true;
	}
	if (!S_ISSOCK(file.st_mode)) {
		return fail_to_listen(path, "it exists and is not a socket", error);
	}
	int probe = socket_create();
	if (probe < 0) {
		return fail_to_listen(path, strerror(errno), error);
	}
	int cause = connect(probe, (const struct sockaddr *)address, sizeof(*address)) < 0 ? errno : 0;
	close(probe);
	if (cause == 0 || cause == EAGAIN) {
		return fail_to_listen(path, "another daemon is listening there", error);
	}
	if (cause != ECONNREFUSED) {
		return fail_to_listen(path, strerror(cause), error);
	}
	return unlink(path) == 0 || fail_to_listen(path, strerror(errno), error);
}

static void give_to_system_group(const char *path) {
	const struct group *group = getgrnam("rasterd");
	if (group && lchown(path, (uid_t)-1, group->gr_gid) < 0) {
		log_warning("cannot give %s to the group rasterd: %s", path, strerror(errno));
	}
}

static bool listen_on_path(struct listener *listener, const char *path, struct error *error) {
	struct sockaddr_un *address = &listener->address;
	if (!*path || strlen(path) >= sizeof(address->sun_path)) {
		return error_set(error, "cannot listen on \"%s\": a socket's path has 1 to %zu bytes", path,
			sizeof(address->sun_path) - 1);
	}
	address->sun_family = AF_UNIX;
	memcpy(address->sun_path, path, strlen(path) + 1);
	bool is_system = strcmp(path, RASTERD_SYSTEM_SOCKET) == 0;
	if (is_system && mkdir(dirname((char[]){ RASTERD_SYSTEM_SOCKET }), 0755) < 0 && errno != EEXIST) {
		return error_set(
			error, "cannot listen on %s: %s; choose a path with --socket", path, strerror(errno));
	}
	if (!remove_stale_socket(address, error)) {
		return false;
	}
	listener->fd = socket_create();
	if (listener->fd < 0) {
		return fail_to_listen(path, strerror(errno), error);
	}
	mode_t mask = umask(0117);
	int status = bind(listener->fd, (struct sockaddr *)address, sizeof(*address));
	umask(mask);
	if (status < 0 || lstat(path, &listener->file) < 0 || listen(listener->fd, SOMAXCONN) < 0) {
		return fail_to_listen(path, strerror(errno), error);
	}
	if (is_system) {
		give_to_system_group(path);
	}
	return true;
}

static bool adopt_passed_socket(struct listener *listener, int count, struct error *error) {
	if (count != 1 || sd_is_socket_unix(SD_LISTEN_FDS_START, SOCK_STREAM, 1, NULL, 0) <= 0) {
		return error_set(error, "socket activation must pass exactly one listening Unix stream socket");
	}
	listener->fd = SD_LISTEN_FDS_START;
	socklen_t size = sizeof(listener->address) - 1;
	if (getsockname(listener->fd, (struct sockaddr *)&listener->address, &size) < 0 ||
		fcntl(listener->fd, F_SETFL, O_NONBLOCK) < 0) {
		return fail_to_listen("the passed socket", strerror(errno), error);
	}
	return true;
}

static int resume_accepting(sd_event_source *timer, uint64_t now, void *context) {
	(void)timer, (void)now;
	struct listener *listener = context;
	return sd_event_source_set_enabled(listener->source, SD_EVENT_ON);
}

static int accept_client(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)events;
	struct listener *listener = context;
	int client = accept4(fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	if (client >= 0) {
		listener->handler(listener->context, client);
	} else if (errno != EAGAIN && errno != ECONNABORTED) {
		// Out of descriptors or memory. The client stays in the queue, so trying again at once would spin.
		sd_event_source_set_enabled(source, SD_EVENT_OFF);
		sd_event_source_set_time_relative(listener->retry, ACCEPT_RETRY_US);
		sd_event_source_set_enabled(listener->retry, SD_EVENT_ONESHOT);
	}
	return 0;
}

struct listener *listener_create(
	sd_event *loop, const char *path, listener_handler *handler, void *context, struct error *error) {
	struct listener *listener = malloc(sizeof(*listener));
	if (!listener) {
		error_set(error, "out of memory");
		return NULL;
	}
	*listener = (struct listener){ .fd = -1, .handler = handler, .context = context };
	int passed = sd_listen_fds(true);
	if (!(passed ? adopt_passed_socket(listener, passed, error) : listen_on_path(listener, path, error))) {
		goto fail;
	}
	if (sd_event_add_io(loop, &listener->source, listener->fd, EPOLLIN, accept_client, listener) < 0 ||
		sd_event_add_time(
			loop, &listener->retry, CLOCK_MONOTONIC, UINT64_MAX, 0, resume_accepting, listener) < 0) {
		error_set(error, "out of memory");
		goto fail;
	}
	return listener;

fail:
	listener_destroy(listener);
	return NULL;
}

void listener_destroy(struct listener *listener) {
	if (!listener) {
		return;
	}
	struct stat file;
	if (listener->file.st_ino && lstat(listener->address.sun_path, &file) == 0 &&
		file.st_ino == listener->file.st_ino && file.st_dev == listener->file.st_dev) {
		unlink(listener->address.sun_path);
	}
	sd_event_source_disable_unref(listener->retry);
	sd_event_source_disable_unref(listener->source);
	if (listener->fd >= 0) {
		close(listener->fd);
	}
	free(listener);
}

const char *listener_name(const struct listener *listener) {
	return listener->address.sun_path;
}
