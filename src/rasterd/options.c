#include "rasterd/options.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/parse.h"
#include "base/version.h"
#include "raster/raster.h"
#include "rasterd.h"
#include "rasterd/config.h"

#define DEFAULT_ASSETS "/var/lib/rasterd/assets"

enum { DEFAULT_MAX_CLIENTS = 1024 };

static const char usage[] =
	"Usage: rasterd [OPTION]...\n"
	"Takes a display and draws the scenes that clients send to its socket.\n"
	"\n"
	"  --socket PATH    listen here (default: $RASTERD_SOCKET, else\n"
	"                   $XDG_RUNTIME_DIR/rasterd.sock, else " RASTERD_SYSTEM_SOCKET ")\n"
	"  --headless WxH   draw at this size with no display and no input devices\n"
	"  --scene FILE     show this scene from the start\n"
	"  --assets DIR     the files that scenes may name (default: the folder of\n"
	"                   --scene, else " DEFAULT_ASSETS ")\n"
	"  --config FILE    read further settings from an INI file\n"
	"  --help           print this help\n"
	"  --version        print the version\n";

static const struct option long_options[] = {
	{ "socket", required_argument, NULL, 's' },
	{ "headless", required_argument, NULL, 'H' },
	{ "scene", required_argument, NULL, 'S' },
	{ "assets", required_argument, NULL, 'a' },
	{ "config", required_argument, NULL, 'c' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

// Takes over `value`.
static bool set_string(char **option, char *value, struct error *error) {
	free(*option);
	*option = value;
	return value || error_set(error, "out of memory");
}

static bool apply(
	struct options *options, int option, const char *word, const char **config, struct error *error) {
	switch (option) {
	case 's':
		return set_string(&options->socket, strdup(optarg), error);
	case 'S':
		return set_string(&options->scene, strdup(optarg), error);
	case 'a':
		return set_string(&options->assets, strdup(optarg), error);
	case 'c':
		*config = optarg;
		return true;
	case 'H':
		return parse_size(
				   optarg, RASTER_MAX_SURFACE_SIZE, &options->headless_width, &options->headless_height) ||
			error_set(error, "--headless %s: expected WIDTHxHEIGHT, each from 1 to %d", optarg,
				RASTER_MAX_SURFACE_SIZE);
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

static bool choose_assets(struct options *options, struct error *error) {
	if (!options->assets) {
		char *folder = options->scene ? path_beside(options->scene, ".") : strdup(DEFAULT_ASSETS);
		return set_string(&options->assets, folder, error);
	}
	int folder = open(options->assets, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (folder < 0) {
		return error_set(error, "cannot use the asset folder %s: %s", options->assets, strerror(errno));
	}
	close(folder);
	return true;
}

bool options_init(struct options *options, int argc, char **argv, struct error *error) {
	*options = (struct options){
		.max_clients = DEFAULT_MAX_CLIENTS,
		.devices = OPTIONS_TOUCH | OPTIONS_POINTER | OPTIONS_KEYBOARD | OPTIONS_BUTTONS,
		.any_output = { .rotation = OPTIONS_ROTATION_AUTO, .brightness = -1 },
	};
	const char *config = NULL;
	while (optind < argc) {
		const char *word = argv[optind];
		if (!apply(options, getopt_long(argc, argv, "+:h", long_options, NULL), word, &config, error)) {
			return false;
		}
		if (options->answered) {
			return true;
		}
	}
	// The environment wins over the file, so that it means the same to the daemon as to its clients.
	const char *variable = getenv("RASTERD_SOCKET");
	if (!options->socket && variable && *variable && !set_string(&options->socket, strdup(variable), error)) {
		return false;
	}
	if (config && !config_read(options, config, error)) {
		return false;
	}
	options->headless[0] = (struct options_size){ options->headless_width, options->headless_height };
	return set_string(&options->socket, rasterd_socket_path(options->socket, RASTERD_ROLE_DAEMON), error) &&
		choose_assets(options, error);
}

void options_finish(struct options *options) {
	free(options->socket);
	free(options->scene);
	free(options->assets);
	free(options->keyboard.layout);
	free(options->keyboard.variant);
	free(options->keyboard.options);
}

const struct output_options *options_output(const struct options *options, const char *name) {
	for (size_t i = 0; i < options->output_count; i++) {
		if (strcasecmp(options->outputs[i].name, name) == 0) {
			return &options->outputs[i];
		}
	}
	return &options->any_output;
}
