// rasterctl is two programs with one command line. The first loads no large library, so that it starts
// quickly, and has rasterctl-local take its place for the commands that need one.
#pragma once

#include "command/options.h"

// It gets options that have been checked, and leaves the reporting of a failure to command_main().
typedef bool command_runner(const struct options *options, struct error *error);

// A table of these ends in one with no name, which gets every other command.
struct command_route {
	const char *name;
	command_runner *run;
};

// Returns the exit status.
int command_main(int argc, char **argv, const struct command_route *routes);
