// The commands that need only libc and jansson. Scripts call them in loops, so link nothing more.
#include <unistd.h>

#include "base/program.h"
#include "rasterctl/commands.h"

// Returns only on failure. The name in argv[0] stays, so messages still come from rasterctl.
static bool hand_over(const struct options *options, struct error *error) {
	char path[PATH_MAX];
	if (!program_locate("rasterctl-local", path, error)) {
		return false;
	}
	execv(path, options->argv);
	return error_set(error, "cannot run %s: %m", path);
}

static bool show(const struct options *options, struct error *error) {
	return options->given & OPTION_PERSIST ? hand_over(options, error) : command_show(options, error);
}

static const struct command_route routes[] = {
	{ "show", show },
	{ "stream", command_stream },
	{ "set", command_set },
	{ "add", command_add },
	{ "move", command_move },
	{ "remove", command_remove },
	{ "get", command_get },
	{ "tree", command_tree },
	{ "layers", command_layers },
	{ "layer", command_layer },
	{ "clear", command_clear },
	{ "measure", command_measure },
	{ "pick", command_pick },
	{ "tap", command_input },
	{ "drag", command_input },
	{ "flick", command_input },
	{ "pinch", command_input },
	{ "type", command_input },
	{ "events", command_events },
	{ "wait", command_wait },
	{ "outputs", command_outputs },
	{ "blank", command_blank },
	{ "wake", command_wake },
	{ "backlight", command_backlight },
	{ "info", command_info },
	{ "stats", command_stats },
	{ "call", command_call },
	{ NULL, hand_over },
};

int main(int argc, char **argv) {
	return command_main(argc, argv, routes);
}
