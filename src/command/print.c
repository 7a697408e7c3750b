// It knows no names, so that it also prints what a newer daemon adds.
#include "command/print.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "command/line.h"

enum { VALUE_COLUMN = 24, INDENT = 2, GAP = 2 };

void print_json(const json_t *value) {
	json_dumpf(value, stdout, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
	putchar('\n');
}

static void add_number(struct line *line, double number) {
	char text[32];
	bool is_small = fabs(number) < 1;
	snprintf(text, sizeof(text), "%.*g", is_small ? 3 : 15, is_small ? number : round(number * 1e3) / 1e3);
	line_add(line, text);
}

static void add_value(struct line *line, const json_t *value, bool is_nested);

static void add_members(struct line *line, const json_t *container) {
	for (size_t i = 0; i < json_array_size(container); i++) {
		line_add(line, i ? ", " : "");
		add_value(line, json_array_get(container, i), true);
	}
	const char *key, *separator = "";
	json_t *member;
	json_object_foreach((json_t *)container, key, member) {
		line_add(line, separator);
		line_add(line, key);
		line_add(line, "=");
		add_value(line, member, true);
		separator = " ";
	}
}

static void add_value(struct line *line, const json_t *value, bool is_nested) {
	if (json_is_number(value)) {
		add_number(line, json_number_value(value));
	} else if (json_is_string(value)) {
		line_add(line, json_string_value(value));
	} else if (json_is_boolean(value)) {
		line_add(line, json_is_true(value) ? "yes" : "no");
	} else if (json_is_null(value)) {
		line_add(line, "none");
	} else if (is_nested) {
		line_add(line, json_is_array(value) ? "[" : "{");
		add_members(line, value);
		line_add(line, json_is_array(value) ? "]" : "}");
	} else {
		add_members(line, value);
	}
}

void print_value(const json_t *value) {
	struct line line = { 0 };
	add_value(&line, value, false);
	line_flush(&line);
}

// With no row, it is the heading.
static void add_cell(struct line *line, const json_t *row, const char *key) {
	if (row) {
		add_value(line, json_object_get(row, key), false);
	} else {
		line_add(line, key);
	}
}

static int measure_cell(const json_t *row, const char *key) {
	struct line line = { .only_measures = true };
	add_cell(&line, row, key);
	return line.column;
}

// Returns the column at which each key of the rows starts.
static json_t *lay_out(const json_t *rows, int start) {
	json_t *columns = json_object();
	for (size_t i = 0; i < json_array_size(rows); i++) {
		json_object_update_missing(columns, json_array_get(rows, i));
	}
	for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at)) {
		const char *key = json_object_iter_key(at);
		int width = measure_cell(NULL, key);
		for (size_t i = 0; i < json_array_size(rows); i++) {
			int cell_width = measure_cell(json_array_get(rows, i), key);
			width = MAX(width, cell_width);
		}
		json_object_iter_set_new(columns, at, json_integer(start));
		start += width + GAP;
	}
	return columns;
}

static void print_row(const json_t *row, json_t *columns) {
	struct line line = { 0 };
	const char *key;
	json_t *start;
	json_object_foreach(columns, key, start) {
		line_pad(&line, (int)json_integer_value(start));
		add_cell(&line, row, key);
	}
	putchar('\n');
}

void print_table(const json_t *rows, int indent) {
	json_t *columns = lay_out(rows, indent);
	print_row(NULL, columns);
	for (size_t i = 0; i < json_array_size(rows); i++) {
		print_row(json_array_get(rows, i), columns);
	}
	json_decref(columns);
}

static void add_key(struct line *line, const char *key, bool as_words) {
	char *words = as_words ? strdup(key) : NULL;
	for (char *at = words; at && (at = strchr(at, '_'));) {
		*at = ' ';
	}
	line_add(line, words ?: key);
	free(words);
}

static void print_members(json_t *object, bool as_words, int indent) {
	const char *key;
	json_t *value;
	json_object_foreach(object, key, value) {
		struct line line = { 0 };
		line_pad(&line, indent);
		add_key(&line, key, as_words);
		bool is_table = json_is_object(json_array_get(value, 0));
		if (!is_table && !json_is_object(value)) {
			line_pad(&line, MAX(line.column + 1, VALUE_COLUMN));
			add_value(&line, value, false);
		}
		putchar('\n');
		if (is_table) {
			print_table(value, indent + INDENT);
		}
		print_members(value, as_words, indent + INDENT);
	}
}

void print_object(json_t *object, bool as_words) {
	print_members(object, as_words, 0);
}
