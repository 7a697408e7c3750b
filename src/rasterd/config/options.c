#include "rasterd/config/options.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/version.h"
#include "rasterd.h"
#include "rasterd/config/config.h"
#include "rasterd/config/keys.h"

enum { DEFAULT_MAX_CLIENTS = 1024 };

static const char usage[] =
	"Usage: rasterd [OPTION]...\n"
	"Takes the displays and draws the scenes that clients send to its socket.\n"
	"\n"
	"  --socket PATH    listen here (default: $RASTERD_SOCKET, else\n"
	"                   $XDG_RUNTIME_DIR/rasterd.sock, else " RASTERD_SYSTEM_SOCKET ")\n"
	"  --headless WxH   draw at this size with no display and no input devices\n"
	"  --scene FILE     show this scene from the start\n"
	"  --assets DIR     the files that scenes may name (default: the folder of\n"
	"                   --scene, else " SYSTEM_ASSETS ")\n"
	"  --state DIR      where rasterctl show --persist saves the boot scene\n"
	"                   (default: " SYSTEM_STATE " on the system's socket)\n"
	"  --config FILE    read further settings from an INI file; SIGHUP reloads it\n"
	"  --lenient        start despite mistakes in that file, with no input devices\n"
	"  --check          only check the settings\n"
	"  --help           print this help\n"
	"  --version        print the version\n";

// The first ones are also keys of the file.
enum { ARGUMENT_SOCKET, ARGUMENT_SCENE, ARGUMENT_ASSETS, ARGUMENT_STATE, ARGUMENT_HEADLESS, ARGUMENT_KEYS };

static const struct option long_options[] = {
	{ "socket", required_argument, NULL, ARGUMENT_SOCKET },
	{ "scene", required_argument, NULL, ARGUMENT_SCENE },
	{ "assets", required_argument, NULL, ARGUMENT_ASSETS },
	{ "state", required_argument, NULL, ARGUMENT_STATE },
	{ "headless", required_argument, NULL, ARGUMENT_HEADLESS },
	{ "config", required_argument, NULL, 'c' },
	{ "lenient", no_argument, NULL, 'L' },
	{ "check", no_argument, NULL, 'C' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

static bool take_argument(
	struct options *options, int option, const char *word, const char **values, struct error *error) {
	if (option >= 0 && option < ARGUMENT_KEYS) {
		values[option] = optarg;
		return true;
	}
	switch (option) {
	case 'c':
		options->config = optarg;
		return true;
	case 'L':
		options->is_lenient = true;
		return true;
	case 'C':
		options->only_checks = true;
		return true;
	case 'h':
	case 'V':
		fputs(option == 'h' ? usage : "rasterd " RASTERD_VERSION "\n", stdout);
		options->answered = true;
		return true;
	case ':':
		return error_set(error, "%s needs a value; see rasterd --help", word);
	default:
		return error_set(
			error, "unknown %s %s; see rasterd --help", *word == '-' ? "option" : "argument", word);
	}
}

static bool read_arguments(
	struct options *options, int argc, char **argv, const char **values, struct error *error) {
	optind = 0; // starts afresh, for a reload
	for (int at = 1; at < argc && !options->answered; at = optind) {
		if (!take_argument(
				options, getopt_long(argc, argv, "+:h", long_options, NULL), argv[at], values, error)) {
			return false;
		}
	}
	// The environment wins over the file, so that it means the same to the daemon as to its clients.
	const char *variable = getenv("RASTERD_SOCKET");
	if (!values[ARGUMENT_SOCKET] && variable && *variable) {
		values[ARGUMENT_SOCKET] = variable;
	}
	options->scene_is_argument = values[ARGUMENT_SCENE];
	return true;
}

static bool apply_arguments(struct options *options, const char **values, struct error *error) {
	for (int i = 0; i < ARGUMENT_KEYS; i++) {
		const char *name = long_options[i].name;
		struct config_value value = { .text = values[i], .options = options, .file = "", .error = error };
		if (value.text && !config_key_set(config_key_find(name), options, &value)) {
			return error_set(error, "--%s %s: %s", name, value.text, error->message);
		}
	}
	return true;
}

// Returns whether the daemon may start anyway.
static bool forgive(struct options *options, const char *outcome, const struct error *mistake) {
	if (options->is_lenient && !*options->forgiven.message) {
		error_set(&options->forgiven, "%s: %s", outcome, mistake->message);
	}
	return options->is_lenient;
}

// The line at fault may be the one that was to refuse devices. With none, nothing would end a blanking.
static bool read_file(struct options *options, struct error *error) {
	if (!options->config || config_read(options, options->config, error)) {
		return true;
	}
	options->input.refused_kinds = INPUT_ALL_KINDS;
	options->blank_after = 0;
	return forgive(options, "taking no input until the settings are mended", error);
}

// It may be on a disk that is mounted later.
static bool check_assets(struct options *options, struct error *error) {
	int folder = open(options->assets, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (folder < 0) {
		error_set(error, "cannot use the asset folder %s: %s", options->assets, strerror(errno));
		return forgive(options, "at the start", error);
	}
	close(folder);
	return true;
}

// Clients are told of it, and have another working directory.
static bool make_absolute(struct options *options, char **path) {
	if (!*path || **path == '/') {
		return true;
	}
	char here[PATH_MAX], *joined;
	if (!getcwd(here, sizeof(here)) || asprintf(&joined, "%s/%s", here, *path) < 0) {
		return false;
	}
	*path = options_own(options, joined);
	return *path;
}

static bool choose_paths(struct options *options, struct error *error) {
	if (options->assets && !check_assets(options, error)) {
		return false;
	}
	if (!options->assets) {
		options->assets =
			options->scene ? options_own(options, path_beside(options->scene, ".")) : SYSTEM_ASSETS;
	}
	options->socket = options_own(options, rasterd_socket_path(options->socket, RASTERD_ROLE_DAEMON));
	if (!options->assets || !options->socket) {
		return error_set(error, "out of memory");
	}
	if (!make_absolute(options, &options->state) || !make_absolute(options, &options->config)) {
		return error_set(error, "cannot find the working directory: %s", strerror(errno));
	}
	if (!options->state && !options->scene_is_argument &&
		strcmp(options->socket, RASTERD_SYSTEM_SOCKET) == 0) {
		options->state = SYSTEM_STATE;
	}
	return true;
}

// The displays and the input devices each take a list of their own.
static bool list_outputs(struct options *options, struct error *error) {
	size_t count = options->output_count + 1;
	struct touch_settings *touch = options_own(options, calloc(count, sizeof(*touch)));
	if (!touch) {
		return error_set(error, "out of memory");
	}
	for (size_t i = 0; i < count; i++) {
		const struct output_options *output = i ? &options->outputs[i - 1] : &options->any_output;
		options->displays.outputs[i] = output->display;
		touch[i] = output->touch;
	}
	options->input.touch = touch;
	options->input.touch_count = options->displays.count = count;
	return true;
}

bool options_init(struct options *options, int argc, char **argv, bool is_reload, struct error *error) {
	*options = (struct options){
		.max_clients = DEFAULT_MAX_CLIENTS,
		.any_output = { .rotation = OPTIONS_ROTATION_AUTO, .brightness = -1 },
	};
	const char *values[ARGUMENT_KEYS] = { 0 };
	if (!read_arguments(options, argc, argv, values, error)) {
		return false;
	}
	options->is_lenient &= !is_reload && !options->only_checks;
	return options->answered ||
		(read_file(options, error) && apply_arguments(options, values, error) &&
			choose_paths(options, error) && list_outputs(options, error));
}

void options_finish(struct options *options) {
	for (size_t i = 0; i < options->owned.count; i++) {
		free(((void **)options->owned.items)[i]);
	}
	array_finish(&options->owned);
}

void *options_own(struct options *options, void *memory) {
	void **slot = array_push(&options->owned, sizeof(*slot));
	if (!slot) {
		free(memory);
		return NULL;
	}
	return *slot = memory;
}

const struct output_options *options_output(const struct options *options, const char *name) {
	for (size_t i = 0; i < options->output_count; i++) {
		if (strcasecmp(options->outputs[i].display.name, name) == 0) {
			return &options->outputs[i];
		}
	}
	return &options->any_output;
}
