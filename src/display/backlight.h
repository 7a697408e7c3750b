// An output's lamp, in /sys/class/backlight. It is looked for at each use, since its driver may load late.
#pragma once

#include "base/error.h"

// Zeroed is none.
struct backlight {
	char patterns[2][96]; // for glob(): its max_brightness is the first match of either
	bool is_pretended;
	double level; // if it is pretended
};

// `name` is from the settings, and `connector` is as in /sys/class/drm: "card0-eDP-1".
void backlight_init(struct backlight *backlight, const char *name, const char *connector, bool is_built_in);
// From 0 to 1, or -1 if there is none.
double backlight_level(const struct backlight *backlight);
bool backlight_set_level(struct backlight *backlight, double level, struct error *error);
// Some panels' drivers leave the lamp burning when the signal stops.
void backlight_set_power(const struct backlight *backlight, bool is_on);
