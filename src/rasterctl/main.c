#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/log.h"
#include "base/util.h"
#include "base/version.h"
#include "rasterctl/commands.h"

enum { EXIT_USAGE = 2 };
enum {
	QUERY = OPTION_LAYER | OPTION_JSON,
	CHANGE = QUERY | OPTION_WAIT,
	SETTINGS = OPTION_ORDER | OPTION_EXPIRES,
};

static const struct command {
	const char *name;
	command_runner *run;
	unsigned required, optional; // option_flag
	const char *arguments, *help;
} commands[] = {
	{ "show", command_show, OPTION_FILE,
		OPTION_LAYER | OPTION_OUTPUT | OPTION_WATCH | OPTION_PERSIST | OPTION_CROSSFADE | SETTINGS,
		"FILE [--watch | --persist] [--output NAME] [--crossfade SECONDS]\n"
		"       [--order N] [--expires SECONDS]",
		"    Puts a scene, an image, an SVG file or a model on the daemon's display, and\n"
		"    returns once it is shown. With --watch it does so again after each save.\n"
		"    With --persist the daemon also starts with it from now on.\n" },
	{ "forget", command_forget, 0, OPTION_LAYER | OPTION_STATE, "[--state DIR]",
		"    Removes what show --persist saved, of one layer or of all.\n" },
	{ "screenshot", command_screenshot, OPTION_OUTPUT, OPTION_WORDS, "[OUTPUT] -o OUT.png",
		"    Saves what the daemon's displays show now, or one of them.\n" },
	{ "stream", command_stream, OPTION_WORDS, OPTION_LAYER | OPTION_TEXTURE, "NODE [FILM.y4m] [--texture]",
		"    Plays YUV4MPEG2 video from standard input in an image node, or a texture.\n" },
	{ "set", command_set, OPTION_WORDS, CHANGE | OPTION_ASSETS, "ID PROPERTY=VALUE...",
		"    Updates a node.\n" },
	{ "add", command_add, OPTION_WORDS, CHANGE | OPTION_ASSETS,
		"JSON [parent=ID] [before=ID | after=ID | index=N]", "    Adds a node, or an array of them.\n" },
	{ "move", command_move, OPTION_WORDS, CHANGE, "ID [parent=ID] [before=ID | after=ID | index=N]",
		"    Reorders a node, or gives it another parent.\n" },
	{ "remove", command_remove, OPTION_WORDS, CHANGE, "ID...", "    Removes nodes.\n" },
	{ "get", command_get, 0, OPTION_WORDS | QUERY, "[ID]",
		"    Prints a node's properties as they are now.\n" },
	{ "tree", command_tree, 0, OPTION_WORDS | QUERY, "[ID]",
		"    Lists the nodes of a layer, or those under one.\n" },
	{ "layers", command_layers, 0, OPTION_JSON, "", "    Lists the layers, from the bottom up.\n" },
	{ "layer", command_layer, OPTION_WORDS, OPTION_JSON | OPTION_WAIT, "NAME [SETTING=VALUE...]",
		"    Changes a layer's order, visible or expires, and refreshes it.\n" },
	{ "clear", command_clear, 0, CHANGE, "", "    Removes a layer.\n" },
	{ "measure", command_measure, OPTION_WORDS, QUERY, "TEXT [PROPERTY=VALUE...]",
		"    Prints the size of a text.\n" },
	{ "pick", command_pick, OPTION_WORDS, QUERY, "X,Y",
		"    Prints what is under a point of the display.\n" },
	{ "tap", command_input, OPTION_WORDS, OPTION_LAYER | OPTION_TIME, "PLACE [--time SECONDS]",
		"    Touches a place, which is a node's id or a point X,Y.\n" },
	{ "drag", command_input, OPTION_WORDS, OPTION_LAYER | OPTION_TIME, "PLACE PLACE [--time SECONDS]",
		"    Moves a finger from one place to another, and lifts it at rest.\n" },
	{ "flick", command_input, OPTION_WORDS, OPTION_LAYER | OPTION_TIME, "PLACE PLACE [--time SECONDS]",
		"    The same, but lifts it while it moves.\n" },
	{ "pinch", command_input, OPTION_WORDS, OPTION_LAYER | OPTION_TIME, "PLACE FACTOR [--time SECONDS]",
		"    Spreads two fingers by a factor, or closes them if that is below 1.\n" },
	{ "key", command_input, OPTION_WORDS, 0, "KEY...", "    Presses keys, such as enter or ctrl+a.\n" },
	{ "type", command_input, OPTION_WORDS, 0, "TEXT", "    Types, as fast as a barcode scanner.\n" },
	{ "events", command_events, 0, OPTION_WORDS | OPTION_JSON | OPTION_COUNT, "[NAME...] [--count N]",
		"    Prints events as they come: by default, all but frame.\n" },
	{ "wait", command_wait, 0, OPTION_JSON, "",
		"    Returns once all that has been committed is on screen.\n" },
	{ "outputs", command_outputs, 0, OPTION_JSON, "", "    Lists the displays.\n" },
	{ "blank", command_blank, 0, OPTION_WORDS | OPTION_JSON, "[power | black]",
		"    Turns the displays off, or black, until they are woken.\n" },
	{ "wake", command_wake, 0, OPTION_JSON, "", "    Ends blanking, or puts it off.\n" },
	{ "backlight", command_backlight, OPTION_WORDS, OPTION_JSON, "PERCENT [OUTPUT]",
		"    Sets the brightness of the displays that have a backlight, or of one.\n" },
	{ "info", command_info, 0, OPTION_JSON, "", "    Prints the daemon's version, methods and limits.\n" },
	{ "stats", command_stats, 0, OPTION_JSON | OPTION_PROMETHEUS, "[--prometheus]",
		"    Prints the daemon's status and figures.\n" },
	{ "doctor", command_doctor, 0, OPTION_JSON | OPTION_CONFIG, "[--config FILE]",
		"    Tells why the screen is black, and what to do about it. It needs no daemon.\n" },
	{ "call", command_call, OPTION_WORDS, CHANGE | OPTION_ASSETS, "METHOD [JSON | -] [PARAM=VALUE...]",
		"    Calls any method.\n" },
	{ "check", command_check, OPTION_WORDS, OPTION_JSON, "FILE...",
		"    Finds the mistakes in scene files, with no daemon.\n" },
	{ "schema", command_schema, 0, OPTION_JSON, "", "    Prints the JSON Schema of a scene file.\n" },
	{ "render", command_render, OPTION_FILE | OPTION_OUTPUT, OPTION_SIZE | OPTION_TIME | OPTION_BACKGROUND,
		"FILE -o OUT.png [--size WxH] [--time SECONDS] [--background COLOR]",
		"    Draws what show would, with no daemon: by default at 1920x1080, at time 0\n"
		"    and over black.\n" },
	{ "bench", command_bench, 0,
		OPTION_FILE | OPTION_ONLY | OPTION_FRAMES | OPTION_SIZE | OPTION_JSON | OPTION_OUTPUT | OPTION_KMS |
			OPTION_ROTATION | OPTION_FORMAT,
		"[FILE | --only NAME] [--frames N] [--json] [--size WxH] [-o LAST.png]",
		"    Times N frames (240) of FILE, or of each built-in scene, with no daemon.\n"
		"    --rotation DEGREES and --format rgb565 store them as such a display needs.\n"
		"    With --kms it draws on the display instead, and counts missed vblanks;\n"
		"    Ctrl-C stops it.\n" },
};

static const struct restriction {
	const char *subject;
	unsigned option, excluded; // option_flag
} restrictions[] = {
	{ "bench --only", OPTION_ONLY, OPTION_FILE | OPTION_WORDS },
	{ "bench --kms", OPTION_KMS, OPTION_SIZE | OPTION_OUTPUT | OPTION_ROTATION | OPTION_FORMAT },
	{ "bench --format", OPTION_FORMAT, OPTION_OUTPUT },
	{ "show --persist", OPTION_PERSIST, OPTION_WATCH },
	{ "stats --prometheus", OPTION_PROMETHEUS, OPTION_JSON },
};

static void print_help(const struct command *only) {
	puts("Usage: rasterctl [--socket PATH] COMMAND ...\n");
	for (const struct command *command = commands; command < commands + LENGTH(commands); command++) {
		if (!only || only == command) {
			printf("  %s%s%s\n%s", command->name, *command->arguments ? " " : "", command->arguments,
				command->help);
		}
	}
	puts("\nWhere they make sense: --layer NAME, --json for scripts, --wait for the\n"
		 "screen, and --assets for a src that names a file of the daemon's.\n"
		 "Also --help and --version. The manual is rasterctl(1).");
}

static const struct command *find_command(const char *name) {
	for (size_t i = 0; name && i < LENGTH(commands); i++) {
		if (strcmp(commands[i].name, name) == 0) {
			return &commands[i];
		}
	}
	return NULL;
}

static bool is_same_file(const char *a, const char *b) {
	struct stat first;
	struct stat second;
	return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
		first.st_ino == second.st_ino;
}

static bool check_usage(const struct command *command, const struct options *options, struct error *error) {
	if (!options->command) {
		return error_set(error, "no command given; see rasterctl --help");
	}
	if (!command) {
		return error_set(error, "unknown command \"%s\"; see rasterctl --help", options->command);
	}
	// Every command accepts --socket, so that an alias may include it.
	unsigned allowed = command->required | command->optional | OPTION_SOCKET;
	if (!options_check(options, command->name, allowed, command->required, error)) {
		return false;
	}
	if (is_same_file(options->file, options->output)) {
		return error_set(error, "-o would overwrite the scene file %s", options->output);
	}
	for (const struct restriction *rule = restrictions; rule < restrictions + LENGTH(restrictions); rule++) {
		if ((options->given & rule->option) &&
			!options_check(options, rule->subject, ~rule->excluded, 0, error)) {
			return false;
		}
	}
	return true;
}

static int run(int argc, char **argv, struct error *error) {
	struct options options;
	if (!options_parse(&options, argc, argv, error)) {
		return EXIT_USAGE;
	}
	const struct command *command = find_command(options.command);
	if (options.given & OPTION_HELP) {
		print_help(command);
	} else if (options.given & OPTION_VERSION) {
		puts("rasterctl " RASTERD_VERSION);
	} else if (!check_usage(command, &options, error)) {
		return EXIT_USAGE;
	} else if (!command->run(&options, error)) {
		return EXIT_FAILURE;
	}
	if (fflush(stdout) != 0 || ferror(stdout)) {
		error_set(error, "cannot write to standard output: %m");
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
	signal(SIGXFSZ, SIG_IGN); // a file that grows too large is an error like a full disk
	struct error error;
	int status = run(argc, argv, &error);
	if (status != EXIT_SUCCESS) {
		log_error("%s", error.message);
	}
	return status;
}
