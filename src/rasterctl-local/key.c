#include <ctype.h>
#include <libevdev/libevdev.h>
#include <string.h>

#include "base/util.h"
#include "command/remote.h"
#include "rasterctl-local/commands.h"

// The kernel's name, in any case and with or without KEY_. Returns -1 if there is none.
static int find_key(const char *word, size_t length) {
	static const char *const patterns[] = { "%.*s", "KEY_%.*s", "KEY_LEFT%.*s" };
	int code = -1;
	for (size_t i = 0; i < LENGTH(patterns) && code < 0 && length > 0; i++) {
		char name[64];
		snprintf(name, sizeof(name), patterns[i], (int)length, word);
		for (char *letter = name; *letter; letter++) {
			*letter = (char)toupper((unsigned char)*letter);
		}
		code = libevdev_event_code_from_name(EV_KEY, name);
	}
	return code;
}

// Keys that are joined by + go down in turn, and come up the other way.
static bool add_chord(json_t *events, const char *chord, struct error *error) {
	size_t middle = json_array_size(events);
	for (const char *key = chord;; key++) {
		const size_t length = strcspn(key, "+");
		const int code = find_key(key, length);
		if (code < 0) {
			return error_set(
				error, "no key \"%.*s\"; names are as in enter, ctrl+a or BTN_SOUTH", (int)length, key);
		}
		json_array_insert_new(
			events, middle, json_pack("{s:s, s:s, s:i}", "type", "key", "action", "up", "code", code));
		json_array_insert_new(
			events, middle++, json_pack("{s:s, s:s, s:i}", "type", "key", "action", "down", "code", code));
		key += length;
		if (!*key) {
			return true;
		}
	}
}

static bool press_keys(struct rasterd *daemon, const struct options *options, struct error *error) {
	json_t *events = json_array();
	for (int i = 0; i < options->word_count; i++) {
		if (!add_chord(events, options->words[i], error)) {
			json_decref(events);
			return false;
		}
	}
	return remote_tell(daemon, "input.inject", json_pack("{s:o}", "events", events), error);
}

bool command_key(const struct options *options, struct error *error) {
	struct rasterd *daemon = remote_connect(options, error);
	bool ok = daemon && press_keys(daemon, options, error);
	rasterd_disconnect(daemon);
	return ok;
}
