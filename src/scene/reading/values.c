// The readers of the values that many tables share.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/color.h"
#include "scene/reading/property.h"

const struct property any_float = { ANY_FLOAT };

static bool is_in_range(const struct property *property, double number) {
	return (property->flags & PROPERTY_ABOVE_MIN ? number > property->min : number >= property->min) &&
		(property->flags & PROPERTY_BELOW_MAX ? number < property->max : number <= property->max);
}

static bool check_range(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, double number) {
	if (is_in_range(property, number)) {
		return true;
	}
	const char *lower = property->flags & PROPERTY_ABOVE_MIN ? "above" : "at least";
	const char *upper = property->flags & PROPERTY_BELOW_MAX ? "below" : "at most";
	char range[96];
	if (property->max == FLT_MAX) {
		snprintf(range, sizeof(range), "%s %.15g", lower, property->min);
	} else if (property->flags & (PROPERTY_ABOVE_MIN | PROPERTY_BELOW_MAX)) {
		snprintf(range, sizeof(range), "%s %.15g and %s %.15g", lower, property->min, upper, property->max);
	} else {
		snprintf(range, sizeof(range), "from %.15g to %.15g", property->min, property->max);
	}
	return reader_expect(reader, place, json, false, range);
}

bool read_real(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	value->real = json_number_value(json);
	return reader_expect(reader, place, json, json_is_number(json), "a number") &&
		check_range(reader, place, json, property, value->real);
}

bool read_whole(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	return read_real(reader, place, json, property, value) &&
		reader_expect(reader, place, json, value->real == floor(value->real), "a whole number");
}

bool read_count(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	if (!read_whole(reader, place, json, property, value)) {
		return false;
	}
	value->index = (uint32_t)value->real;
	return true;
}

static bool read_float(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, float *number) {
	double real = json_number_value(json);
	if (!reader_expect(reader, place, json, json_is_number(json), "a number") ||
		!reader_expect(reader, place, json, fabs(real) <= FLT_MAX, "within the range of a 32-bit float")) {
		return false;
	}
	// Checked after rounding, which could land on a bound that is excluded.
	*number = (float)real;
	return check_range(reader, place, json, property, *number);
}

bool read_numbers(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, float *numbers) {
	for (size_t i = 0; i < json_array_size(json); i++) {
		if (!read_float(reader, PLACE_INDEX(place, i), json_array_get(json, i), property, &numbers[i])) {
			return false;
		}
	}
	return true;
}

bool read_floats(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	size_t count = property->size / sizeof(float);
	bool is_uniform = property->flags & PROPERTY_UNIFORM;
	float *floats = value->floats;
	if (count == 1 || (is_uniform && json_is_number(json))) {
		if (!read_float(reader, place, json, property, &floats[0])) {
			return false;
		}
		for (size_t i = 1; i < count; i++) {
			floats[i] = floats[0];
		}
		return true;
	}
	if (json_array_size(json) != count) {
		char what[64];
		snprintf(what, sizeof(what), "%san array of %zu numbers", is_uniform ? "a number or " : "", count);
		return reader_expect(reader, place, json, false, what);
	}
	if (!read_numbers(reader, place, json, property, floats)) {
		return false;
	}
	if ((property->flags & PROPERTY_NOT_ZERO) && floats[0] == 0 && floats[1] == 0 && floats[2] == 0) {
		return reader_invalid(reader, place, "must not be all zeros");
	}
	return true;
}

bool read_flag(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	value->flag = json_is_true(json);
	return reader_expect(reader, place, json, json_is_boolean(json), "true or false");
}

static void list_choices(const char *const *choices, char *text, size_t size) {
	for (size_t i = 0, length = 0; choices[i] && length < size; i++) {
		const char *joint = choices[i + 1] ? ", " : " or ";
		length += snprintf(text + length, size - length, "%s\"%s\"", i > 0 ? joint : "", choices[i]);
	}
}

bool choice_find(const struct property *property, const char *text, uint32_t *index) {
	for (*index = 0; property->choices[*index]; ++*index) {
		if (strcmp(property->choices[*index], text) == 0) {
			return true;
		}
	}
	return false;
}

bool read_choice(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	const char *text = json_is_string(json) ? json_string_value(json) : "";
	if (choice_find(property, text, &value->index)) {
		return true;
	}
	struct suggestion suggestion = { .word = text };
	for (const char *const *choice = property->choices; *choice; choice++) {
		suggestion_consider(&suggestion, *choice);
	}
	if (suggestion.best) {
		return reader_invalid(reader, place, "no %s %s%s", property->name, quote(text).text,
			suggestion_phrase(&suggestion).text);
	}
	char choices[160] = "";
	list_choices(property->choices, choices, sizeof(choices));
	return reader_expect(reader, place, json, false, choices);
}

bool read_type(struct reader *reader, const struct place *place, const json_t *json, const char *noun,
	const struct property *property, union value *value) {
	if (!reader_expect_object(reader, place, json)) {
		return false;
	}
	const json_t *name = json_object_get(json, "type");
	return name ? read_choice(reader, PLACE_KEY(place, "type"), name, property, value)
				: property_missing(reader, place, noun, "type");
}

bool read_rgba(struct reader *reader, const struct place *place, const json_t *json, float rgba[4]) {
	const char *text = json_string_value(json);
	if (!text) {
		static const struct property component = { .max = 1 };
		size_t count = json_array_size(json);
		rgba[3] = 1;
		return reader_expect(reader, place, json, count == 3 || count == 4,
				   "a CSS colour or an array of 3 or 4 numbers") &&
			read_numbers(reader, place, json, &component, rgba);
	}
	if (color_parse(text, rgba)) {
		return true;
	}
	struct suggestion suggestion = { .word = text };
	for (unsigned i = 0; color_name(i); i++) {
		suggestion_consider(&suggestion, color_name(i));
	}
	return reader_invalid(reader, place, "%s is not a colour%s", quote(text).text,
		suggestion.best ? suggestion_phrase(&suggestion).text : "; use #hex, a CSS name, rgb() or hsl()");
}

bool read_color(struct reader *reader, const struct place *place, const json_t *json,
	const struct property *property, union value *value) {
	(void)property;
	return read_rgba(reader, place, json, value->floats);
}

json_t *number_write(double number) {
	return fabs(number) < 0x1p53 && number == floor(number) ? json_integer((json_int_t)number)
															: json_real(number);
}
