#include "rasterd/config/values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "base/util.h"
#include "raster/raster.h"

enum { MAX_CLIENTS = 65536, MIN_MEBIBYTES = 16, MAX_MEBIBYTES = 1 << 20, MAX_DAYS = 365 };

#define CONTAINER(field, type, member) ((type *)(void *)((char *)(field)-offsetof(type, member)))

static const char separators[] = " \t,";

char *path_beside(const char *file, const char *path) {
	const char *slash = strrchr(file, '/');
	int folder_size = slash && path[0] != '/' ? (int)(slash + 1 - file) : 0;
	char *joined;
	return asprintf(&joined, "%.*s%s", folder_size, file, path) < 0 ? NULL : joined;
}

static bool keep(const struct config_value *value, char **field, char *text) {
	*field = options_own(value->options, text);
	return *field || error_set(value->error, "out of memory");
}

bool config_parse_text(const struct config_value *value, void *field) {
	return keep(value, field, strdup(value->text));
}

bool config_parse_path(const struct config_value *value, void *field) {
	return *value->text ? keep(value, field, path_beside(value->file, value->text))
						: error_set(value->error, "expected a path");
}

static const struct config_choice *find_choice(const struct config_choice *choices, const char *word) {
	while (choices->word && strcasecmp(choices->word, word) != 0) {
		choices++;
	}
	return choices->word ? choices : NULL;
}

bool config_parse_choice(const struct config_value *value, const struct config_choice *choices, int *field) {
	const struct config_choice *found = find_choice(choices, value->text);
	if (found) {
		*field = found->number;
		return true;
	}
	error_set(value->error, "expected %s", choices->word);
	while ((++choices)->word) {
		error_set(
			value->error, "%s%s%s", value->error->message, choices[1].word ? ", " : " or ", choices->word);
	}
	return false;
}

bool config_parse_negation(const struct config_value *value, void *field) {
	static const struct config_choice words[] = { { "true", 1 }, { "false", 0 }, { "yes", 1 }, { "no", 0 },
		{ "on", 1 }, { "off", 0 }, { "1", 1 }, { "0", 0 }, { 0 } };
	const struct config_choice *found = find_choice(words, value->text);
	*(bool *)field = found && !found->number;
	return found || error_set(value->error, "expected true or false");
}

// A number and one of the units, which must come to a whole number.
static bool parse_amount(
	const char *text, const struct config_choice *units, int low, int high, int *amount) {
	char *rest;
	double number = strtod(text, &rest);
	const struct config_choice *unit = find_choice(units, rest + strspn(rest, " \t"));
	if (rest == text || !unit) {
		return false;
	}
	number *= unit->number;
	if (!(number >= low && number <= high) || (unit->number == 1 && number != floor(number))) {
		return false;
	}
	*amount = (int)ceil(number);
	return true;
}

bool config_parse_clients(const struct config_value *value, void *field) {
	static const struct config_choice units[] = { { "", 1 }, { 0 } };
	return parse_amount(value->text, units, 1, MAX_CLIENTS, field) ||
		error_set(value->error, "expected a number from 1 to %d", MAX_CLIENTS);
}

bool config_parse_percent(const struct config_value *value, void *field) {
	static const struct config_choice units[] = { { "", 1 }, { "%", 1 }, { 0 } };
	return parse_amount(value->text, units, 0, 100, field) ||
		error_set(value->error, "expected a whole percentage from 0 to 100");
}

bool config_parse_mebibytes(const struct config_value *value, void *field) {
	static const struct config_choice units[] = { { "M", 1 }, { "MB", 1 }, { "MiB", 1 }, { "G", 1024 },
		{ "GB", 1024 }, { "GiB", 1024 }, { 0 } };
	return parse_amount(value->text, units, MIN_MEBIBYTES, MAX_MEBIBYTES, field) ||
		error_set(value->error, "expected a size with its unit, from %dM to %dG", MIN_MEBIBYTES,
			MAX_MEBIBYTES >> 10);
}

bool config_parse_seconds(const struct config_value *value, void *field) {
	static const struct config_choice units[] = { { "", 1 }, { "s", 1 }, { "m", 60 }, { "min", 60 },
		{ "h", 3600 }, { 0 } };
	const char *text = strcasecmp(value->text, "never") == 0 ? "0" : value->text;
	return parse_amount(text, units, 0, MAX_DAYS * 24 * 3600, field) ||
		error_set(
			value->error, "expected never, or a time such as 90s, 10min or 2h, up to %d days", MAX_DAYS);
}

static bool is_word(const char *text, size_t length, const char *word) {
	return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

bool config_parse_kinds(const struct config_value *value, void *field) {
	static const char *const names[] = { INPUT_KIND_NAMES };
	unsigned listed = 0;
	const char *text = value->text;
	do {
		size_t length = strcspn(text, separators);
		unsigned kinds = is_word(text, length, "all") ? INPUT_ALL_KINDS : 0;
		for (size_t i = 0; i < LENGTH(names); i++) {
			kinds |= (unsigned)is_word(text, length, names[i]) << i;
		}
		if (!kinds && !is_word(text, length, "none")) {
			return error_set(
				value->error, "expected all, none, or some of %s, %s, %s and %s", INPUT_KIND_NAMES);
		}
		listed |= kinds;
		text += length + strspn(text + length, separators);
	} while (*text);
	*(unsigned *)field = INPUT_ALL_KINDS & ~listed;
	return true;
}

static bool parse_numbers(const char *text, double limit, double *numbers, size_t count) {
	for (size_t i = 0; i < count; i++) {
		char *rest;
		numbers[i] = strtod(text, &rest);
		if (rest == text || !(fabs(numbers[i]) <= limit) || !strchr(separators, *rest)) {
			return false;
		}
		text = rest + strspn(rest, separators);
	}
	return !*text;
}

bool config_parse_position(const struct config_value *value, void *field) {
	double point[2];
	if (!parse_numbers(value->text, RASTER_MAX_SURFACE_SIZE - 1, point, 2) || point[0] < 0 || point[1] < 0 ||
		point[0] != floor(point[0]) || point[1] != floor(point[1])) {
		return error_set(value->error, "expected X,Y, each from 0 to %d", RASTER_MAX_SURFACE_SIZE - 1);
	}
	*(struct options_position *)field = (struct options_position){ true, (int)point[0], (int)point[1] };
	return true;
}

bool config_parse_calibration(const struct config_value *value, void *field) {
	struct touch_settings *touch = CONTAINER(field, struct touch_settings, is_calibrated);
	double matrix[LENGTH(touch->calibration)];
	if (!parse_numbers(value->text, 1e6, matrix, LENGTH(matrix))) {
		return error_set(value->error, "expected six numbers, such as 1 0 0 0 1 0");
	}
	if (matrix[0] * matrix[4] == matrix[1] * matrix[3]) {
		return error_set(value->error, "this matrix would put every touch on one line");
	}
	touch->is_calibrated = true;
	for (size_t i = 0; i < LENGTH(matrix); i++) {
		touch->calibration[i] = (float)matrix[i];
	}
	return true;
}

bool config_parse_headless(const struct config_value *value, void *field) {
	struct displays_config *displays = CONTAINER(field, struct displays_config, headless_width);
	return parse_size(
			   value->text, RASTER_MAX_SURFACE_SIZE, &displays->headless_width, &displays->headless_height) ||
		error_set(value->error, "expected WIDTHxHEIGHT, each from 1 to %d", RASTER_MAX_SURFACE_SIZE);
}

bool config_parse_mode(const struct config_value *value, void *field) {
	*(struct display_mode *)field = (struct display_mode){ 0 };
	return strcasecmp(value->text, "preferred") == 0 || display_mode_parse(field, value->text, value->error);
}

bool config_parse_modeline(const struct config_value *value, void *field) {
	return display_modeline_parse(field, value->text, value->error);
}

bool config_parse_card(const struct config_value *value, void *field) {
	const size_t size = sizeof((struct displays_config){ 0 }.card);
	return (*value->text == '/' && (size_t)snprintf(field, size, "%s", value->text) < size) ||
		error_set(value->error, "expected a path such as /dev/dri/card1, of at most %zu bytes", size - 1);
}

bool config_parse_backlight(const struct config_value *value, void *field) {
	const size_t size = sizeof((struct display_settings){ 0 }.backlight);
	const char *name = basename(value->text);
	return (*name && *name != '.' && (size_t)snprintf(field, size, "%s", name) < size) ||
		error_set(value->error, "expected a name in /sys/class/backlight");
}
