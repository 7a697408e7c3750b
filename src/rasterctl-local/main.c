// The commands that need the large libraries. rasterctl runs this with its own arguments.
#include <stddef.h>

#include "rasterctl-local/commands.h"

static bool refuse(const struct options *options, struct error *error) {
	return error_set(error, "%s is run by rasterctl itself", options->command);
}

static bool show(const struct options *options, struct error *error) {
	return options->given & OPTION_PERSIST ? command_persist(options, error) : refuse(options, error);
}

static const struct command_route routes[] = {
	{ "show", show },
	{ "forget", command_forget },
	{ "screenshot", command_screenshot },
	{ "key", command_key },
	{ "doctor", command_doctor },
	{ "check", command_check },
	{ "schema", command_schema },
	{ "render", command_render },
	{ "bench", command_bench },
	{ NULL, refuse },
};

int main(int argc, char **argv) {
	return command_main(argc, argv, routes);
}
