#include "scene/color.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/util.h"
#include "scene/color_names.h"

static const char spaces[] = " \t\r\n\f";
static const char digits[] = "0123456789";

struct unit {
	const char *suffix;
	double scale;
};

// The units that an argument may have. Each list ends in the bare number.
static const struct unit channel_units[] = { { "%", 1 / 100.0 }, { "", 1 / 255.0 } };
static const struct unit percent_units[] = { { "%", 1 / 100.0 }, { "", 1 / 100.0 } };
static const struct unit alpha_units[] = { { "%", 1 / 100.0 }, { "", 1 } };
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

// Three arguments and an optional alpha, as `a, b, c, d)` or `a b c / d)`.
static bool parse_arguments(
	const char *text, const struct unit *first, const struct unit *rest, double out[4]) {
	if (!take_argument(&text, first, &out[0])) {
		return false;
	}
	bool has_commas = take_token(&text, ",");
	if (!take_argument(&text, rest, &out[1]) || take_token(&text, ",") != has_commas ||
		!take_argument(&text, rest, &out[2])) {
		return false;
	}
	out[3] = 1;
	if (take_token(&text, has_commas ? "," : "/") && !take_argument(&text, alpha_units, &out[3])) {
		return false;
	}
	return take_token(&text, ")") && is_blank(text);
}

static void hsl_to_rgb(double color[3]) {
	double twelfths = (color[0] - floor(color[0])) * 12;
	double lightness = CLAMP(color[2], 0, 1);
	double half_chroma = CLAMP(color[1], 0, 1) * MIN(lightness, 1 - lightness);
	for (int i = 0; i < 3; i++) {
		double from_primary = fabs(remainder(twelfths - 4 * i, 12));
		color[i] = lightness + half_chroma * CLAMP(3 - from_primary, -1, 1);
	}
}

bool color_parse(const char *text, float rgba[4]) {
	if (take_token(&text, "#")) {
		return parse_hex(text, rgba);
	}
	double color[4];
	if (take(&text, "rgb(") || take(&text, "rgba(")) {
		if (!parse_arguments(text, channel_units, channel_units, color)) {
			return false;
		}
	} else if (take(&text, "hsl(") || take(&text, "hsla(")) {
		if (!parse_arguments(text, hue_units, percent_units, color)) {
			return false;
		}
		hsl_to_rgb(color);
	} else {
		return parse_name(text, rgba);
	}
	for (int i = 0; i < 4; i++) {
		rgba[i] = (float)CLAMP(color[i], 0, 1);
	}
	return true;
}
