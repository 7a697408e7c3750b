#include "rasterd/config/config.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "rasterd/config/file.h"
#include "rasterd/config/keys.h"

struct config {
	struct options *options;
	const char *path;
	const char *section; // as the keys name it
	struct output_options *output; // that the section is about, if any
	uint64_t *seen; // one of the sets below
	uint64_t seen_globally, seen_for_output[OPTIONS_MAX_OUTPUTS]; // a bit for each key
	int keyboard_line;
};

static bool enter_output(struct config *config, const char *name, int length, struct error *error) {
	struct options *options = config->options;
	struct output_options added = options->any_output;
	if (snprintf(added.display.name, DISPLAY_NAME_SIZE, "%.*s", length, name) >= DISPLAY_NAME_SIZE) {
		return error_set(error, "an output's name has at most %d bytes", DISPLAY_NAME_SIZE - 1);
	}
	const struct output_options *known = options_output(options, added.display.name);
	size_t index = known == &options->any_output ? options->output_count : (size_t)(known - options->outputs);
	if (index == OPTIONS_MAX_OUTPUTS) {
		return error_set(error, "at most %d outputs may have a section", OPTIONS_MAX_OUTPUTS);
	}
	if (index == options->output_count) {
		added.touch.output = options_own(options, strdup(added.display.name));
		options->outputs[options->output_count++] = added;
	}
	config->output = &options->outputs[index];
	config->seen = &config->seen_for_output[index];
	return config->output->touch.output || error_set(error, "out of memory");
}

// A name may also be written as in [output:NAME] or [output "NAME"].
static bool enter_section(struct config *config, const char *heading, struct error *error) {
	static const char gaps[] = " \t:\"";
	heading += strspn(heading, gaps);
	size_t length = strcspn(heading, gaps);
	const char *name = heading + length + strspn(heading + length, gaps);
	config->section = "";
	for (const struct config_key *key = config_keys; key->name; key++) {
		if (strlen(key->section) == length && strncasecmp(key->section, heading, length) == 0) {
			config->section = key->section;
		}
	}
	config->seen = &config->seen_globally;
	config->output = strcmp(config->section, "output") == 0 ? &config->options->any_output : NULL;
	if (!*name || !*config->section) {
		return true;
	}
	if (!config->output) {
		return error_set(error, "only an [output] section takes a name");
	}
	length = strcspn(name, " \t\",");
	return name[length + strspn(name + length, gaps)]
		? error_set(error, "a section is for one output, such as [output HDMI-A-1]")
		: enter_output(config, name, (int)length, error);
}

static const struct config_key *find_key(const struct config *config, const char *name, struct error *error) {
	for (const struct config_key *key = config_keys; key->name; key++) {
		bool lacks_name = (key->flags & CONFIG_UNIQUE) && config->output == &config->options->any_output;
		if (strcmp(key->section, config->section) == 0 && strcasecmp(key->name, name) == 0 && !lacks_name) {
			return key;
		}
	}
	const struct config_key *elsewhere = config_key_find(name);
	if (elsewhere) {
		error_set(error, "belongs under [%s%s]", elsewhere->section,
			config_key_is_for_output(elsewhere) ? " NAME" : "");
	} else {
		error_set(error, "unknown key");
	}
	return NULL;
}

// Finds one that sets the same thing, as mode and modeline do.
static const struct config_key *find_seen(uint64_t seen, const struct config_key *key) {
	for (const struct config_key *other = config_keys; other->name; other++) {
		if ((seen >> (other - config_keys) & 1) && other->offset == key->offset &&
			strcmp(other->section, key->section) == 0) {
			return other;
		}
	}
	return NULL;
}

static void hand_down(struct config *config, const struct config_key *key) {
	for (size_t i = 0; i < config->options->output_count; i++) {
		if (!find_seen(config->seen_for_output[i], key)) {
			config_key_copy(key, &config->options->outputs[i], config->output);
		}
	}
}

static bool set_key(struct config *config, const char *name, const char *text, struct error *error) {
	const struct config_key *key = find_key(config, name, error);
	if (!key) {
		return false;
	}
	const struct config_key *earlier = find_seen(*config->seen, key);
	if (earlier) {
		return earlier == key ? error_set(error, "already set")
							  : error_set(error, "give this or %s, not both", earlier->name);
	}
	struct config_value value = { text, config->options, config->path, error };
	if (!config_key_set(key, config->output ?: (void *)config->options, &value)) {
		return false;
	}
	*config->seen |= UINT64_C(1) << (key - config_keys);
	if (config->output == &config->options->any_output) {
		hand_down(config, key);
	}
	return true;
}

static bool handle_entry(void *context, const struct config_entry *entry, struct error *error) {
	struct config *config = context;
	if (!entry->value) {
		return enter_section(config, entry->section, error);
	}
	if (!config->keyboard_line && strcasestr(entry->name, "keyboard_")) {
		config->keyboard_line = entry->line;
	}
	return set_key(config, entry->name, entry->value, error) ||
		error_set(error, "%s: %s", entry->name, error->message);
}

// Its keys make sense only together.
static bool check_keyboard(const struct config *config, struct error *error) {
	struct keyboard keyboard = { 0 };
	bool ok = keyboard_configure(&keyboard, config->options->input.keyboard, error) ||
		error_set(error, "%s:%d: %s", config->path, config->keyboard_line, error->message);
	keyboard_finish(&keyboard);
	if (!ok) {
		config->options->input.keyboard = (struct keyboard_layout){ 0 };
	}
	return ok;
}

bool config_read(struct options *options, const char *path, struct error *error) {
	struct config config = { .options = options, .path = path, .section = "" };
	config.seen = &config.seen_globally;
	const bool ok = config_file_read(path, handle_entry, &config, error);
	struct error later;
	return (!config.keyboard_line || check_keyboard(&config, ok ? error : &later)) && ok;
}

static bool keep_key(const struct config_key *key, void *fresh, const void *running) {
	bool differs = config_key_differs(key, fresh, running);
	config_key_copy(key, fresh, running);
	return differs;
}

static bool keep_key_everywhere(
	const struct config_key *key, struct options *fresh, const struct options *running) {
	if (!config_key_is_for_output(key)) {
		return keep_key(key, fresh, running);
	}
	bool differs = false;
	for (struct output_options *output = fresh->outputs; output < fresh->outputs + fresh->output_count;
		 output++) {
		differs |= keep_key(key, output, options_output(running, output->display.name));
	}
	return differs;
}

bool config_keep_fixed(struct options *fresh, const struct options *running, struct error *notice) {
	struct error names = { "" };
	for (const struct config_key *key = config_keys; key->name; key++) {
		if ((key->flags & CONFIG_RESTART) && keep_key_everywhere(key, fresh, running)) {
			error_set(&names, "%s%s%s", names.message, *names.message ? ", " : "", key->name);
		}
	}
	error_set(notice, "%s: a restart is needed to change %s", fresh->config, names.message);
	return *names.message;
}
