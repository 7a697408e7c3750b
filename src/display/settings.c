#include "display/settings.h"

#include <drm_mode.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "base/util.h"
#include "raster/raster.h"

enum { MAX_HERTZ = 1000, MAX_MEGAHERTZ = 10000, TIMINGS = 8 };

static const char blanks[] = " \t";

bool display_mode_parse(struct display_mode *mode, const char *text, struct error *error) {
	char size[32];
	size_t length = strcspn(text, "@");
	snprintf(size, sizeof(size), "%.*s", (int)MIN(length, sizeof(size) - 1), text);
	struct display_mode parsed = { 0 };
	if (!parse_size(size, RASTER_MAX_SURFACE_SIZE, &parsed.width, &parsed.height)) {
		return error_set(error, "a mode is like 1920x1080 or 1920x1080@60, with each side from 1 to %d",
			RASTER_MAX_SURFACE_SIZE);
	}
	if (text[length]) {
		char *unit;
		double hertz = strtod(text + length + 1, &unit);
		if (!(hertz >= 1 && hertz <= MAX_HERTZ) || (*unit && strcasecmp(unit, "Hz") != 0)) {
			return error_set(error, "a mode's refresh rate is a number from 1 to %d", MAX_HERTZ);
		}
		parsed.millihertz = (int)lround(hertz * 1000);
	}
	*mode = parsed;
	return true;
}

static bool take_word(const char **text, const char *word) {
	size_t length = strcspn(*text, blanks);
	if (length != strlen(word) || strncasecmp(*text, word, length) != 0) {
		return false;
	}
	*text += length + strspn(*text + length, blanks);
	return true;
}

static bool parse_flags(unsigned *flags, const char *text, struct error *error) {
	static const struct {
		const char *word;
		unsigned flag;
	} known[] = {
		{ "+hsync", DRM_MODE_FLAG_PHSYNC },
		{ "-hsync", DRM_MODE_FLAG_NHSYNC },
		{ "+vsync", DRM_MODE_FLAG_PVSYNC },
		{ "-vsync", DRM_MODE_FLAG_NVSYNC },
		{ "interlace", DRM_MODE_FLAG_INTERLACE },
		{ "doublescan", DRM_MODE_FLAG_DBLSCAN },
	};
	for (text += strspn(text, blanks); *text;) {
		size_t i = 0;
		while (i < LENGTH(known) && !take_word(&text, known[i].word)) {
			i++;
		}
		if (i == LENGTH(known)) {
			return error_set(error,
				"a modeline's flags are +hsync, -hsync, +vsync, -vsync, interlace and doublescan, not \"%s\"",
				text);
		}
		*flags |= known[i].flag;
	}
	return true;
}

static const char *skip_title(const char *text) {
	if (strncasecmp(text, "modeline", strlen("modeline")) == 0) {
		text += strlen("modeline");
	}
	text += strspn(text, blanks);
	const char *quote = *text == '"' ? strchr(text + 1, '"') : NULL;
	return quote ? quote + 1 : text;
}

static bool timings_rise(const int axis[4]) {
	return axis[0] <= RASTER_MAX_SURFACE_SIZE && axis[0] <= axis[1] && axis[1] <= axis[2] &&
		axis[2] <= axis[3];
}

bool display_modeline_parse(struct display_mode *mode, const char *text, struct error *error) {
	char *rest;
	double megahertz = strtod(skip_title(text), &rest);
	bool is_valid = megahertz >= 0.001 && megahertz <= MAX_MEGAHERTZ;
	int at[TIMINGS];
	for (int i = 0; i < TIMINGS && is_valid; i++) {
		long number = strtol(rest, &rest, 10);
		is_valid = number >= 1 && number <= UINT16_MAX;
		at[i] = (int)number;
	}
	if (!is_valid) {
		return error_set(error,
			"a modeline is a clock in MHz and eight timings, like 23.75 640 664 720 800 480 483 487 500");
	}
	if (!timings_rise(at) || !timings_rise(at + 4)) {
		return error_set(error,
			"a modeline's timings must rise from the size (at most %d) to sync start, sync end and total",
			RASTER_MAX_SURFACE_SIZE);
	}
	struct display_mode parsed = { at[0], at[4], 0, (int)lround(megahertz * 1000), at[1], at[2], at[3], at[5],
		at[6], at[7], 0 };
	if (!parse_flags(&parsed.flags, rest, error)) {
		return false;
	}
	*mode = parsed;
	return true;
}

const struct display_settings *display_settings_find(const struct displays_config *config, const char *name) {
	static const struct display_settings defaults;
	const struct display_settings *found = &defaults;
	for (size_t i = 0; config && i < config->count; i++) {
		if (strcasecmp(config->outputs[i].name, name) == 0) {
			return &config->outputs[i];
		}
		if (!*config->outputs[i].name) {
			found = &config->outputs[i];
		}
	}
	return found;
}

bool display_settings_equal(const struct display_settings *a, const struct display_settings *b) {
	return a->use == b->use && a->format == b->format && memcmp(&a->mode, &b->mode, sizeof(a->mode)) == 0 &&
		strcmp(a->backlight, b->backlight) == 0;
}
