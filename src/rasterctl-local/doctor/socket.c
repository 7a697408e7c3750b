// Whether the daemon can be reached, and if not, why.
#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "rasterctl-local/doctor/doctor.h"

enum { PATIENCE_S = 5 };

bool doctor_ask(struct doctor *doctor, const char *method, struct rasterd_message *reply) {
	int64_t id = rasterd_send(doctor->daemon, method, NULL, NULL);
	return id && rasterd_receive(doctor->daemon, reply, PATIENCE_S * 1000, NULL) > 0 && reply->id == id;
}

json_t *doctor_query(struct doctor *doctor, const char *method) {
	struct rasterd_message reply;
	return doctor_ask(doctor, method, &reply) && reply.json ? json_loads(reply.json, 0, NULL) : NULL;
}

// Returns an errno. Unlike a client, it does not wait when the daemon's queue is full.
static int knock(const char *path) {
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	if (snprintf(address.sun_path, sizeof(address.sun_path), "%s", path) >= (int)sizeof(address.sun_path)) {
		return ENAMETOOLONG;
	}
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (fd < 0) {
		return errno;
	}
	int cause = connect(fd, (struct sockaddr *)&address, sizeof(address)) < 0 ? errno : 0;
	close(fd);
	return cause;
}

static bool lists_user(const struct group *group, const char *user) {
	char *const *member = group->gr_mem;
	while (*member && strcmp(*member, user) != 0) {
		member++;
	}
	return *member;
}

static void explain_refusal(struct doctor *doctor, const char *path) {
	struct stat status;
	if (stat(path, &status) < 0) {
		doctor_note(doctor, "socket", DOCTOR_PROBLEM, "Run rasterctl as the user who runs the daemon.",
			"%s is in a folder that you may not enter", path);
		return;
	}
	const struct group *group = getgrgid(status.st_gid);
	const struct passwd *account = getpwuid(geteuid());
	const char *user = account ? account->pw_name : "USER";
	struct error advice;
	if (!group || status.st_gid == 0 || !(status.st_mode & S_IWGRP)) {
		error_set(&advice, "Run rasterctl as the user who runs the daemon, or with sudo.");
	} else if (lists_user(group, user)) {
		error_set(&advice, "Log in again: you joined the group %s after this session began.", group->gr_name);
	} else {
		error_set(&advice, "Run `sudo usermod -aG %s %s`, and log in again.", group->gr_name, user);
	}
	doctor_note(doctor, "socket", DOCTOR_PROBLEM, advice.message, "you may not use %s (group %s, mode %04o)",
		path, group ? group->gr_name : "unknown", status.st_mode & ALLPERMS);
}

static void explain_absence(struct doctor *doctor, const char *path, int cause) {
	const char *advice = doctor->is_system
		? "Run `sudo systemctl enable --now rasterd`. If that fails, `journalctl -u rasterd` says why."
		: "Start rasterd, or name its socket with --socket or $RASTERD_SOCKET.";
	doctor_note(
		doctor, "socket", DOCTOR_PROBLEM, advice, "no daemon is listening on %s: %s", path, strerror(cause));
}

static void greet(struct doctor *doctor, const char *path, bool is_backed_up) {
	doctor->daemon = is_backed_up ? NULL : rasterd_connect(path, NULL);
	doctor->info = doctor->daemon ? doctor_query(doctor, "info") : NULL;
	doctor->stats = doctor->info ? doctor_query(doctor, "stats") : NULL;
	if (doctor->stats) {
		doctor_note(doctor, "socket", DOCTOR_OK, NULL, "rasterd %s answers on %s",
			json_string_value(json_object_get(doctor->info, "version")) ?: "?", path);
		return;
	}
	rasterd_disconnect(doctor->daemon);
	doctor->daemon = NULL;
	doctor_note(doctor, "socket", DOCTOR_PROBLEM,
		doctor->is_system ? "Read `journalctl -u rasterd`, and run `sudo systemctl restart rasterd`."
						  : "Read the daemon's log, and restart it.",
		"nothing answers on %s: the daemon is stopped or stuck, fails to start, or has too many clients",
		path);
}

void doctor_reach_daemon(struct doctor *doctor) {
	char *found = rasterd_socket_path(doctor->options->socket, RASTERD_ROLE_CLIENT);
	const char *path = found ?: "";
	doctor->is_system = strcmp(path, RASTERD_SYSTEM_SOCKET) == 0;
	int cause = knock(path);
	doctor->may_be_running = cause == 0 || cause == EAGAIN || cause == EACCES;
	if (cause == EACCES) {
		explain_refusal(doctor, path);
	} else if (doctor->may_be_running) {
		greet(doctor, path, cause == EAGAIN);
	} else {
		explain_absence(doctor, path, cause);
	}
	free(found);
}
