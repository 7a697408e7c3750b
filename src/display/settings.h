// What the configuration asks of the outputs. Zero is the default throughout.
#pragma once

#include <stddef.h>

#include "base/error.h"

enum { DISPLAY_NAME_SIZE = 32, DISPLAY_MAX_OUTPUTS = 16 };

struct display_mode {
	int width, height;
	int millihertz; // 0 for any
	// The rest of a modeline, if the clock is not 0.
	int clock_khz;
	int hsync_start, hsync_end, htotal;
	int vsync_start, vsync_end, vtotal;
	unsigned flags; // DRM_MODE_FLAG_
};

enum display_use {
	DISPLAY_IF_CONNECTED,
	DISPLAY_FORCED_ON, // whatever the connector says
	DISPLAY_OFF,
};

enum display_format {
	DISPLAY_ANY_FORMAT, // XRGB8888 if the card takes it and has the memory
	DISPLAY_XRGB8888,
	DISPLAY_RGB565,
};

struct display_settings {
	char name[DISPLAY_NAME_SIZE]; // of the connector; "" is for each output that has no settings of its own
	enum display_use use;
	struct display_mode mode;
	enum display_format format;
	char backlight[64]; // a name in /sys/class/backlight, or "none"
};

struct displays_config {
	struct display_settings outputs[DISPLAY_MAX_OUTPUTS];
	size_t count;
	char card[64]; // the path of the only one to use
	// With a size, no card is touched. There is an output named "headless", and one more for each of
	// `outputs` whose name starts with that word. This is the size of those that have no mode.
	int headless_width, headless_height;
};

// "1920x1080" or "1920x1080@59.94".
bool display_mode_parse(struct display_mode *mode, const char *text, struct error *error);
// As cvt(1) prints it, with or without `Modeline "name"`: "23.75 640 664 720 800 480 483 487 500 -hsync".
bool display_modeline_parse(struct display_mode *mode, const char *text, struct error *error);

const struct display_settings *display_settings_find(const struct displays_config *config, const char *name);
bool display_settings_equal(const struct display_settings *a, const struct display_settings *b);
