// The kinds of value that a setting can have.
#pragma once

#include "rasterd/config/options.h"

struct config_value {
	const char *text;
	struct options *options; // owns what is made of it
	const char *file; // that a path is relative to
	struct error *error;
};

// Each names the type of its field.
typedef bool config_parser(const struct config_value *value, void *field);

config_parser config_parse_text, config_parse_path; // char *
config_parser config_parse_clients, config_parse_mebibytes, config_parse_seconds, config_parse_percent; // int
config_parser config_parse_negation; // bool
config_parser config_parse_kinds; // unsigned: those that are not listed
config_parser config_parse_mode, config_parse_modeline; // struct display_mode
config_parser config_parse_position; // struct options_position
config_parser config_parse_headless; // struct displays_config, from headless_width on
config_parser config_parse_card; // as in struct displays_config
config_parser config_parse_backlight; // as in struct display_settings
config_parser config_parse_calibration; // struct touch_settings, from is_calibrated on

// Lists end with a word of NULL.
struct config_choice {
	const char *word;
	int number;
};

bool config_parse_choice(const struct config_value *value, const struct config_choice *choices, int *field);

// Returns `path` as seen from the folder that holds `file`. The caller frees it; NULL when out of memory.
char *path_beside(const char *file, const char *path);
