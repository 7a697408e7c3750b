// rasterctl's options, and the words among them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

// None is a value that getopt returns for anything else.
enum option_flag {
	OPTION_PERSIST = 1 << 1,
	OPTION_STATE = 1 << 2,
	OPTION_PROMETHEUS = 1 << 3,
	OPTION_CONFIG = 1 << 4,
	OPTION_ROTATION = 1 << 6,
	OPTION_FORMAT = 1 << 7,
	OPTION_FILE = 1 << 8,
	OPTION_SOCKET = 1 << 9,
	OPTION_OUTPUT = 1 << 10,
	OPTION_SIZE = 1 << 11,
	OPTION_TIME = 1 << 12,
	OPTION_BACKGROUND = 1 << 13,
	OPTION_FRAMES = 1 << 14,
	OPTION_JSON = 1 << 15,
	OPTION_KMS = 1 << 16,
	OPTION_ONLY = 1 << 17,
	OPTION_HELP = 1 << 18,
	OPTION_VERSION = 1 << 19,
	OPTION_WORDS = 1 << 20, // the command takes any number of arguments, in place of a file
	OPTION_LAYER = 1 << 21,
	OPTION_WAIT = 1 << 22,
	OPTION_WATCH = 1 << 23,
	OPTION_CROSSFADE = 1 << 24,
	OPTION_ORDER = 1 << 25,
	OPTION_EXPIRES = 1 << 26,
	OPTION_COUNT = 1 << 27,
	OPTION_TEXTURE = 1 << 28,
	OPTION_ASSETS = 1 << 29,
};

struct options {
	char **argv; // as it came
	unsigned given; // option_flag
	const char *command, *file, *socket, *output, *only, *layer, *state, *config; // NULL if not given
	char **words; // the arguments after the command; the first is also `file`
	int word_count;
	int width, height;
	uint64_t time_ns;
	float background[4];
	int frames, count;
	int rotation, format; // enum raster_rotation and raster_format
	double crossfade, order, expires;
};

// It needs finishing even after a failure.
bool options_init(struct options *options, int argc, char **argv, struct error *error);
void options_finish(struct options *options);

// `subject` is what the error calls the command. `allowed` and `required` are sets of option_flag.
bool options_check(const struct options *options, const char *subject, unsigned allowed, unsigned required,
	struct error *error);
