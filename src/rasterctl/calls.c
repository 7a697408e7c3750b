// The commands that are one call of a method.
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "command/print.h"
#include "command/remote.h"
#include "rasterctl/arguments.h"
#include "rasterctl/commands.h"
#include "rasterctl/metrics.h"

typedef void printer(json_t *result);

// Takes over `params`. If they are NULL, `error` says why.
static bool run(
	const struct options *options, const char *method, json_t *params, printer *print, struct error *error) {
	json_t *result = params ? remote_call(options, method, params, error) : NULL;
	if (!result) {
		return false;
	}
	if (options->given & OPTION_JSON) {
		print_json(result);
	} else {
		print(result);
	}
	const char *reason = json_string_value(json_object_get(result, "reason"));
	bool ok = !reason || error_set(error, "the daemon cannot show it: %s", reason);
	json_decref(result);
	return ok;
}

// Params with the first word, if there is one, under `key`, and the other words as members.
static json_t *name_first(const struct options *options, const char *key, struct error *error) {
	error_set(error, "an argument is not UTF-8");
	return arguments_add(
		options->file ? json_pack("{s:s}", key, options->file) : json_object(), options, 1, error);
}

static void print_warnings(json_t *result) {
	scene_file_log_warnings(
		&(struct scene_file){ .path = "the daemon" }, json_object_get(result, "warnings"));
}

static void print_members(json_t *result) {
	print_object(result, false);
}

static void print_figures(json_t *result) {
	print_object(result, true);
}

// Of a result that has one member.
static void print_list(json_t *result) {
	const json_t *rows = json_object_iter_value(json_object_iter(result));
	if (json_array_size(rows)) {
		print_table(rows, 0);
	}
}

static void print_node(json_t *result) {
	json_t *node = json_object_get(result, "node");
	json_object_del(node, "children");
	print_members(node);
	json_object_del(result, "node");
	print_members(result);
}

static void list_nodes(json_t *rows, const json_t *node, int depth) {
	const char *type = json_string_value(json_object_get(node, "type")) ?: "page";
	const json_t *detail = json_object_get(node, "text") ?: json_object_get(node, "src") ?: json_object_get(node, "mesh");
	json_array_append_new(rows,
		json_pack("{s:o, s:s, s:O*}", "type", json_sprintf("%*s%s", 2 * depth, "", type), "id",
			json_string_value(json_object_get(node, "id")) ?: "", "content", detail));
	const json_t *children = json_object_get(node, "children");
	for (size_t i = 0; i < json_array_size(children); i++) {
		list_nodes(rows, json_array_get(children, i), depth + 1);
	}
}

static void print_tree(json_t *result) {
	json_t *rows = json_array();
	list_nodes(rows, json_object_get(result, "node"), 0);
	print_table(rows, 0);
	json_decref(rows);
}

bool command_call(const struct options *options, struct error *error) {
	const char *word = options->word_count > 1 ? options->words[1] : "";
	bool has_json = word[strspn(word, " \t\r\n")] == '{' || strcmp(word, "-") == 0;
	json_t *params = has_json ? argument_json(word, error) : json_object();
	if (params && !json_is_object(params)) {
		json_decref(params);
		return error_set(error, "the params must be a JSON object");
	}
	return run(
		options, options->file, arguments_add(params, options, 1 + has_json, error), print_members, error);
}

bool command_set(const struct options *options, struct error *error) {
	error_set(error, "the id is not UTF-8");
	json_t *properties = arguments_add(json_object(), options, 1, error);
	return run(options, "node.update", json_pack("{s:{s:o}}", "nodes", options->file, properties),
		print_warnings, error);
}

bool command_add(const struct options *options, struct error *error) {
	json_t *nodes = argument_json(options->file, error);
	json_t *params = json_pack("{s:o}", json_is_array(nodes) ? "nodes" : "node", nodes);
	return run(options, "node.add", arguments_add(params, options, 1, error), print_warnings, error);
}

bool command_remove(const struct options *options, struct error *error) {
	json_t *ids = json_array();
	for (int i = 0; i < options->word_count; i++) {
		if (json_array_append_new(ids, json_string(options->words[i])) < 0) {
			json_decref(ids);
			return error_set(error, "\"%s\" is not UTF-8", options->words[i]);
		}
	}
	error_set(error, "out of memory");
	return run(options, "node.remove", json_pack("{s:o}", "ids", ids), print_warnings, error);
}

bool command_move(const struct options *options, struct error *error) {
	return run(options, "node.move", name_first(options, "id", error), print_warnings, error);
}

bool command_get(const struct options *options, struct error *error) {
	json_t *params = name_first(options, "id", error);
	if (!(options->given & OPTION_JSON) && !json_object_get(params, "children")) {
		json_object_set_new(params, "children", json_false()); // they would not be printed
	}
	return run(options, "node.get", params, print_node, error);
}

bool command_tree(const struct options *options, struct error *error) {
	return run(options, "node.get", name_first(options, "id", error), print_tree, error);
}

bool command_layers(const struct options *options, struct error *error) {
	return run(options, "layer.list", name_first(options, NULL, error), print_list, error);
}

bool command_layer(const struct options *options, struct error *error) {
	return run(options, "layer.set", name_first(options, "layer", error), print_warnings, error);
}

bool command_clear(const struct options *options, struct error *error) {
	return run(options, "layer.remove", name_first(options, NULL, error), print_warnings, error);
}

bool command_measure(const struct options *options, struct error *error) {
	return run(options, "text.measure", name_first(options, "text", error), print_members, error);
}

bool command_pick(const struct options *options, struct error *error) {
	double point[2];
	if (options->word_count > 1 || !parse_point(options->file, point)) {
		return error_set(error, "pick takes one point, such as 640,360");
	}
	error_set(error, "out of memory");
	return run(options, "pick", json_pack("{s:f, s:f}", "x", point[0], "y", point[1]), print_members, error);
}

bool command_wait(const struct options *options, struct error *error) {
	return run(options, "wait", name_first(options, NULL, error), print_members, error);
}

bool command_outputs(const struct options *options, struct error *error) {
	return run(options, "output.list", name_first(options, NULL, error), print_list, error);
}

bool command_blank(const struct options *options, struct error *error) {
	if (options->word_count > 1) {
		return error_set(error, "blank takes one way: power or black");
	}
	return run(options, "output.blank", name_first(options, "by", error), print_warnings, error);
}

bool command_wake(const struct options *options, struct error *error) {
	return run(options, "output.wake", name_first(options, NULL, error), print_warnings, error);
}

bool command_backlight(const struct options *options, struct error *error) {
	char *end;
	const json_int_t percent = strtol(options->file, &end, 10);
	if (end == options->file || end[*end == '%'] != '\0' || options->word_count > 2) {
		return error_set(error, "backlight takes a percentage, such as 40, and perhaps an output");
	}
	const char *output = options->word_count > 1 ? options->words[1] : NULL;
	error_set(error, "an argument is not UTF-8");
	json_t *params = json_pack("{s:I, s:s*}", "brightness", percent, "output", output);
	return run(options, "output.backlight", params, print_warnings, error);
}

bool command_info(const struct options *options, struct error *error) {
	return run(options, "info", name_first(options, NULL, error), print_figures, error);
}

bool command_stats(const struct options *options, struct error *error) {
	printer *print = options->given & OPTION_PROMETHEUS ? metrics_print : print_figures;
	return run(options, "stats", name_first(options, NULL, error), print, error);
}
