// It knows no names, so that it also prints what a newer daemon adds.
#include "rasterctl/print.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

enum { VALUE_COLUMN = 24, INDENT = 2, GAP = 2 };

void print_json(const json_t *value) {
	json_dumpf(value, stdout, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
	putchar('\n');
}

static void write_text(GString *out, const char *text) {
	for (; *text; text = g_utf8_next_char(text)) {
		gunichar letter = g_utf8_get_char(text);
		if (letter == '\n' || letter == '\t') {
			g_string_append(out, letter == '\n' ? "\\n" : "\\t");
		} else if (g_unichar_iscntrl(letter)) {
			g_string_append_printf(out, "\\u%04x", letter);
		} else {
			g_string_append_unichar(out, letter);
		}
	}
}

static void write_value(GString *out, const json_t *value, bool is_nested);

static void write_members(GString *out, const json_t *container) {
	for (size_t i = 0; i < json_array_size(container); i++) {
		g_string_append(out, i ? ", " : "");
		write_value(out, json_array_get(container, i), true);
	}
	const char *key, *separator = "";
	json_t *member;
	json_object_foreach((json_t *)container, key, member) {
		g_string_append(out, separator);
		write_text(out, key);
		g_string_append_c(out, '=');
		write_value(out, member, true);
		separator = " ";
	}
}

static void write_value(GString *out, const json_t *value, bool is_nested) {
	if (json_is_number(value)) {
		double number = json_number_value(value);
		bool is_small = fabs(number) < 1;
		g_string_append_printf(out, "%.*g", is_small ? 3 : 15, is_small ? number : round(number * 1e3) / 1e3);
	} else if (json_is_string(value)) {
		write_text(out, json_string_value(value));
	} else if (json_is_boolean(value)) {
		g_string_append(out, json_is_true(value) ? "yes" : "no");
	} else if (json_is_array(value) || json_is_object(value)) {
		const char *brackets = json_is_array(value) ? "[]" : "{}";
		g_string_append_len(out, brackets, is_nested);
		write_members(out, value);
		g_string_append_len(out, brackets + 1, is_nested);
	} else if (value) {
		g_string_append(out, "none");
	}
}

static int measure(const char *text) {
	int columns = 0;
	for (; *text; text = g_utf8_next_char(text)) {
		gunichar letter = g_utf8_get_char(text);
		columns += g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
	}
	return columns;
}

static void print_line(GString *line) {
	puts(g_strchomp(line->str));
	g_string_free(line, true);
}

static void pad(GString *line, int column) {
	g_string_append_printf(line, "%*s", MAX(column - measure(line->str), 0), "");
}

void print_value(const json_t *value) {
	GString *text = g_string_new("");
	write_value(text, value, false);
	fputs(text->str, stdout);
	g_string_free(text, true);
}

// The lines are built a column at a time. The first is the heading.
void print_table(const json_t *rows, int indent) {
	size_t count = json_array_size(rows);
	json_t *columns = json_object();
	for (size_t i = 0; i < count; i++) {
		json_object_update_missing(columns, json_array_get(rows, i));
	}
	GString **lines = g_new(GString *, count + 1);
	for (size_t i = 0; i <= count; i++) {
		lines[i] = g_string_new("");
	}
	const char *key;
	json_t *unused;
	json_object_foreach(columns, key, unused) {
		int start = indent;
		for (size_t i = 0; i <= count; i++) {
			pad(lines[i], start);
			if (i) {
				write_value(lines[i], json_object_get(json_array_get(rows, i - 1), key), false);
			} else {
				write_text(lines[i], key);
			}
			indent = MAX(indent, measure(lines[i]->str) + GAP);
		}
	}
	for (size_t i = 0; i <= count; i++) {
		print_line(lines[i]);
	}
	g_free(lines);
	json_decref(columns);
}

static void print_members(json_t *object, bool as_words, int indent) {
	const char *key;
	json_t *value;
	json_object_foreach(object, key, value) {
		GString *line = g_string_new("");
		pad(line, indent);
		write_text(line, key);
		g_strdelimit(line->str, as_words ? "_" : "", ' ');
		bool is_table = json_is_object(json_array_get(value, 0));
		if (!is_table && !json_is_object(value)) {
			pad(g_string_append_c(line, ' '), VALUE_COLUMN);
			write_value(line, value, false);
		}
		print_line(line);
		if (is_table) {
			print_table(value, indent + INDENT);
		}
		print_members(value, as_words, indent + INDENT);
	}
}

void print_object(json_t *object, bool as_words) {
	print_members(object, as_words, 0);
}
