#pragma once

#include "command/command.h"

// These draw, load scenes or probe the machine.
command_runner command_render, command_bench, command_check, command_schema, command_doctor;
// These talk to the daemon, but need libpng, libevdev's names or GLib's checksums.
command_runner command_screenshot, command_key, command_persist, command_forget;
