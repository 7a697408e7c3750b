#include "rasterd/config/keys.h"

#include <string.h>

#include "base/util.h"

#define SPAN(type, first, last) \
	offsetof(type, first), offsetof(type, last) + sizeof(((type *)0)->last) - offsetof(type, first)
#define GLOBAL(member) SPAN(struct options, member, member)
#define OUTPUT(member) SPAN(struct output_options, member, member)

static const struct config_choice blankings[] = { { "power", OPTIONS_BLANK_POWER },
	{ "black", OPTIONS_BLANK_BLACK }, { 0 } };
static const struct config_choice uses[] = { { "auto", DISPLAY_IF_CONNECTED }, { "force", DISPLAY_FORCED_ON },
	{ "off", DISPLAY_OFF }, { 0 } };
static const struct config_choice formats[] = { { "auto", DISPLAY_ANY_FORMAT },
	{ "xrgb8888", DISPLAY_XRGB8888 }, { "rgb565", DISPLAY_RGB565 }, { 0 } };
static const struct config_choice rotations[] = { { "auto", OPTIONS_ROTATION_AUTO }, { "0", 0 }, { "90", 90 },
	{ "180", 180 }, { "270", 270 }, { 0 } };

const struct config_key config_keys[] = {
	{ "daemon", "socket", GLOBAL(socket), config_parse_path, .flags = CONFIG_RESTART },
	{ "daemon", "scene", GLOBAL(scene), config_parse_path, .flags = CONFIG_RESTART },
	{ "daemon", "assets", GLOBAL(assets), config_parse_path, .flags = CONFIG_RESTART },
	{ "daemon", "state", GLOBAL(state), config_parse_path, .flags = CONFIG_RESTART },
	{ "daemon", "max_clients", GLOBAL(max_clients), config_parse_clients, .flags = CONFIG_RESTART },
	{ "daemon", "max_memory", GLOBAL(max_memory_mib), .parse = config_parse_mebibytes },

	{ "display", "headless", SPAN(struct options, displays.headless_width, displays.headless_height),
		config_parse_headless, .flags = CONFIG_RESTART },
	{ "display", "card", GLOBAL(displays.card), .parse = config_parse_card },
	{ "display", "blank_after", GLOBAL(blank_after), .parse = config_parse_seconds },
	{ "display", "blanking", GLOBAL(blanking), .choices = blankings },

	{ "input", "devices", GLOBAL(input.refused_kinds), .parse = config_parse_kinds },
	{ "input", "keyboard_layout", GLOBAL(input.keyboard.layout), .parse = config_parse_text },
	{ "input", "keyboard_variant", GLOBAL(input.keyboard.variant), .parse = config_parse_text },
	{ "input", "keyboard_options", GLOBAL(input.keyboard.options), .parse = config_parse_text },
	{ "input", "cursor", GLOBAL(hides_cursor), .parse = config_parse_negation },

	{ "output", "enable", OUTPUT(display.use), .choices = uses },
	{ "output", "mode", OUTPUT(display.mode), .parse = config_parse_mode },
	{ "output", "modeline", OUTPUT(display.mode), .parse = config_parse_modeline },
	{ "output", "format", OUTPUT(display.format), .choices = formats },
	{ "output", "rotation", OUTPUT(rotation), .choices = rotations },
	{ "output", "position", OUTPUT(position), config_parse_position, .flags = CONFIG_UNIQUE },
	{ "output", "scene", OUTPUT(scene), config_parse_path, .flags = CONFIG_RESTART | CONFIG_UNIQUE },
	{ "output", "touch", OUTPUT(touch.device), config_parse_text, .flags = CONFIG_UNIQUE },
	{ "output", "calibration", SPAN(struct output_options, touch.is_calibrated, touch.calibration),
		.parse = config_parse_calibration },
	{ "output", "backlight", OUTPUT(display.backlight), .parse = config_parse_backlight },
	{ "output", "brightness", OUTPUT(brightness), .parse = config_parse_percent },
	{ 0 },
};
_Static_assert(LENGTH(config_keys) <= CONFIG_MAX_KEYS, "too many keys");

const struct config_key *config_key_find(const char *name) {
	const struct config_key *key = config_keys;
	while (key->name && strcasecmp(key->name, name) != 0) {
		key++;
	}
	return key->name ? key : NULL;
}

bool config_key_is_for_output(const struct config_key *key) {
	return strcmp(key->section, "output") == 0;
}

bool config_key_set(const struct config_key *key, void *owner, const struct config_value *value) {
	void *field = (char *)owner + key->offset;
	struct options before; // the largest owner
	config_key_copy(key, &before, owner);
	if (key->choices ? config_parse_choice(value, key->choices, field) : key->parse(value, field)) {
		return true;
	}
	config_key_copy(key, owner, &before);
	return false;
}

void config_key_copy(const struct config_key *key, void *owner, const void *from) {
	memcpy((char *)owner + key->offset, (const char *)from + key->offset, key->size);
}

bool config_key_differs(const struct config_key *key, const void *owner, const void *other) {
	const void *field = (const char *)owner + key->offset;
	const void *other_field = (const char *)other + key->offset;
	if (key->parse == config_parse_path || key->parse == config_parse_text) {
		return strcmp(*(char *const *)field ?: "", *(char *const *)other_field ?: "") != 0;
	}
	return memcmp(field, other_field, key->size) != 0;
}
