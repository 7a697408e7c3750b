#include "base/color.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/color_names.h"
#include "base/util.h"

static const char spaces[] = " \t\r\n\f";
static const char digits[] = "0123456789";

struct unit {
	const char *suffix;
	double scale;
};

// The units that an argument may have. Each list ends in the bare number.
static const struct unit channel_units[] = { { "%", 1 / 100.0 }, { "", 1 / 255.0 } };
static const struct unit percent_units[] = { { "%", 1 / 100.0 }, { "", 1 / 100.0 } };
static const struct unit fraction_units[] = { { "%", 1 / 100.0 }, { "", 1 } };
static const struct unit hue_units[] = {
	{ "deg", 1 / 360.0 },
	{ "grad", 1 / 400.0 },
	{ "rad", 1 / (2 * M_PI) },
	{ "turn", 1 },
	{ "", 1 / 360.0 },
};

const char *color_name(unsigned index) {
	return index < LENGTH(named_colors) ? named_colors[index].name : NULL;
}

static bool take(const char **text, const char *word) {
	size_t length = strlen(word);
	if (strncasecmp(*text, word, length) != 0) {
		return false;
	}
	*text += length;
	return true;
}

static bool take_token(const char **text, const char *token) {
	*text += strspn(*text, spaces);
	return take(text, token);
}

static bool is_blank(const char *text) {
	return !text[strspn(text, spaces)];
}

static void unpack(uint32_t packed, float rgba[4]) {
	for (int i = 0; i < 4; i++) {
		rgba[i] = (float)(packed >> (24 - 8 * i) & 0xff) / 255;
	}
}

static bool parse_hex(const char *text, float rgba[4]) {
	size_t length = strspn(text, "0123456789abcdefABCDEF");
	if (!is_blank(text + length) || (length != 3 && length != 4 && length != 6 && length != 8)) {
		return false;
	}
	char full[] = "ffffffff";
	size_t repeat = length <= 4 ? 2 : 1;
	for (size_t i = 0; i < length * repeat; i++) {
		full[i] = text[i / repeat];
	}
	unpack(strtoul(full, NULL, 16), rgba);
	return true;
}

static bool parse_name(const char *text, float rgba[4]) {
	for (size_t i = 0; i < LENGTH(named_colors); i++) {
		const char *rest = text;
		if (take(&rest, named_colors[i].name) && is_blank(rest)) {
			unpack(named_colors[i].rgba, rgba);
			return true;
		}
	}
	return false;
}

static bool take_argument(const char **text, const struct unit *units, double *number) {
	*number = 0;
	if (take_token(text, "none")) {
		return true;
	}
	char *end;
	*number = strtod(*text, &end);
	// strtod() takes more than CSS does: infinities, NaN and hexadecimal.
	size_t length = end - *text;
	if (length == 0 || strspn(*text, "0123456789+-.eE") < length || !strchr(digits, end[-1])) {
		return false;
	}
	*text = end;
	while (!take(text, units->suffix)) {
		units++;
	}
	*number *= units->scale;
	return isfinite(*number);
}

struct notation {
	const char *opening;
	int count; // of its arguments, without the alpha
	const struct unit *first, *rest;
	void (*to_rgb)(double *color); // or NULL
};

// The arguments and an optional alpha, as `a, b, c, d)` or `a b c / d)`.
static bool parse_arguments(const char *text, const struct notation *notation, double *color, double *alpha) {
	if (!take_argument(&text, notation->first, &color[0])) {
		return false;
	}
	bool has_commas = text[strspn(text, spaces)] == ',';
	for (int i = 1; i < notation->count; i++) {
		if (take_token(&text, ",") != has_commas || !take_argument(&text, notation->rest, &color[i])) {
			return false;
		}
	}
	*alpha = 1;
	if (take_token(&text, has_commas ? "," : "/") && !take_argument(&text, fraction_units, alpha)) {
		return false;
	}
	return take_token(&text, ")") && is_blank(text);
}

// Turns the hue in color[0] into the colour whose channels range from `low` to `high`.
static void spread_hue(double *color, double low, double high) {
	double sixths = (color[0] - floor(color[0])) * 6;
	for (int i = 0; i < 3; i++) {
		double from_primary = fabs(remainder(sixths - 2 * i, 6));
		color[i] = low + (high - low) * CLAMP(2 - from_primary, 0, 1);
	}
}

static void hsl_to_rgb(double *color) {
	double lightness = CLAMP(color[2], 0, 1);
	double half_chroma = CLAMP(color[1], 0, 1) * MIN(lightness, 1 - lightness);
	spread_hue(color, lightness - half_chroma, lightness + half_chroma);
}

static void hsv_to_rgb(double *color) {
	double value = CLAMP(color[2], 0, 1);
	spread_hue(color, value * (1 - CLAMP(color[1], 0, 1)), value);
}

static void hwb_to_rgb(double *color) {
	double white = CLAMP(color[1], 0, 1);
	double black = CLAMP(color[2], 0, 1);
	double total = MAX(white + black, 1);
	spread_hue(color, white / total, 1 - black / total);
}

// With three inks, the fourth is 0.
static void inks_to_rgb(double *color) {
	for (int i = 0; i < 3; i++) {
		color[i] = (1 - CLAMP(color[i], 0, 1)) * (1 - CLAMP(color[3], 0, 1));
	}
}

static const struct notation notations[] = {
	{ "rgb(", 3, channel_units, channel_units, NULL },
	{ "rgba(", 3, channel_units, channel_units, NULL },
	{ "hsl(", 3, hue_units, percent_units, hsl_to_rgb },
	{ "hsla(", 3, hue_units, percent_units, hsl_to_rgb },
	{ "hsv(", 3, hue_units, percent_units, hsv_to_rgb },
	{ "hwb(", 3, hue_units, percent_units, hwb_to_rgb },
	{ "cmy(", 3, percent_units, percent_units, inks_to_rgb },
	{ "cmyk(", 4, percent_units, percent_units, inks_to_rgb },
	{ "device-cmyk(", 4, fraction_units, fraction_units, inks_to_rgb },
};

static bool parse_notation(const char *text, const struct notation *notation, float rgba[4]) {
	double color[4] = { 0 };
	double alpha;
	if (!parse_arguments(text, notation, color, &alpha)) {
		return false;
	}
	if (notation->to_rgb) {
		notation->to_rgb(color);
	}
	color[3] = alpha;
	for (int i = 0; i < 4; i++) {
		rgba[i] = (float)CLAMP(color[i], 0, 1);
	}
	return true;
}

bool color_parse(const char *text, float rgba[4]) {
	if (take_token(&text, "#")) {
		return parse_hex(text, rgba);
	}
	for (size_t i = 0; i < LENGTH(notations); i++) {
		if (take(&text, notations[i].opening)) {
			return parse_notation(text, &notations[i], rgba);
		}
	}
	return parse_name(text, rgba);
}
