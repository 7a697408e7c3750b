// Builds the JSON of nodes.
#include <stdio.h>
#include <string.h>

#include "rasterd-decode/output.h"
#include "rasterd-decode/svg/import.h"

// Far past any display, and within what a scene accepts.
static const double largest_number = 1e30;

static double make_finite(double number) {
	return isnan(number) ? 0 : CLAMP(number, -largest_number, largest_number);
}

json_t *svg_number(double number) {
	return json_real(make_finite(number));
}

json_t *svg_numbers(const double *numbers, size_t count) {
	json_t *list = json_array();
	for (size_t i = 0; i < count; i++) {
		json_array_append_new(list, svg_number(numbers[i]));
	}
	return list;
}

json_t *svg_color(const float rgba[4]) {
	return SVG_NUMBERS(rgba[0], rgba[1], rgba[2], rgba[3]);
}

json_t *svg_rectangle(struct bounds box) {
	box = svg_has_area(box) ? box : (struct bounds){ 0 };
	return SVG_NUMBERS(box.left, box.top, svg_size(box).x, svg_size(box).y);
}

void svg_append_command(struct array *data, char command, const double *numbers, size_t count) {
	svg_append(data, &command, 1);
	for (size_t i = 0; i < count; i++) {
		char text[32];
		svg_append(data, text, snprintf(text, sizeof(text), " %.9g", make_finite(numbers[i])));
	}
}

json_t *svg_take_string(struct array *characters) {
	json_t *string = json_stringn_nocheck(characters->count ? characters->items : "", characters->count);
	array_finish(characters);
	return string;
}

json_t *svg_path_data(const struct path *path, struct matrix matrix) {
	static const struct {
		char command;
		size_t points;
	} verbs[] = { [PATH_MOVE] = { 'M', 1 },
		[PATH_LINE] = { 'L', 1 },
		[PATH_CUBIC] = { 'C', 3 },
		[PATH_CLOSE] = { 'Z', 0 } };
	struct array data = { 0 };
	const struct point *next = path->points.items;
	for (size_t i = 0; i < path->verbs.count; i++) {
		enum path_verb verb = ((const uint8_t *)path->verbs.items)[i];
		double numbers[6] = { 0 };
		for (size_t j = 0; j < verbs[verb].points; j++) {
			struct point point = matrix_apply(matrix, *next++);
			numbers[2 * j] = point.x;
			numbers[2 * j + 1] = point.y;
		}
		svg_append_command(&data, verbs[verb].command, numbers, 2 * verbs[verb].points);
	}
	return svg_take_string(&data);
}

bool svg_read_path(struct svg_document *document, const char *data, struct path *path, struct array *ends) {
	// Parsing and writing numbers is slow beside copying them.
	svg_spend(document, 2 * strlen(data));
	struct error error;
	bool is_valid = path_parse_segments(path, data, ends, &error);
	output_require(path->out_of_memory ? NULL : path);
	return is_valid;
}

bool svg_has_string(const json_t *object, const char *name, const char *value) {
	const char *actual = json_string_value(json_object_get(object, name));
	return actual && strcmp(actual, value) == 0;
}

void svg_set(json_t *object, const char *name, json_t *value) {
	json_object_set_new_nocheck(object, name, value);
}

json_t *svg_group(json_t *children) {
	return json_pack("{ss so}", "type", "group", "children", children);
}

json_t *svg_wrap(json_t *node) {
	return svg_group(json_pack("[o]", node));
}

struct matrix svg_transform_of(const json_t *object) {
	struct matrix m = MATRIX_IDENTITY;
	json_t *transform = json_object_get(object, "transform");
	if (transform) {
		json_unpack(transform, "[ffffff]", &m.a, &m.b, &m.c, &m.d, &m.e, &m.f);
	}
	return m;
}

bool svg_is_identity(struct matrix m) {
	return matrix_is_upright(m) && m.a == 1 && m.d == 1 && m.e == 0 && m.f == 0;
}

json_t *svg_transform(json_t *object, struct matrix matrix) {
	if (!svg_is_identity(matrix)) {
		struct matrix m = matrix_multiply(matrix, svg_transform_of(object));
		svg_set(object, "transform", SVG_NUMBERS(m.a, m.b, m.c, m.d, m.e, m.f));
	}
	return object;
}

json_t *svg_add_effect(json_t *node, const char *name, json_t *value) {
	// A node's clip and mask come before its blur and shadow, and SVG's come after.
	bool is_taken = json_object_get(node, name) || json_object_get(node, "transform") ||
		json_object_get(node, "blur") || json_object_get(node, "shadow");
	node = is_taken ? svg_wrap(node) : node;
	svg_set(node, name, value);
	return node;
}

json_t *svg_define(struct svg_import *import, json_t *node) {
	char id[32];
	do {
		snprintf(id, sizeof(id), "#%zu", ++import->id_count);
	} while (json_object_get(import->document.ids, id));
	svg_set(node, "id", json_string(id));
	json_array_append_new(import->definitions, node);
	return json_string(id);
}
