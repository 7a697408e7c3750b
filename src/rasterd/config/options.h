// What the command line and the configuration file ask for. docs/configuration.md describes each key.
//
// The daemon keeps one of these at a fixed address. A reload puts new values there and then tells those who
// use them; the old strings last until they have been told. Keys that need a restart keep their old values.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "display/settings.h"
#include "input/settings.h"

enum { OPTIONS_MAX_OUTPUTS = DISPLAY_MAX_OUTPUTS - 1, OPTIONS_ROTATION_AUTO = -1 };

struct options_position {
	bool is_set;
	int x, y;
};

enum options_blanking { OPTIONS_BLANK_POWER, OPTIONS_BLANK_BLACK };

// A string that is not set is NULL.
struct output_options {
	struct display_settings display; // has its name
	struct touch_settings touch;
	int rotation; // of the picture, clockwise: 0, 90, 180, 270 or OPTIONS_ROTATION_AUTO
	struct options_position position;
	char *scene; // shown on it alone, from the start
	int brightness; // in percent; -1 leaves it alone
};

struct options {
	char *config, *socket, *scene, *assets, *state;
	bool scene_is_argument;
	int max_clients;
	int max_memory_mib; // 0 for the default

	struct displays_config displays;
	int blank_after; // seconds without input; 0 for never
	enum options_blanking blanking;

	struct input_settings input;
	bool hides_cursor;

	struct output_options outputs[OPTIONS_MAX_OUTPUTS]; // the [output NAME] sections, in the file's order
	size_t output_count;
	struct output_options any_output; // the [output] section, whose values the named ones already have

	bool answered; // --help or --version has been printed, and that is all
	bool only_checks;
	bool is_lenient;
	struct error forgiven; // the first mistake that this let pass, and what came of it; or empty
	struct array owned; // all that the members point to
};

// Fills in every default. A reload forgives nothing. Call options_finish() even after a failure.
bool options_init(struct options *options, int argc, char **argv, bool is_reload, struct error *error);
void options_finish(struct options *options);

// Takes over memory from malloc() and returns it, or NULL if memory ran out, now or before.
void *options_own(struct options *options, void *memory);

// Never NULL: an output with no section of its own gets `any_output`, whose name is empty.
const struct output_options *options_output(const struct options *options, const char *name);
