// The daemon: puts the boxes together and runs the event loop.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/thread.h"
#include "base/util.h"
#include "protocol/methods/status.h"
#include "rasterd/boot.h"
#include "rasterd/config/config.h"
#include "rasterd/glib_log.h"
#include "rasterd/screen/screen.h"
#include "rasterd/service.h"
#include "scene/scene.h"
#include "socket/listener.h"

struct daemon {
	int argc;
	char **argv;
	bool has_terminal;
	struct options options;
	struct options first_options; // owns what the keys that need a restart point to
	struct status_notes notes;
	sd_event *loop;
	struct listener *listener;
	struct scene *scene;
	struct screen *screen;
	struct protocol *protocol;
	struct service *service;
};

static void reload(struct daemon *daemon) {
	struct error *note = &daemon->notes.reload;
	struct options fresh;
	if (!options_init(&fresh, daemon->argc, daemon->argv, true, note)) {
		error_set(note, "kept the old settings: %s", note->message);
		log_error("%s", note->message);
		options_finish(&fresh);
		return;
	}
	if (config_keep_fixed(&fresh, &daemon->first_options, note)) {
		log_warning("%s", note->message);
	} else {
		*note->message = '\0';
	}
	struct options old = daemon->options;
	daemon->options = fresh;
	memory_set_limit((uint64_t)fresh.max_memory_mib << 20);
	screen_reconfigure(daemon->screen);
	options_finish(&old);
	log_info("reloaded %s", fresh.config);
}

static int handle_signal(sd_event_source *source, const struct signalfd_siginfo *signal, void *context) {
	(void)source;
	struct daemon *daemon = context;
	// A terminal that closes sends SIGHUP too.
	if (signal->ssi_signo != SIGHUP || (daemon->has_terminal && !isatty(STDERR_FILENO))) {
		return sd_event_exit(daemon->loop, 0);
	}
	service_begin_reload();
	if (daemon->options.config) {
		reload(daemon);
	} else {
		log_warning("nothing to reload: the daemon was started without --config");
	}
	service_end_reload(daemon->service);
	return 0;
}

// Comes before any thread starts, since threads inherit the signal mask.
static bool create_loop(struct daemon *daemon, struct error *error) {
	static const int signals[] = { SIGTERM, SIGINT, SIGHUP };
	signal(SIGPIPE, SIG_IGN);
	int status = sd_event_new(&daemon->loop);
	for (size_t i = 0; i < LENGTH(signals) && status >= 0; i++) {
		sigset_t set;
		sigemptyset(&set);
		sigaddset(&set, signals[i]);
		sigprocmask(SIG_BLOCK, &set, NULL);
		status = sd_event_add_signal(daemon->loop, NULL, signals[i], handle_signal, daemon);
	}
	return status >= 0 || error_set(error, "cannot create the event loop: %s", strerror(-status));
}

static void set_up_process(const struct options *options) {
	// The usual soft limit is for programs that call select().
	struct rlimit limit;
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
	glib_log_redirect();
	memory_set_limit((uint64_t)options->max_memory_mib << 20);
	memory_use_for(MEMORY_SERVING);
	thread_take_long_turns(); // for the threads that draw
}

// Whoever typed the name of a broken scene is there to mend it. A service must carry on.
static bool create_scene(struct daemon *daemon, struct error *error) {
	daemon->scene = scene_create();
	if (!daemon->scene) {
		return error_set(error, "out of memory");
	}
	enum memory_use use = memory_use_for(MEMORY_REQUEST);
	bool is_loaded = boot_load(daemon->scene, &daemon->options, error);
	memory_use_for(use);
	if (is_loaded) {
		return true;
	}
	if (daemon->options.scene_is_argument && !service_is_managed()) {
		return false;
	}
	error_set(&daemon->notes.boot, "cannot show a boot scene: %s", error->message);
	log_error("%s", daemon->notes.boot.message);
	return true;
}

static void add_client(void *context, int fd) {
	struct daemon *daemon = context;
	protocol_add_client(daemon->protocol, fd);
}

// The display is taken last, so that a mistake in anything else leaves the console alone.
static bool daemon_start(struct daemon *daemon, struct error *error) {
	const struct options *options = &daemon->options;
	set_up_process(options);
	if (!create_loop(daemon, error)) {
		return false;
	}
	daemon->listener = listener_create(daemon->loop, options->socket, add_client, daemon, error);
	if (!daemon->listener || !create_scene(daemon, error)) {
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
		.notes = &daemon->notes,
		.screen = screen_interface(daemon->screen),
	};
	daemon->protocol = protocol_create(daemon->loop, &protocol);
	if (!daemon->protocol) {
		return error_set(error, "out of memory");
	}
	screen_start(daemon->screen, daemon->protocol);
	log_info("listening on %s", listener_name(daemon->listener));
	daemon->service = service_create(daemon->loop, daemon->screen, daemon->protocol, error);
	return daemon->service;
}

static bool daemon_run(struct daemon *daemon, struct error *error) {
	thread_take_short_turns();
	int status = sd_event_loop(daemon->loop);
	return status >= 0 || error_set(error, "the event loop failed: %s", strerror(-status));
}

static void daemon_finish(struct daemon *daemon) {
	if (daemon->scene) {
		boot_confirm();
	}
	service_destroy(daemon->service);
	listener_destroy(daemon->listener);
	screen_destroy(daemon->screen);
	protocol_destroy(daemon->protocol);
	if (daemon->scene) {
		scene_destroy(daemon->scene);
	}
	sd_event_unref(daemon->loop);
	options_finish(&daemon->options);
	options_finish(&daemon->first_options);
}

static int run(struct daemon *daemon, struct error *error) {
	struct options *options = &daemon->first_options;
	if (!options_init(options, daemon->argc, daemon->argv, false, error)) {
		return EX_CONFIG;
	}
	if (options->answered || options->only_checks) {
		return EXIT_SUCCESS;
	}
	daemon->options = *options;
	daemon->options.owned = (struct array){ 0 };
	daemon->notes = (struct status_notes){ options->config, options->state, &daemon->options.input,
		.started_ns = clock_now_ns(), .reload = options->forgiven };
	if (*options->forgiven.message) {
		log_error("%s", options->forgiven.message);
	}
	return daemon_start(daemon, error) && daemon_run(daemon, error) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
	log_as_daemon();
	struct daemon daemon = { .argc = argc, .argv = argv, .has_terminal = isatty(STDERR_FILENO) };
	struct error error;
	int status = run(&daemon, &error);
	daemon_finish(&daemon);
	if (status != EXIT_SUCCESS) {
		log_error("%s", error.message);
		service_report_failure(&error);
	}
	return status;
}
