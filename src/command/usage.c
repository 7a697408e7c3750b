#include "command/usage.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/util.h"

enum {
	QUERY = OPTION_LAYER | OPTION_JSON,
	CHANGE = QUERY | OPTION_WAIT,
	SETTINGS = OPTION_ORDER | OPTION_EXPIRES,
};

static const struct command {
	const char *name;
	unsigned required, optional; // option_flag
	const char *arguments, *help;
} commands[] = {
	{ "show", OPTION_FILE,
		OPTION_LAYER | OPTION_OUTPUT | OPTION_WATCH | OPTION_PERSIST | OPTION_CROSSFADE | SETTINGS,
		"FILE [--watch | --persist] [--output NAME] [--crossfade SECONDS]\n"
		"       [--order N] [--expires SECONDS]",
		"    Puts a scene, an image, an SVG file or a model on the daemon's display, and\n"
		"    returns once it is shown. With --watch it does so again after each save.\n"
		"    With --persist the daemon also starts with it from now on.\n" },
	{ "forget", 0, OPTION_LAYER | OPTION_STATE, "[--state DIR]",
		"    Removes what show --persist saved, of one layer or of all.\n" },
	{ "screenshot", OPTION_OUTPUT, OPTION_WORDS, "[OUTPUT] -o OUT.png",
		"    Saves what the daemon's displays show now, or one of them.\n" },
	{ "stream", OPTION_WORDS, OPTION_LAYER | OPTION_TEXTURE, "NODE [FILM.y4m] [--texture]",
		"    Plays YUV4MPEG2 video from standard input in an image node, or a texture.\n" },
	{ "set", OPTION_WORDS, CHANGE | OPTION_ASSETS, "ID PROPERTY=VALUE...", "    Updates a node.\n" },
	{ "add", OPTION_WORDS, CHANGE | OPTION_ASSETS, "JSON [parent=ID] [before=ID | after=ID | index=N]",
		"    Adds a node, or an array of them.\n" },
	{ "move", OPTION_WORDS, CHANGE, "ID [parent=ID] [before=ID | after=ID | index=N]",
		"    Reorders a node, or gives it another parent.\n" },
	{ "remove", OPTION_WORDS, CHANGE, "ID...", "    Removes nodes.\n" },
	{ "get", 0, OPTION_WORDS | QUERY, "[ID]", "    Prints a node's properties as they are now.\n" },
	{ "tree", 0, OPTION_WORDS | QUERY, "[ID]", "    Lists the nodes of a layer, or those under one.\n" },
	{ "layers", 0, OPTION_JSON, "", "    Lists the layers, from the bottom up.\n" },
	{ "layer", OPTION_WORDS, OPTION_JSON | OPTION_WAIT, "NAME [SETTING=VALUE...]",
		"    Changes a layer's order, visible or expires, and refreshes it.\n" },
	{ "clear", 0, CHANGE, "", "    Removes a layer.\n" },
	{ "measure", OPTION_WORDS, QUERY, "TEXT [PROPERTY=VALUE...]", "    Prints the size of a text.\n" },
	{ "pick", OPTION_WORDS, QUERY, "X,Y", "    Prints what is under a point of the display.\n" },
	{ "tap", OPTION_WORDS, OPTION_LAYER | OPTION_TIME, "PLACE [--time SECONDS]",
		"    Touches a place, which is a node's id or a point X,Y.\n" },
	{ "drag", OPTION_WORDS, OPTION_LAYER | OPTION_TIME, "PLACE PLACE [--time SECONDS]",
		"    Moves a finger from one place to another, and lifts it at rest.\n" },
	{ "flick", OPTION_WORDS, OPTION_LAYER | OPTION_TIME, "PLACE PLACE [--time SECONDS]",
		"    The same, but lifts it while it moves.\n" },
	{ "pinch", OPTION_WORDS, OPTION_LAYER | OPTION_TIME, "PLACE FACTOR [--time SECONDS]",
		"    Spreads two fingers by a factor, or closes them if that is below 1.\n" },
	{ "key", OPTION_WORDS, 0, "KEY...", "    Presses keys, such as enter or ctrl+a.\n" },
	{ "type", OPTION_WORDS, 0, "TEXT", "    Types, as fast as a barcode scanner.\n" },
	{ "events", 0, OPTION_WORDS | OPTION_JSON | OPTION_COUNT, "[NAME...] [--count N]",
		"    Prints events as they come: by default, all but frame.\n" },
	{ "wait", 0, OPTION_JSON, "", "    Returns once all that has been committed is on screen.\n" },
	{ "outputs", 0, OPTION_JSON, "", "    Lists the displays.\n" },
	{ "blank", 0, OPTION_WORDS | OPTION_JSON, "[power | black]",
		"    Turns the displays off, or black, until they are woken.\n" },
	{ "wake", 0, OPTION_JSON, "", "    Ends blanking, or puts it off.\n" },
	{ "backlight", OPTION_WORDS, OPTION_JSON, "PERCENT [OUTPUT]",
		"    Sets the brightness of the displays that have a backlight, or of one.\n" },
	{ "info", 0, OPTION_JSON, "", "    Prints the daemon's version, methods and limits.\n" },
	{ "stats", 0, OPTION_JSON | OPTION_PROMETHEUS, "[--prometheus]",
		"    Prints the daemon's status and figures.\n" },
	{ "doctor", 0, OPTION_JSON | OPTION_CONFIG, "[--config FILE]",
		"    Tells why the screen is black, and what to do about it. It needs no daemon.\n" },
	{ "call", OPTION_WORDS, CHANGE | OPTION_ASSETS, "METHOD [JSON | -] [PARAM=VALUE...]",
		"    Calls any method.\n" },
	{ "check", OPTION_WORDS, OPTION_JSON, "FILE...",
		"    Finds the mistakes in scene files, with no daemon.\n" },
	{ "schema", 0, OPTION_JSON, "", "    Prints the JSON Schema of a scene file.\n" },
	{ "render", OPTION_FILE | OPTION_OUTPUT, OPTION_SIZE | OPTION_TIME | OPTION_BACKGROUND,
		"FILE -o OUT.png [--size WxH] [--time SECONDS] [--background COLOR]",
		"    Draws what show would, with no daemon: by default at 1920x1080, at time 0\n"
		"    and over black.\n" },
	{ "bench", 0,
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

static const struct command *find_command(const char *name) {
	for (size_t i = 0; name && i < LENGTH(commands); i++) {
		if (strcmp(commands[i].name, name) == 0) {
			return &commands[i];
		}
	}
	return NULL;
}

void usage_print(const char *name) {
	const struct command *only = find_command(name);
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

static bool is_same_file(const char *a, const char *b) {
	struct stat first;
	struct stat second;
	return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
		first.st_ino == second.st_ino;
}

bool usage_check(const struct options *options, struct error *error) {
	if (!options->command) {
		return error_set(error, "no command given; see rasterctl --help");
	}
	const struct command *command = find_command(options->command);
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
