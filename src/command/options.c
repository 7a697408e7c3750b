#include "command/options.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/color.h"
#include "base/parse.h"
#include "raster/raster.h"

enum { DEFAULT_FRAMES = 240, MAX_FRAMES = 10000000, MAX_SECONDS = 1000000000 };
enum { GETOPT_WORD = 1 }; // what getopt returns for an argument that is not an option

static const struct option long_options[] = {
	{ "socket", required_argument, NULL, OPTION_SOCKET },
	{ "output", required_argument, NULL, OPTION_OUTPUT },
	{ "size", required_argument, NULL, OPTION_SIZE },
	{ "time", required_argument, NULL, OPTION_TIME },
	{ "background", required_argument, NULL, OPTION_BACKGROUND },
	{ "frames", required_argument, NULL, OPTION_FRAMES },
	{ "rotation", required_argument, NULL, OPTION_ROTATION },
	{ "format", required_argument, NULL, OPTION_FORMAT },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "kms", no_argument, NULL, OPTION_KMS },
	{ "only", required_argument, NULL, OPTION_ONLY },
	{ "layer", required_argument, NULL, OPTION_LAYER },
	{ "wait", no_argument, NULL, OPTION_WAIT },
	{ "watch", no_argument, NULL, OPTION_WATCH },
	{ "crossfade", required_argument, NULL, OPTION_CROSSFADE },
	{ "order", required_argument, NULL, OPTION_ORDER },
	{ "expires", required_argument, NULL, OPTION_EXPIRES },
	{ "count", required_argument, NULL, OPTION_COUNT },
	{ "texture", no_argument, NULL, OPTION_TEXTURE },
	{ "assets", no_argument, NULL, OPTION_ASSETS },
	{ "persist", no_argument, NULL, OPTION_PERSIST },
	{ "state", required_argument, NULL, OPTION_STATE },
	{ "prometheus", no_argument, NULL, OPTION_PROMETHEUS },
	{ "config", required_argument, NULL, OPTION_CONFIG },
	{ "help", no_argument, NULL, OPTION_HELP },
	{ "version", no_argument, NULL, OPTION_VERSION },
	{ 0 },
};

static bool parse_number(const char *text, double low, double high, double *number) {
	char *end;
	*number = strtod(text, &end);
	return end != text && *end == '\0' && *number >= low && *number <= high;
}

static bool take_seconds(const char *name, const char *text, double *seconds, struct error *error) {
	return parse_number(text, 0, MAX_SECONDS, seconds) ||
		error_set(error, "--%s takes seconds from 0 to %d, not \"%s\"", name, MAX_SECONDS, text);
}

static bool take_count(const char *name, const char *text, int *count, struct error *error) {
	double number;
	if (!parse_number(text, 1, MAX_FRAMES, &number) || number != floor(number)) {
		return error_set(error, "--%s takes a whole number from 1 to %d, not \"%s\"", name, MAX_FRAMES, text);
	}
	*count = (int)number;
	return true;
}

// `choices` ends with NULL.
static bool find_choice(const char *text, const char *const *choices, int *index) {
	for (*index = 0; choices[*index]; ++*index) {
		if (strcasecmp(text, choices[*index]) == 0) {
			return true;
		}
	}
	return false;
}

static void take_word(struct options *options, char *word) {
	if (!options->command) {
		options->command = word;
		return;
	}
	options->words[options->word_count++] = word;
	options->file = options->words[0];
	options->given |= OPTION_FILE;
}

static bool take_option(struct options *options, int flag, const char *value, struct error *error) {
	options->given |= (unsigned)flag;
	double number;
	switch (flag) {
	case OPTION_SOCKET:
		options->socket = value;
		return true;
	case OPTION_OUTPUT:
		options->output = value;
		return true;
	case OPTION_ONLY:
		options->only = value;
		return true;
	case OPTION_LAYER:
		options->layer = value;
		return true;
	case OPTION_STATE:
		options->state = value;
		return true;
	case OPTION_CONFIG:
		options->config = value;
		return true;
	case OPTION_SIZE:
		return parse_size(value, RASTER_MAX_SURFACE_SIZE, &options->width, &options->height) ||
			error_set(error, "--size takes WIDTHxHEIGHT, each from 1 to %d, not \"%s\"",
				RASTER_MAX_SURFACE_SIZE, value);
	case OPTION_BACKGROUND:
		return color_parse(value, options->background) ||
			error_set(error, "--background takes a CSS colour, such as white or #102030, not \"%s\"", value);
	case OPTION_TIME:
		if (!take_seconds("time", value, &number, error)) {
			return false;
		}
		options->time_ns = (uint64_t)llround(number * 1e9);
		return true;
	case OPTION_CROSSFADE:
		return take_seconds("crossfade", value, &options->crossfade, error);
	case OPTION_EXPIRES:
		return take_seconds("expires", value, &options->expires, error);
	case OPTION_ORDER:
		return parse_number(value, INT_MIN, INT_MAX, &options->order) ||
			error_set(error, "--order takes a number, not \"%s\"", value);
	case OPTION_FRAMES:
		return take_count("frames", value, &options->frames, error);
	case OPTION_ROTATION:
		return find_choice(value, (const char *[]){ "0", "90", "180", "270", NULL }, &options->rotation) ||
			error_set(error, "--rotation takes 0, 90, 180 or 270, not \"%s\"", value);
	case OPTION_FORMAT:
		return find_choice(value, (const char *[]){ "xrgb8888", "rgb565", NULL }, &options->format) ||
			error_set(error, "--format takes xrgb8888 or rgb565, not \"%s\"", value);
	case OPTION_COUNT:
		return take_count("count", value, &options->count, error);
	default:
		return true;
	}
}

static bool take_argument(struct options *options, int code, char *argument, struct error *error) {
	switch (code) {
	case GETOPT_WORD:
		take_word(options, argument);
		return true;
	case '?':
		return error_set(error, "unknown option \"%s\"; see rasterctl --help", argument);
	case ':':
		return error_set(error, "%s needs a value", argument);
	case 'h':
		return take_option(options, OPTION_HELP, NULL, error);
	default:
		return take_option(options, code == 'o' ? OPTION_OUTPUT : code, optarg, error);
	}
}

bool options_init(struct options *options, int argc, char **argv, struct error *error) {
	*options = (struct options){ .argv = argv, .width = 1920, .height = 1080, .frames = DEFAULT_FRAMES };
	options->words = calloc(argc, sizeof(*options->words));
	if (!options->words) {
		return error_set(error, "out of memory");
	}
	// The leading "-" keeps words and options in order, and ":" leaves the errors to us.
	for (int at = optind, code; (code = getopt_long(argc, argv, "-:ho:", long_options, NULL)) != -1;
		 at = optind) {
		if (!take_argument(options, code, argv[at], error)) {
			return false;
		}
	}
	for (int after_dashes = optind; after_dashes < argc; after_dashes++) {
		take_word(options, argv[after_dashes]);
	}
	return true;
}

void options_finish(struct options *options) {
	free(options->words);
}

bool options_check(const struct options *options, const char *subject, unsigned allowed, unsigned required,
	struct error *error) {
	bool takes_words = allowed & OPTION_WORDS;
	if (options->word_count > 1 && !takes_words) {
		return error_set(error, "unexpected argument \"%s\"", options->words[1]);
	}
	unsigned extra = options->given & ~allowed & ~(takes_words ? OPTION_FILE : 0);
	unsigned missing = required & ~options->given & ~(options->word_count ? OPTION_WORDS : 0);
	if (missing & OPTION_WORDS) {
		return error_set(error, "%s needs an argument; see rasterctl %s --help", subject, subject);
	}
	if (extra & OPTION_FILE) {
		return error_set(error, "%s does not take a file (\"%s\")", subject, options->file);
	}
	for (const struct option *option = long_options; option->name; option++) {
		if (extra & (unsigned)option->val) {
			return error_set(error, "%s does not take --%s", subject, option->name);
		}
	}
	if (missing) {
		return error_set(
			error, "%s needs %s", subject, missing & OPTION_FILE ? "a scene file" : "-o OUT.png");
	}
	return true;
}
