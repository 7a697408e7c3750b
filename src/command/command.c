#include "command/command.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/version.h"
#include "command/usage.h"

enum { EXIT_USAGE = 2 };

static command_runner *find_runner(const struct command_route *route, const char *name) {
	while (route->name && strcmp(route->name, name) != 0) {
		route++;
	}
	return route->run;
}

static int run(const struct options *options, const struct command_route *routes, struct error *error) {
	if (options->given & OPTION_HELP) {
		usage_print(options->command);
	} else if (options->given & OPTION_VERSION) {
		puts("rasterctl " RASTERD_VERSION);
	} else if (!usage_check(options, error)) {
		return EXIT_USAGE;
	} else if (!find_runner(routes, options->command)(options, error)) {
		return EXIT_FAILURE;
	}
	if (fflush(stdout) != 0 || ferror(stdout)) {
		error_set(error, "cannot write to standard output: %m");
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}

int command_main(int argc, char **argv, const struct command_route *routes) {
	signal(SIGXFSZ, SIG_IGN); // a file that grows too large is an error like a full disk
	struct error error;
	struct options options;
	int status = options_init(&options, argc, argv, &error) ? run(&options, routes, &error) : EXIT_USAGE;
	if (status != EXIT_SUCCESS) {
		log_error("%s", error.message);
	}
	options_finish(&options);
	return status;
}
