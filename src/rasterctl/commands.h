// Each command gets options that have been checked, and leaves the reporting of a failure to main().
#pragma once

#include "rasterctl/options.h"

typedef bool command_runner(const struct options *options, struct error *error);

// With no daemon
command_runner command_render, command_bench, command_check, command_schema;
// With one
command_runner command_show, command_screenshot, command_events, command_stream, command_input;
// With or without
command_runner command_doctor, command_forget;
// Those that are one call
command_runner command_call, command_set, command_add, command_remove, command_move, command_get,
	command_tree, command_layers, command_layer, command_clear, command_measure, command_pick, command_wait,
	command_outputs, command_blank, command_wake, command_backlight, command_info, command_stats;
