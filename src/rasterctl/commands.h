#pragma once

#include "command/command.h"

command_runner command_show, command_events, command_stream, command_input;
// Those that are one call
command_runner command_call, command_set, command_add, command_remove, command_move, command_get,
	command_tree, command_layers, command_layer, command_clear, command_measure, command_pick, command_wait,
	command_outputs, command_blank, command_wake, command_backlight, command_info, command_stats;
