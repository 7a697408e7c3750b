#include <jansson.h>
#include <rasterd.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"
#include "rasterctl/commands.h"

enum { VALUE_COLUMN = 24, INDENT = 2 };

static void print_value(const json_t *value) {
	if (json_is_real(value)) {
		printf("%.2f", json_real_value(value));
	} else if (json_is_string(value)) {
		fputs(json_string_value(value), stdout);
	} else if (json_is_boolean(value)) {
		fputs(json_is_true(value) ? "yes" : "no", stdout);
	} else if (json_is_null(value)) {
		fputs("none", stdout);
	} else {
		json_dumpf(value, stdout, JSON_ENCODE_ANY);
	}
}

// It knows no names, so that it also prints what a newer daemon adds.
static void print_object(json_t *object, int indent) {
	const char *key;
	json_t *value;
	json_object_foreach(object, key, value) {
		int column = printf("%*s", indent, "");
		for (const char *letter = key; *letter; letter++, column++) {
			putchar(*letter == '_' ? ' ' : *letter);
		}
		if (json_is_object(value)) {
			putchar('\n');
			print_object(value, indent + INDENT);
		} else {
			printf("%*s", MAX(1, VALUE_COLUMN - column), "");
			print_value(value);
			putchar('\n');
		}
	}
}

static bool print_for_people(const char *text, struct error *error) {
	json_error_t failure;
	json_t *stats = json_loads(text, 0, &failure);
	if (!stats) {
		return error_set(error, "cannot read the daemon's reply: %s", failure.text);
	}
	print_object(stats, 0);
	json_decref(stats);
	return true;
}

bool command_stats(const struct options *options, struct error *error) {
	struct rasterd_error failure;
	char *text;
	struct rasterd *daemon = rasterd_connect(options->socket, &failure);
	bool ok = daemon && rasterd_call(daemon, "stats", NULL, &text, &failure);
	rasterd_disconnect(daemon);
	if (!ok) {
		return error_set(error, "%s", failure.message);
	}
	if (options->given & OPTION_JSON) {
		puts(text);
	} else {
		ok = print_for_people(text, error);
	}
	free(text);
	return ok;
}
