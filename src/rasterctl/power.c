// The commands that blank, wake and dim the outputs.
#include <stdlib.h>

#include "rasterctl/commands.h"
#include "rasterctl/print.h"
#include "rasterctl/remote.h"

// Takes over `params`, which are NULL if a word was not UTF-8.
static bool run(const struct options *options, const char *method, json_t *params, struct error *error) {
	json_t *result = remote_call(options, method, params, error);
	if (!result) {
		return false;
	}
	if (options->given & OPTION_JSON) {
		print_json(result);
	}
	json_decref(result);
	return true;
}

bool command_blank(const struct options *options, struct error *error) {
	if (options->word_count > 1) {
		return error_set(error, "blank takes one way: power or black");
	}
	return run(options, "output.blank", json_pack("{s:s*}", "by", options->file), error);
}

bool command_wake(const struct options *options, struct error *error) {
	return run(options, "output.wake", json_object(), error);
}

bool command_backlight(const struct options *options, struct error *error) {
	char *end;
	const long percent = strtol(options->file, &end, 10);
	if (end == options->file || end[*end == '%'] != '\0' || options->word_count > 2) {
		return error_set(error, "backlight takes a percentage, such as 40, and perhaps an output");
	}
	const char *output = options->word_count > 1 ? options->words[1] : NULL;
	return run(options, "output.backlight",
		json_pack("{s:I, s:s*}", "brightness", (json_int_t)percent, "output", output), error);
}
