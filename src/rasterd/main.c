// The daemon: puts the boxes together and runs the event loop.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#include "base/log.h"
#include "base/thread.h"
#include "base/util.h"
#include "protocol/protocol.h"
#include "protocol/sources.h"
#include "rasterd/options.h"
#include "rasterd/screen.h"
#include "scene/file.h"
#include "scene/scene.h"
#include "socket/listener.h"

struct daemon {
	struct options options;
	sd_event *loop;
	struct listener *listener;
	struct scene *scene;
	struct screen *screen;
	struct protocol *protocol;
};

// Comes before any thread starts, since threads inherit the signal mask.
static bool create_loop(struct daemon *daemon, struct error *error) {
	static const int exit_signals[] = { SIGTERM, SIGINT, SIGHUP };
	signal(SIGPIPE, SIG_IGN);
	int status = sd_event_new(&daemon->loop);
	for (size_t i = 0; i < LENGTH(exit_signals) && status >= 0; i++) {
		sigset_t set;
		sigemptyset(&set);
		sigaddset(&set, exit_signals[i]);
		sigprocmask(SIG_BLOCK, &set, NULL);
		// With no handler, the signal ends the loop.
		status = sd_event_add_signal(daemon->loop, NULL, exit_signals[i], NULL, NULL);
	}
	return status >= 0 || error_set(error, "cannot create the event loop: %s", strerror(-status));
}

// The usual soft limit is for programs that call select().
static void allow_many_descriptors(void) {
	struct rlimit limit;
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

static bool load_boot_scene(struct daemon *daemon, struct error *error) {
	struct scene_file file;
	if (!scene_file_read(&file, daemon->options.scene, error)) {
		return false;
	}
	struct sources sources = { .assets = daemon->options.assets };
	struct scene_resolver resolver = sources_resolver(&sources);
	bool loaded = scene_file_set(&file, daemon->scene, &resolver, error);
	scene_file_finish(&file);
	return loaded;
}

static void add_client(void *context, int fd) {
	struct daemon *daemon = context;
	protocol_add_client(daemon->protocol, fd);
}

// The display is taken last, so that a mistake in anything else leaves the console alone.
static bool daemon_start(struct daemon *daemon, struct error *error) {
	const struct options *options = &daemon->options;
	allow_many_descriptors();
	thread_take_long_turns(); // for the threads that draw
	if (!create_loop(daemon, error)) {
		return false;
	}
	daemon->listener = listener_create(daemon->loop, options->socket, add_client, daemon, error);
	if (!daemon->listener) {
		return false;
	}
	daemon->scene = scene_create();
	if (!daemon->scene) {
		return error_set(error, "out of memory");
	}
	if (options->scene && !load_boot_scene(daemon, error)) {
		return false;
	}
	daemon->screen = screen_create(daemon->loop, daemon->scene, options, error);
	if (!daemon->screen) {
		return false;
	}
	struct protocol_options protocol = {
		.scene = daemon->scene,
		.assets = options->assets,
		.max_clients = (size_t)options->max_clients,
		.screen = screen_interface(daemon->screen),
	};
	daemon->protocol = protocol_create(daemon->loop, &protocol);
	if (!daemon->protocol) {
		return error_set(error, "out of memory");
	}
	screen_start(daemon->screen, daemon->protocol);
	return true;
}

static bool daemon_run(struct daemon *daemon, struct error *error) {
	log_info("listening on %s", listener_name(daemon->listener));
	thread_take_short_turns();
	sd_notify(false, "READY=1");
	int status = sd_event_loop(daemon->loop);
	sd_notify(false, "STOPPING=1");
	return status >= 0 || error_set(error, "the event loop failed: %s", strerror(-status));
}

static void daemon_finish(struct daemon *daemon) {
	listener_destroy(daemon->listener);
	screen_destroy(daemon->screen);
	protocol_destroy(daemon->protocol);
	if (daemon->scene) {
		scene_destroy(daemon->scene);
	}
	sd_event_unref(daemon->loop);
	options_finish(&daemon->options);
}

int main(int argc, char **argv) {
	struct daemon daemon = { 0 };
	struct error error;
	bool succeeded = options_init(&daemon.options, argc, argv, &error) &&
		(daemon.options.answered || (daemon_start(&daemon, &error) && daemon_run(&daemon, &error)));
	daemon_finish(&daemon);
	if (!succeeded) {
		log_error("%s", error.message);
	}
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
