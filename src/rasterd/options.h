// What the command line and the configuration file ask for. docs/configuration.md describes each key.
//
// The daemon keeps one of these at a fixed address. A reload puts new values there and then tells those who
// use them; the old strings last until they have been told. Keys that need a restart keep their old values.
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "input/keyboard.h"

enum { OPTIONS_MAX_OUTPUTS = 16, OPTIONS_NAME_SIZE = 32, OPTIONS_ROTATION_AUTO = -1 };

struct options_size {
	int width, height;
};

struct options_mode {
	int width, height; // 0 for the preferred mode
	double hertz; // 0 for any
};

struct options_modeline {
	int clock_khz; // 0 for none
	int horizontal[4], vertical[4]; // visible, sync start, sync end, total
	unsigned flags; // DRM_MODE_FLAG_
};

struct options_position {
	bool is_set;
	int x, y;
};

struct options_matrix {
	bool is_set;
	float values[6]; // the top two rows, as libinput takes them
};

enum options_enable { OPTIONS_IF_CONNECTED, OPTIONS_FORCED, OPTIONS_OFF };
enum options_format { OPTIONS_FORMAT_AUTO, OPTIONS_XRGB8888, OPTIONS_RGB565 };
enum options_blanking { OPTIONS_BLANK_POWER, OPTIONS_BLANK_BLACK };

enum options_device {
	OPTIONS_TOUCH = 1 << 0,
	OPTIONS_POINTER = 1 << 1,
	OPTIONS_KEYBOARD = 1 << 2,
	OPTIONS_BUTTONS = 1 << 3, // whatever else has keys or axes: gamepads, knobs, GPIO buttons, remote controls
};

// A string that is not set is NULL.
struct output_options {
	char name[OPTIONS_NAME_SIZE]; // of a connector; or "headless", "headless-2" and so on
	enum options_enable enable;
	struct options_mode mode;
	struct options_modeline modeline; // wins over `mode`
	enum options_format format;
	int rotation; // of the picture, clockwise: 0, 90, 180, 270 or OPTIONS_ROTATION_AUTO
	// At most one of these three. With none, it shows the page from its top left.
	struct options_position position;
	char *mirror; // the name of another output, which is no mirror itself
	bool has_own_scene;
	char *scene; // shown on it from the start; implies `has_own_scene`
	char *touch; // a pattern for fnmatch(): a device's name, or its udev ID_PATH
	struct options_matrix calibration;
	char *backlight; // a name under /sys/class/backlight, or "none"
	int brightness; // in percent; -1 leaves it alone
};

struct options {
	char *config, *socket, *scene, *assets, *state;
	int max_clients;
	int max_memory_mib; // 0 for the default

	struct options_size headless[OPTIONS_MAX_OUTPUTS]; // up to the first of width 0
	int headless_width, headless_height; // of the first
	char *card; // such as /dev/dri/card1
	int blank_after; // seconds without input; 0 for never
	enum options_blanking blanking;

	struct keyboard_layout keyboard;
	bool hides_cursor;
	unsigned devices; // the kinds that are accepted: enum options_device

	struct output_options outputs[OPTIONS_MAX_OUTPUTS]; // the [output NAME] sections, in the file's order
	size_t output_count;
	struct output_options any_output; // the [output] section, whose values the named ones already have

	bool answered; // --help or --version has been printed, and that is all
};

// Fills in every default. Call options_finish() even after a failure.
bool options_init(struct options *options, int argc, char **argv, struct error *error);
void options_finish(struct options *options);

// Never NULL: an output with no section of its own gets `any_output`, whose name is empty.
const struct output_options *options_output(const struct options *options, const char *name);
