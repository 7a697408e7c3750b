// The schemas of the values of properties.
#include <string.h>

#include "scene/page/edit.h"
#include "scene/query/schema.h"
#include "scene/reading/spelling.h"
#include "scene/world/node.h"

#define JSON(...) #__VA_ARGS__

// What the tables leave to a reader of its own, and bits of enum property_takes cannot say.
// clang-format off
static const struct {
	const char *name, *alternatives;
} forms[] = {
	{ "fill", JSON([{"$ref": "#/definitions/color"}, {"$ref": "#/definitions/paint"}]) },
	{ "stroke", JSON([{"$ref": "#/definitions/color"}, {"$ref": "#/definitions/paint"}]) },
	{ "stops", JSON([{"type": "array", "minItems": 1, "items": {"anyOf": [{"$ref": "#/definitions/color"},
		{"type": "array", "minItems": 2, "maxItems": 2,
			"items": [{"type": "number", "minimum": 0, "maximum": 1}, {"$ref": "#/definitions/color"}]}]}}]) },
	{ "clip", JSON([{"type": ["boolean", "string"]},
		{"type": "array", "items": {"type": "number"}, "minItems": 4, "maxItems": 4}]) },
	{ "points", JSON([{"type": "array", "items": {"type": "number"}}]) },
	{ "append", JSON([{"type": "array", "items": {"type": "number"}}]) },
	{ "max_points", JSON([{"type": "integer", "minimum": 1}]) },
	{ "id", JSON([{"type": "string", "minLength": 1, "maxLength": 255}]) },
	{ "src", JSON([{"type": "string", "minLength": 1}]) },
	{ "expires", JSON([{"type": "number", "minimum": 0}]) },
	{ "repeat", JSON([{"type": "integer", "minimum": 1}, {"const": "forever"}]) },
	{ "easing", JSON([{"type": ["string", "array"],
		"examples": ["linear", "ease", "ease-in", "ease-out", "ease-in-out", "step-start", "step-end"]}]) },
	{ "keyframes", JSON([{"type": ["array", "object"]}]) },
	{ "times", JSON([{"type": ["array", "object"]}]) },
	{ "font", JSON([{"type": "string"}]) },
	{ "language", JSON([{"type": "string"}]) },
	{ "font_weight", JSON([{"type": "number", "minimum": 1, "maximum": 1000}, {"enum": ["normal", "bold"]}]) },
	{ "text", JSON([{"type": "string"}, {"type": "array", "items": {"anyOf": [{"type": "string"},
		{"$ref": "#/definitions/span"}]}}]) },
	{ "transition", JSON([{"type": "number", "minimum": 0}, {"type": "object"}]) },
};
// clang-format on

static json_t *number_schema(const struct property *property, const char *type) {
	const bool has_range = property->min < property->max;
	const char *lower = property->flags & PROPERTY_ABOVE_MIN ? "exclusiveMinimum" : "minimum";
	const char *upper = property->flags & PROPERTY_BELOW_MAX ? "exclusiveMaximum" : "maximum";
	return json_pack("{s:s, s:o*, s:o*}", "type", type, lower,
		has_range && property->min > -FLT_MAX ? number_write(property->min) : NULL, upper,
		has_range && property->max < FLT_MAX ? number_write(property->max) : NULL);
}

// A count of 0 is any.
static json_t *numbers_schema(const struct property *property, size_t count) {
	return json_pack("{s:s, s:o, s:o*, s:o*}", "type", "array", "items", number_schema(property, "number"),
		"minItems", count ? json_integer((json_int_t)count) : NULL, "maxItems",
		count ? json_integer((json_int_t)count) : NULL);
}

static json_t *choices_schema(const char *const *choices) {
	json_t *words = json_array();
	for (; *choices; choices++) {
		json_array_append_new(words, json_string(*choices));
	}
	return json_pack("{s:o}", "enum", words);
}

static unsigned kinds_taken(const struct property *property) {
	property_reader *read = property->read;
	if (read == read_floats) {
		const bool is_one = property->size == sizeof(float);
		return is_one ? TAKES_NUMBER
					  : TAKES_NUMBERS | (property->flags & PROPERTY_UNIFORM ? TAKES_NUMBER : 0);
	}
	static const struct {
		property_reader *read;
		unsigned takes;
	} readers[] = { { read_real, TAKES_NUMBER }, { read_whole, TAKES_NUMBER }, { read_count, TAKES_NUMBER },
		{ read_flag, TAKES_FLAG }, { read_color, TAKES_COLOR }, { read_size, TAKES_NUMBERS },
		{ read_pair_or_default, TAKES_NUMBERS }, { read_dashes, TAKES_NUMBERS }, { read_path, TAKES_STRING },
		{ read_element, TAKES_STRING }, { read_node_id, TAKES_STRING }, { read_camera, TAKES_STRING },
		{ read_mesh, TAKES_STRING }, { read_texture, TAKES_STRING }, { read_material, TAKES_STRING } };
	for (size_t i = 0; i < LENGTH(readers); i++) {
		if (read == readers[i].read) {
			return readers[i].takes;
		}
	}
	return property->takes;
}

static size_t count_numbers(const struct property *property) {
	if (property->read == read_size || property->read == read_pair_or_default) {
		return 2;
	}
	if (property->read == read_aim) {
		return 3;
	}
	const bool is_whole_field = property->read == read_floats || (property->flags & PROPERTY_ANIMATES);
	return is_whole_field && !(property->flags & PROPERTY_LIST) ? property->size / sizeof(float) : 0;
}

// NOLINTBEGIN(misc-no-recursion): tables do not contain themselves.

static json_t *kind_schema(json_t *definitions, const struct property *property, enum property_takes kind) {
	const bool is_whole = property->read == read_whole || property->read == read_count;
	switch (kind) {
	case TAKES_FLAG:
		return json_pack("{s:s}", "type", "boolean");
	case TAKES_NUMBER:
		return number_schema(property, is_whole ? "integer" : "number");
	case TAKES_NUMBERS:
		return numbers_schema(property, count_numbers(property));
	case TAKES_STRING:
		return json_pack("{s:s}", "type", "string");
	case TAKES_COLOR:
		return schema_reference("color");
	case TAKES_ARRAY:
		// Only its objects have to be of the table.
		return json_pack("{s:s, s:o*}", "type", "array", "items",
			property->table ? json_pack("{s:{s:s}, s:o}", "if", "type", "object", "then",
								  schema_of_table(definitions, property->table))
							: NULL);
	default:
		return property->table ? schema_of_table(definitions, property->table)
							   : json_pack("{s:s}", "type", "object");
	}
}

json_t *schema_alternatives(json_t *definitions, const struct property *property) {
	const unsigned takes = kinds_taken(property);
	for (size_t i = 0; !takes && !property->choices && i < LENGTH(forms); i++) {
		if (strcmp(forms[i].name, property->name) == 0) {
			return json_loads(forms[i].alternatives, 0, NULL);
		}
	}
	json_t *alternatives = json_array();
	for (unsigned kind = 1; kind <= takes; kind <<= 1) {
		if (takes & kind) {
			json_array_append_new(alternatives, kind_schema(definitions, property, kind));
		}
	}
	if (property->choices || property->read == read_size) {
		json_array_append_new(
			alternatives, choices_schema(property->choices ?: (const char *const[]){ "page", NULL }));
	}
	if (json_array_size(alternatives) == 0) {
		const bool is_number = property->size == sizeof(float) && property->min < property->max;
		json_array_append_new(alternatives, is_number ? number_schema(property, "number") : json_object());
	}
	return alternatives;
}

// NOLINTEND(misc-no-recursion)
