#include <stdio.h>
#include <string.h>

#include "command/print.h"
#include "command/remote.h"
#include "rasterctl/arguments.h"
#include "rasterctl/commands.h"

// Frames would drown the rest.
static void name_all_but_frame(struct rasterd *daemon, json_t *names) {
	json_t *info = remote_send(daemon, "info", json_object(), &(struct rasterd_error){ 0 });
	const json_t *all = json_object_get(info, "events");
	for (size_t i = 0; i < json_array_size(all); i++) {
		json_t *name = json_array_get(all, i);
		if (strcmp(json_string_value(name) ?: "", "frame") != 0) {
			json_array_append(names, name);
		}
	}
	json_decref(info);
}

static bool subscribe(struct rasterd *daemon, const struct options *options, struct error *error) {
	error_set(error, "out of memory");
	json_t *params = json_pack("{s:[]}", "events");
	for (int i = 0; i < options->word_count; i++) {
		if (strchr(options->words[i], '=')) {
			params = argument_add(params, options->words[i], error);
		} else {
			json_array_append_new(
				json_object_get(params, "events"), json_string(options->words[i]) ?: json_null());
		}
	}
	if (!params) {
		return false;
	}
	json_t *names = json_object_get(params, "events");
	if (json_array_size(names) == 0) {
		name_all_but_frame(daemon, names);
	}
	return remote_tell(daemon, "subscribe", params, error);
}

static void print_event(const struct options *options, const char *name, const char *text) {
	json_t *params = json_loads(text, 0, NULL);
	json_t *event = json_pack("{s:s}", "event", name);
	if (options->given & OPTION_JSON) {
		json_object_update_missing(event, params);
		print_json(event);
	} else {
		print_value(json_object_get(event, "event"));
		fputs(json_object_size(params) ? "  " : "", stdout);
		print_value(params);
		putchar('\n');
	}
	json_decref(event);
	json_decref(params);
}

bool command_events(const struct options *options, struct error *error) {
	struct rasterd *daemon = remote_connect(options, error);
	bool ok = daemon && subscribe(daemon, options, error);
	for (int left = options->count; ok && (left || !options->count) && fflush(stdout) == 0;) {
		struct rasterd_message message;
		if (rasterd_receive(daemon, &message, -1, NULL) < 0) {
			remote_reconnect(daemon);
			ok = subscribe(daemon, options, error);
			print_event(options, "restart", "{}");
		} else if (message.event) {
			print_event(options, message.event, message.json);
			left -= left > 0;
		}
	}
	rasterd_disconnect(daemon);
	return ok;
}
