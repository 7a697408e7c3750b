#include "command/remote.h"
#include "rasterctl-local/commands.h"
#include "rasterctl-local/picture.h"

static bool take(struct rasterd *daemon, const struct options *options, struct error *error) {
	json_t *result = remote_ask(daemon, "screenshot", json_pack("{s:s*}", "output", options->file), error);
	if (!result) {
		return false;
	}
	size_t size;
	struct raster_surface picture = {
		.pixels = (void *)rasterd_payload(daemon, &size),
		.width = (int)json_integer_value(json_object_get(result, "width")),
		.height = (int)json_integer_value(json_object_get(result, "height")),
	};
	json_decref(result);
	picture.pitch = (size_t)picture.width * sizeof(uint32_t);
	if (!picture.pixels || size != picture.pitch * (size_t)picture.height) {
		return error_set(error, "the daemon sent no picture");
	}
	return picture_save(&picture, options->output, error);
}

bool command_screenshot(const struct options *options, struct error *error) {
	if (options->word_count > 1) {
		return error_set(error, "screenshot takes one output at most");
	}
	struct rasterd *daemon = remote_connect(options, error);
	const bool ok = daemon && take(daemon, options, error);
	rasterd_disconnect(daemon);
	return ok;
}
